package dev.retrofuse.agent.link.library;

import dev.retrofuse.agent.guard.async.StageAdapter;
import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.link.reflect.LinkException;
import org.jspecify.annotations.Nullable;

/** The async return types that are followed. To add one, add a constant and its {@link AsyncAdapter}. */
public enum AsyncType {
    STAGE("java.util.concurrent.CompletionStage", "java\\.util\\.concurrent\\.(CompletionStage|CompletableFuture)") {
        @Override
        public AsyncAdapter adapter(Class<?> declared) {
            return new StageAdapter();
        }
    },
    MONO("reactor.core.publisher.Mono", "reactor\\.core\\.publisher\\.Mono") {
        @Override
        public AsyncAdapter adapter(Class<?> declared) throws ReflectiveOperationException {
            return reactor(declared, "MonoAdapter");
        }
    },
    FLUX("org.reactivestreams.Publisher", "reactor\\.core\\.publisher\\.Flux") {
        @Override
        public AsyncAdapter adapter(Class<?> declared) throws ReflectiveOperationException {
            return reactor(declared, "FluxAdapter");
        }

        @Override
        public boolean isStream() {
            return true;
        }
    };

    /** What a fallback may return besides a plain value. */
    public final String fallbackType;

    /** A regular expression for the declared return types. */
    private final String returnType;

    AsyncType(String fallbackType, String returnType) {
        this.fallbackType = fallbackType;
        this.returnType = returnType;
    }

    /** Null for a blocking method, or an async type that is not followed. */
    public static @Nullable AsyncType of(Class<?> declared) {
        for (AsyncType type : values()) {
            if (declared.getName().matches(type.returnType)) {
                return type;
            }
        }
        return null;
    }

    /** @throws LinkException if the app's version of the library is one that the adapter cannot follow */
    public abstract AsyncAdapter adapter(Class<?> declared) throws ReflectiveOperationException;

    /** Whether it gives any number of items, rather than one value. */
    public boolean isStream() {
        return false;
    }

    static AsyncAdapter reactor(Class<?> declared, String adapter) throws ReflectiveOperationException {
        try {
            Class.forName("reactor.util.context.ContextView", false, declared.getClassLoader());
        } catch (ClassNotFoundException older) {
            throw new LinkException("a " + declared.getSimpleName() + " of a Reactor older than 3.4");
        }
        return AdapterLoader.load(declared, "reactor." + adapter);
    }
}
