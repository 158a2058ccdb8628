package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Causes;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds and remembers the outlines that each loader serves. They hold only names, so no loader is pinned. */
final class Outlines {
    private final Map<@Nullable ClassLoader, Map<String, Optional<Outline>>> byLoader = new WeakHashMap<>();

    private final Map<@Nullable ClassLoader, Boolean> servingFiles = Collections.synchronizedMap(new WeakHashMap<>());

    private final boolean withAnnotations;

    Outlines(boolean withAnnotations) {
        this.withAnnotations = withAnnotations;
    }

    Outline of(byte[] classFile) {
        return new Outline(classFile, withAnnotations);
    }

    /** Null if the loader has no class file of this name, and has not been seen to define such a class. */
    @Nullable
    Outline find(@Nullable ClassLoader loader, String className) {
        Map<String, Optional<Outline>> known = knownTo(loader);
        Optional<Outline> outline = known.get(className);
        if (outline == null) {
            outline = Optional.ofNullable(read(loader, className));
            known.putIfAbsent(className, outline);
        }
        return outline.orElse(null);
    }

    /**
     * False for a loader that defines its classes from memory, as a script engine's does. One class file settles it for good.
     *
     * @param defining a class that the loader is defining now
     */
    boolean servesClassFiles(@Nullable ClassLoader loader, String defining) {
        if (!servingFiles.containsKey(loader) && read(loader, defining) != null) {
            servingFiles.put(loader, true);
        }
        return servingFiles.containsKey(loader);
    }

    /** Null for a wildcard, and for a type that the loader does not have. */
    @Nullable
    TypeHierarchy hierarchyOf(@Nullable ClassLoader loader, NamePattern type) {
        for (String name : type.isExact() ? NamePattern.binaryNames(type.text) : Collections.<String>emptyList()) {
            Outline outline = find(loader, name);
            if (outline != null) {
                return new TypeHierarchy(outline, supertype -> find(loader, supertype));
            }
        }
        return null;
    }

    /** Keeps a class that is being defined, since a generated one has no file to be found by later. */
    void remember(@Nullable ClassLoader loader, Outline outline) {
        knownTo(loader).put(outline.name, Optional.of(outline));
    }

    private synchronized Map<String, Optional<Outline>> knownTo(@Nullable ClassLoader loader) {
        Map<String, Optional<Outline>> known = byLoader.get(loader);
        if (known == null) {
            known = new ConcurrentHashMap<>();
            byLoader.put(loader, known);
        }
        return known;
    }

    private @Nullable Outline read(@Nullable ClassLoader loader, String className) {
        try {
            byte[] classFile = ClassFiles.read(loader, className);
            return classFile == null ? null : of(classFile);
        } catch (IOException | RuntimeException | LinkageError unreadable) {
            Log.debug("cannot read class " + className + ": " + Causes.describe(unreadable));
            return null;
        }
    }
}
