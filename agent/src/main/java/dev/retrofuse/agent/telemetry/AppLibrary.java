package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.jvm.AdapterLoader;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.jvm.LoadedClasses;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Causes;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The copies of one library that the JVM's apps have, each with an adapter. A copy is known by one of its classes, and is
 * left alone until the app has initialised that class: to start a library early would settle what the app has yet to choose.
 *
 * <p>Each adapter hangs from that class, and its loader is held weakly, so an undeployed app can go. Reading a weak
 * reference keeps its object through a concurrent collection, so whatever happens often must use {@link #nearestTo}.
 */
final class AppLibrary<T> implements ClassFileTransformer {
    private final String className;
    private final String internalName;
    private final Runnable onNewCopy;

    /** Newest first. */
    private final List<Copy> copies = new CopyOnWriteArrayList<>();

    private final ClassValue<Optional<T>> adapters;

    AppLibrary(String className, Connector<T> connector, Runnable onNewCopy) {
        this.className = className;
        this.internalName = className.replace('.', '/');
        this.onNewCopy = onNewCopy;
        this.adapters = new ClassValue<Optional<T>>() {
            @Override
            protected Optional<T> computeValue(Class<?> type) {
                try {
                    return Optional.of(connector.connect(type));
                } catch (ReflectiveOperationException | LinkageError unfit) {
                    Log.warn("the app's version of " + className + " cannot be used: " + Causes.describe(unfit));
                    return Optional.empty();
                }
            }
        };
    }

    /** @param adapter a class in a subpackage of this one, such as {@code micrometer.Meters} */
    static <T> Connector<T> adapter(String adapter, Class<T> type, @Nullable UnaryOperator<String> renaming) {
        return ofLibrary ->
                new AdapterLoader(ofLibrary, "dev.retrofuse.agent.telemetry.", renaming).create(adapter, type);
    }

    void watch(Instrumentation instrumentation) {
        // Loads the class here, since loading one inside a transformer may need the class that is being loaded.
        new Copy(null);
        // It changes nothing. A transformer of the weaver's kind shares the JVM's call for each class with that one.
        instrumentation.addTransformer(this, true);
        for (Class<?> loaded : LoadedClasses.of(instrumentation)) {
            if (loaded.getName().equals(className)) {
                note(loaded.getClassLoader());
            }
        }
    }

    /** Also takes the adapters off the app's classes. */
    void stopWatching(Instrumentation instrumentation) {
        instrumentation.removeTransformer(this);
        for (Copy copy : copies) {
            Class<?> type = copy.startedClass(className);
            if (type != null) {
                adapters.remove(type);
            }
        }
        copies.clear();
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        if (loaded == null && internalName.equals(name)) {
            note(loader);
        }
        return null;
    }

    /** The adapter of each copy that has started. */
    List<T> started() {
        List<T> started = new ArrayList<>();
        for (Copy copy : copies) {
            T adapter = adapterOf(copy);
            if (adapter != null) {
                started.add(adapter);
            }
        }
        return started;
    }

    /** That of the copy in this loader or its nearest parent, or else of the newest one. Null if none has started. */
    @Nullable
    T nearestTo(@Nullable ClassLoader from) {
        for (ClassLoader loader = from; loader != null && copies.size() > 1; loader = loader.getParent()) {
            for (Copy copy : copies) {
                T adapter = copy.loaderHash == System.identityHashCode(loader) ? adapterOf(copy) : null;
                if (adapter != null) {
                    return adapter;
                }
            }
        }
        for (Copy copy : copies) {
            T adapter = adapterOf(copy);
            if (adapter != null) {
                return adapter;
            }
        }
        return null;
    }

    private void note(@Nullable ClassLoader loader) {
        synchronized (copies) {
            for (Copy copy : copies) {
                if (copy.loader.get() == loader && copy.loaderHash == System.identityHashCode(loader)) {
                    return;
                }
            }
            copies.add(0, new Copy(loader));
        }
        onNewCopy.run();
    }

    private @Nullable T adapterOf(Copy copy) {
        Class<?> type = copy.startedClass(className);
        if (type == null && copy.isCollected()) {
            copies.remove(copy);
        }
        return type == null ? null : adapters.get(type).orElse(null);
    }

    /** Makes the adapter for one copy. */
    interface Connector<T> {
        T connect(Class<?> ofLibrary) throws ReflectiveOperationException;
    }

    private static final class Copy {
        final WeakReference<@Nullable ClassLoader> loader;

        /** Zero for the boot loader. */
        final int loaderHash;

        private volatile WeakReference<@Nullable Class<?>> started = new WeakReference<>(null);

        Copy(@Nullable ClassLoader loader) {
            this.loader = new WeakReference<>(loader);
            this.loaderHash = System.identityHashCode(loader);
        }

        boolean isCollected() {
            return loaderHash != 0 && loader.get() == null;
        }

        @Nullable
        Class<?> startedClass(String name) {
            Class<?> known = started.get();
            try {
                if (known == null && !isCollected()) {
                    Class<?> loaded = Class.forName(name, false, loader.get());
                    known = Internals.isInitialized(loaded) ? loaded : null;
                    started = new WeakReference<>(known);
                }
            } catch (ReflectiveOperationException | LinkageError neverDefined) {
                Log.debug(name + " did not load: " + Causes.describe(neverDefined));
            }
            return known;
        }
    }
}
