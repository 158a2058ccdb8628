package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.AsyncStyle;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Defines the agent's Reactor classes against one app's copy of Reactor. It lives exactly as long as that copy. */
final class ReactorLoader extends ClassLoader {
    private static final String PACKAGE = "dev.retrofuse.agent.guard.reactor.";
    private static final ClassValue<ReactorLoader> LOADERS = new ClassValue<ReactorLoader>() {
        @Override
        protected ReactorLoader computeValue(Class<?> publisher) {
            return new ReactorLoader(publisher.getClassLoader());
        }
    };

    private ReactorLoader(@Nullable ClassLoader reactor) {
        super(reactor);
    }

    /** Whether the app's Reactor has what the adapter uses, all of which came with 3.4. */
    static boolean fits(Class<?> publisher) {
        try {
            Class.forName("reactor.util.context.ContextView", false, publisher.getClassLoader());
            return true;
        } catch (ClassNotFoundException older) {
            return false;
        }
    }

    static AsyncStyle style(Class<?> publisher, String name) throws ReflectiveOperationException {
        return Class.forName(PACKAGE + name, true, LOADERS.get(publisher))
                .asSubclass(AsyncStyle.class)
                .getConstructor()
                .newInstance();
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ClassLoader agent = ReactorLoader.class.getClassLoader();
        if (!name.startsWith(PACKAGE)) {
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
            return defineClass(name, bytes, 0, bytes.length, ReactorLoader.class.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
