package dev.retrofuse.agent.link.library;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.jvm.AdapterLoader;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the adapters in the subpackages of {@code guard.async}. Their classes live exactly as long as their library's. */
final class AsyncAdapters {
    private static final String RXJAVA_2 = "io.reactivex.";

    private static final ClassValue<AdapterLoader> LOADERS = new ClassValue<AdapterLoader>() {
        @Override
        protected AdapterLoader computeValue(Class<?> asyncType) {
            return new AdapterLoader(asyncType, "dev.retrofuse.agent.guard.async.", renamingFor(asyncType));
        }
    };

    private AsyncAdapters() {}

    /** The type's name in the version of its library that the adapters are compiled against. */
    static String compiledName(Class<?> type) {
        return isRxJava2(type) ? type.getName().replace(RXJAVA_2, "io.reactivex.rxjava3.core.") : type.getName();
    }

    /** @param name relative to {@code guard.async} */
    static AsyncAdapter load(Class<?> asyncType, String name) throws ReflectiveOperationException {
        return LOADERS.get(asyncType).create(name, AsyncAdapter.class);
    }

    private static @Nullable UnaryOperator<String> renamingFor(Class<?> asyncType) {
        if (isRxJava2(asyncType)) {
            return name -> name.replaceFirst("^io/reactivex/rxjava3/(core/)?", "io/reactivex/");
        }
        return speaksFlow(asyncType)
                ? name -> name.replace("org/reactivestreams/", "java/util/concurrent/Flow$")
                : null;
    }

    private static boolean isRxJava2(Class<?> type) {
        return type.getName().startsWith(RXJAVA_2) && type.getName().indexOf('.', RXJAVA_2.length()) < 0;
    }

    /** Mutiny from version 2 on. */
    private static boolean speaksFlow(Class<?> type) {
        try {
            return type.getName().startsWith("io.smallrye.mutiny.")
                    && ClassFiles.isA(
                            Class.forName("io.smallrye.mutiny.Multi", false, type.getClassLoader()),
                            "java.util.concurrent.Flow$Publisher"::equals);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("every Mutiny has a Multi", e);
        }
    }
}
