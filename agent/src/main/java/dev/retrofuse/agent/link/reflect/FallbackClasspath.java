package dev.retrofuse.agent.link.reflect;

import dev.retrofuse.agent.jvm.Log;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/** The jars and folders of {@code fallback-classpath}, loaded once for each app loader so that they see its types. */
public final class FallbackClasspath {
    private static FallbackClasspath latest = new FallbackClasspath(Collections.emptyList(), Collections.emptyList());

    private final List<Path> entries;
    private final List<Long> modified;

    /**
     * Keys and values are both weak, since each value refers to its key. The guards that use a loader keep it alive.
     */
    private final Map<ClassLoader, WeakReference<ClassLoader>> loaders = new WeakHashMap<>();

    private FallbackClasspath(List<Path> entries, List<Long> modified) {
        this.entries = entries;
        this.modified = modified;
    }

    /** A reload keeps the loaded classes, and their static state, unless the list or one of its files has changed. */
    public static synchronized FallbackClasspath of(List<Path> entries) {
        List<Long> modified = new ArrayList<>();
        for (Path entry : entries) {
            modified.add(lastChange(entry));
            if (!Files.exists(entry)) {
                Log.warn("fallback-classpath: " + entry + " does not exist");
            }
        }
        if (!latest.entries.equals(entries) || !latest.modified.equals(modified)) {
            latest = new FallbackClasspath(entries, modified);
        }
        return latest;
    }

    public synchronized ClassLoader above(ClassLoader app) {
        if (entries.isEmpty()) {
            return app;
        }
        WeakReference<ClassLoader> known = loaders.get(app);
        ClassLoader loader = known == null ? null : known.get();
        if (loader == null) {
            loader = new URLClassLoader(
                    entries.stream().map(FallbackClasspath::url).toArray(URL[]::new), app);
            loaders.put(app, new WeakReference<>(loader));
        }
        return loader;
    }

    /** A folder's own time stays the same when a class in one of its packages changes. */
    private static long lastChange(Path entry) {
        try (Stream<Path> files = Files.walk(entry, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> file.equals(entry) || file.toString().endsWith(".class"))
                    .mapToLong(file -> file.toFile().lastModified())
                    .max()
                    .orElse(0);
        } catch (IOException | UncheckedIOException absentOrUnreadable) {
            return entry.toFile().lastModified();
        }
    }

    private static URL url(Path entry) {
        try {
            return entry.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new IllegalArgumentException(entry.toString(), e);
        }
    }
}
