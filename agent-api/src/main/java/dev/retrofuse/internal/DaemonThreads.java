package dev.retrofuse.internal;

import java.lang.reflect.Field;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes threads that take nothing from the thread that happened to need them. An ordinary new thread inherits its
 * creator's group, priority, context class loader, thread-locals and access control context: one request's identity
 * would serve later ones, and a redeployed app could never be collected.
 */
public final class DaemonThreads implements ThreadFactory {
    /** It is marked for removal, and a JDK without it has no access control context to inherit. */
    private static final boolean HAS_ACCESS_CONTROLLER = hasAccessController();

    private final String name;
    private final AtomicInteger count = new AtomicInteger();

    public DaemonThreads(String name) {
        this.name = name;
    }

    @Override
    public Thread newThread(Runnable task) {
        return HAS_ACCESS_CONTROLLER
                ? AccessController.doPrivileged((PrivilegedAction<Thread>) () -> create(task))
                : create(task);
    }

    @SuppressWarnings("ThreadPriorityCheck") // It undoes an inherited priority.
    private Thread create(Runnable task) {
        Thread thread = withoutThreadLocals(task, name + "-" + count.incrementAndGet());
        thread.setDaemon(true);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
        return thread;
    }

    private static boolean hasAccessController() {
        try {
            Class.forName("java.security.AccessController");
            return true;
        } catch (ClassNotFoundException removed) {
            return false;
        }
    }

    private static Thread withoutThreadLocals(Runnable task, String name) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        try {
            try {
                return Thread.class
                        .getConstructor(ThreadGroup.class, Runnable.class, String.class, long.class, boolean.class)
                        .newInstance(root, task, name, 0L, false);
            } catch (NoSuchMethodException java8) {
                Thread thread = new Thread(root, task, name);
                Field inherited = Thread.class.getDeclaredField("inheritableThreadLocals");
                inherited.setAccessible(true);
                inherited.set(thread, null);
                return thread;
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot create thread " + name, e);
        }
    }
}
