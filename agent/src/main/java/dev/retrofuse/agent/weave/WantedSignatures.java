package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Causes;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The parameters that a method of a wanted name must have, to override one of a rule's type. They are read from that type,
 * when a loader first defines a method of that name. Hundreds of an app's classes have an {@code execute} or a
 * {@code connect}, and this dismisses most without reading their supertypes. It dismisses nearly all for a library that is absent.
 */
final class WantedSignatures {
    /** Stands for any parameters at all. */
    private static final String ANY = "";

    /** Stands for the parameters that a rule lists, where its type cannot be read. */
    private static final String AS_LISTED = "?";

    private final SelectorIndex index;
    private final Outlines outlines;
    private final LibraryCheck libraries;
    private final InheritedClaims inherited;

    /** For each loader, by a method's name. */
    private final Map<ClassLoader, Map<String, Set<String>>> byLoader =
            Collections.synchronizedMap(new WeakHashMap<>());

    WantedSignatures(SelectorIndex index, Outlines outlines, LibraryCheck libraries, InheritedClaims inherited) {
        this.index = index;
        this.outlines = outlines;
        this.libraries = libraries;
        this.inherited = inherited;
    }

    boolean mayInclude(@Nullable ClassLoader loader, String name, String descriptor) {
        if (loader == null) {
            return true;
        }
        Set<String> wanted = of(loader, name);
        return wanted.contains(ANY)
                || wanted.contains(Outline.signature("", descriptor))
                || (wanted.contains(AS_LISTED) && isListed(name, descriptor));
    }

    private boolean isListed(String name, String descriptor) {
        List<String> parameters = Outline.parameterTypes(descriptor);
        for (Selector selector : index.methodNames.selectorsFor(name)) {
            if (selector.pattern.hasParameters() && selector.pattern.matchesParameters(parameters)) {
                return true;
            }
        }
        return false;
    }

    /** A rule's type may inherit a method of this name, and load much later. Noting that now saves weaving a class twice. */
    void readTypesThatWant(@Nullable ClassLoader loader, String name) {
        if (loader != null) {
            of(loader, name);
        }
    }

    /** For a loader that is defining a rule's type, which it may have lacked when it was asked. */
    void forget(@Nullable ClassLoader loader) {
        if (loader != null) {
            byLoader.remove(loader);
        }
    }

    private Set<String> of(ClassLoader loader, String name) {
        Map<String, Set<String>> known = byLoader.computeIfAbsent(loader, first -> new ConcurrentHashMap<>());
        Set<String> wanted = known.get(name);
        if (wanted == null) {
            wanted = new HashSet<>();
            for (Selector selector : index.methodNames.selectorsFor(name)) {
                // A wildcard would otherwise be read again for each name that it matches.
                String id = "#" + selector.rule + selector.pattern.text;
                if (!known.containsKey(id)) {
                    known.put(id, tryToRead(loader, selector));
                }
                wanted.addAll(requireNonNull(known.get(id)));
            }
            known.put(name, wanted);
        }
        return wanted;
    }

    /** A loader that throws when it is asked for one rule's type must not keep the other rules from its classes. */
    private Set<String> tryToRead(ClassLoader loader, Selector selector) {
        try {
            return read(loader, selector);
        } catch (VirtualMachineError tryAgainLater) {
            throw tryAgainLater;
        } catch (RuntimeException | Error fromTheLoader) {
            Log.debug("cannot read " + selector.pattern.type.text + ": " + Causes.describe(fromTheLoader));
            return Collections.singleton(ANY);
        }
    }

    private Set<String> read(ClassLoader loader, Selector selector) {
        MethodPattern pattern = selector.pattern;
        if (selector.annotation != null || !pattern.type.isExact()) {
            return Collections.singleton(ANY);
        }
        TypeHierarchy named = outlines.hierarchyOf(loader, pattern.type);
        if (named == null && pattern.hasParameters()) {
            // An OSGi bundle may extend a class without importing that class's own supertypes.
            return Collections.singleton(AS_LISTED);
        }
        if (named == null || !libraries.fits(loader, selector)) {
            return Collections.emptySet();
        }
        Set<String> signatures = named.signaturesOf(pattern);
        inherited.note(named, selector, signatures);
        Set<String> parameters = new HashSet<>();
        for (Outline type : named.outlines()) {
            for (Outline.Method method : type.methods) {
                if (signatures.contains(method.signature)) {
                    parameters.add(method.generic ? ANY : Outline.signature("", method.descriptor));
                }
            }
        }
        // A rule that lists parameters also matches an overload that only a subtype has.
        return named.complete && !pattern.hasParameters() ? parameters : Collections.singleton(ANY);
    }
}
