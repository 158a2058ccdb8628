package dev.retrofuse.agent.link.reflect;

import dev.retrofuse.agent.jvm.ClassFiles;

/** Chooses the class loader in which a rule's class names are looked up. */
public final class AppLoader {
    private AppLoader() {}

    /** The class's own loader. A JDK class's loader cannot see the app, so there it is the calling thread's. */
    public static ClassLoader of(Class<?> subject) {
        ClassLoader own = subject.getClassLoader();
        if (own != null && !ClassFiles.isJdk(subject)) {
            return own;
        }
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return context != null ? context : ClassLoader.getSystemClassLoader();
    }
}
