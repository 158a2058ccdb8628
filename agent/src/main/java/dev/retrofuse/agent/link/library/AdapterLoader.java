package dev.retrofuse.agent.link.library;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Defines the adapters in the subpackages of {@code guard.async} against one app's copy of their library, which the
 * agent does not ship. It lives exactly as long as that copy.
 */
final class AdapterLoader extends ClassLoader {
    private static final String PACKAGE = "dev.retrofuse.agent.guard.async.";
    private static final ClassValue<AdapterLoader> LOADERS = new ClassValue<AdapterLoader>() {
        @Override
        protected AdapterLoader computeValue(Class<?> asyncType) {
            return new AdapterLoader(asyncType.getClassLoader());
        }
    };

    private AdapterLoader(@Nullable ClassLoader library) {
        super(library);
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
            byte[] bytes = requireNonNull(ClassFiles.read(agent, name), name);
            return defineClass(name, bytes, 0, bytes.length, AdapterLoader.class.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
