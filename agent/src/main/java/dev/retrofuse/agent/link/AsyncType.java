package dev.retrofuse.agent.link;

import dev.retrofuse.agent.guard.async.StageAdapter;
import dev.retrofuse.agent.guard.call.AsyncAdapter;
import org.jspecify.annotations.Nullable;

/** The async return types that are followed. To add one, add a constant and its {@link AsyncAdapter}. */
enum AsyncType {
    STAGE("java.util.concurrent.CompletionStage", "java\\.util\\.concurrent\\.(CompletionStage|CompletableFuture)") {
        @Override
        AsyncAdapter adapter(Class<?> declared) {
            return new StageAdapter();
        }
    },
    MONO("reactor.core.publisher.Mono", "reactor\\.core\\.publisher\\.Mono") {
        @Override
        AsyncAdapter adapter(Class<?> declared) throws ReflectiveOperationException {
            return reactor(declared, "MonoAdapter");
        }
    },
    FLUX("org.reactivestreams.Publisher", "reactor\\.core\\.publisher\\.Flux") {
        @Override
        AsyncAdapter adapter(Class<?> declared) throws ReflectiveOperationException {
            return reactor(declared, "FluxAdapter");
        }

        @Override
        boolean isStream() {
            return true;
        }
    };

    /** What a fallback may return besides a plain value. */
    final String fallbackType;

    /** A regular expression for the declared return types. */
    private final String returnType;

    AsyncType(String fallbackType, String returnType) {
        this.fallbackType = fallbackType;
        this.returnType = returnType;
    }

    /** Null for a blocking method, or an async type that is not followed. */
    static @Nullable AsyncType of(Class<?> declared) {
        for (AsyncType type : values()) {
            if (declared.getName().matches(type.returnType)) {
                return type;
            }
        }
        return null;
    }

    /** @throws Unfit if the app's version of the library is one that the adapter cannot follow */
    abstract AsyncAdapter adapter(Class<?> declared) throws ReflectiveOperationException;

    /** Whether it gives any number of items, rather than one value. */
    boolean isStream() {
        return false;
    }

    static AsyncAdapter reactor(Class<?> declared, String adapter) throws ReflectiveOperationException {
        try {
            Class.forName("reactor.util.context.ContextView", false, declared.getClassLoader());
        } catch (ClassNotFoundException older) {
            throw new Unfit("a " + declared.getSimpleName() + " of a Reactor older than 3.4");
        }
        return AdapterLoader.load(declared, "reactor." + adapter);
    }
}
