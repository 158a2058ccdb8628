package dev.retrofuse.agent.link.library;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.io.IOException;
import java.util.function.UnaryOperator;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.Remapper;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Defines the adapters in the subpackages of {@code guard.async} against one app's copy of their library, which the
 * agent does not ship. It lives exactly as long as that copy. Where two versions of a library differ only in the names of
 * their types, one adapter serves both, and the names are changed here.
 */
final class AdapterLoader extends ClassLoader {
    private static final String PACKAGE = "dev.retrofuse.agent.guard.async.";
    private static final String RXJAVA_2 = "io.reactivex.";
    private static final ClassValue<AdapterLoader> LOADERS = new ClassValue<AdapterLoader>() {
        @Override
        protected AdapterLoader computeValue(Class<?> asyncType) {
            return new AdapterLoader(asyncType);
        }
    };

    private final @Nullable UnaryOperator<String> renaming;

    private AdapterLoader(Class<?> asyncType) {
        super(asyncType.getClassLoader());
        if (isRxJava2(asyncType)) {
            renaming = name -> name.replaceFirst("^io/reactivex/rxjava3/(core/)?", "io/reactivex/");
        } else if (speaksFlow(asyncType)) {
            renaming = name -> name.replace("org/reactivestreams/", "java/util/concurrent/Flow$");
        } else {
            renaming = null;
        }
    }

    /** The type's name in the version of its library that the adapters are compiled against. */
    static String compiledName(Class<?> type) {
        return isRxJava2(type) ? type.getName().replace(RXJAVA_2, "io.reactivex.rxjava3.core.") : type.getName();
    }

    /** @param name relative to {@code guard.async} */
    static AsyncAdapter load(Class<?> asyncType, String name) throws ReflectiveOperationException {
        return Class.forName(PACKAGE + name, true, LOADERS.get(asyncType))
                .asSubclass(AsyncAdapter.class)
                .getConstructor()
                .newInstance();
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ClassLoader agent = AdapterLoader.class.getClassLoader();
        if (!name.startsWith(PACKAGE) || name.indexOf('.', PACKAGE.length()) < 0) {
            return name.startsWith("dev.retrofuse.")
                    ? Class.forName(name, false, agent)
                    : super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try {
            byte[] bytes = renamed(requireNonNull(ClassFiles.read(agent, name), name));
            return defineClass(name, bytes, 0, bytes.length, AdapterLoader.class.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] renamed(byte[] compiled) {
        UnaryOperator<String> rename = renaming;
        if (rename == null) {
            return compiled;
        }
        ClassWriter writer = new ClassWriter(0);
        Remapper remapper = new Remapper(OpenedClassReader.ASM_API) {
            @Override
            public String map(String internalName) {
                return rename.apply(internalName);
            }
        };
        OpenedClassReader.of(compiled).accept(new ClassRemapper(writer, remapper), 0);
        return writer.toByteArray();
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
