package dev.retrofuse.agent.guard.pool;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Fields;
import dev.retrofuse.agent.jvm.Log;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pool that a thread belongs to. A pool's thread runs a worker, perhaps inside wrappers, and the worker is an
 * inner class of the pool. So this follows fields from the thread, and needs no weaving.
 */
public final class ThreadPools {
    private static final int DEEPEST_WRAPPING = 6;

    private static final Map<Object, ThreadPool> BY_EXECUTOR = Collections.synchronizedMap(new WeakHashMap<>());

    private static final ThreadLocal<ThreadPool> OF_THREAD = new ThreadLocal<>();

    private ThreadPools() {}

    public static ThreadPool ofCurrentThread() {
        ThreadPool known = OF_THREAD.get();
        if (known == null) {
            known = find(Thread.currentThread());
            OF_THREAD.set(known);
        }
        return known;
    }

    private static ThreadPool find(Thread thread) {
        if (thread.getClass().getName().endsWith("VirtualThread")) {
            return ThreadPool.UNLIMITED;
        }
        try {
            Object executor = executorOf(thread);
            return executor == null ? ThreadPool.UNKNOWN : BY_EXECUTOR.computeIfAbsent(executor, ThreadPools::watch);
        } catch (RuntimeException | LinkageError fault) {
            Log.fault("finding a thread's pool", fault);
            return ThreadPool.UNKNOWN;
        }
    }

    /** Holds the executor weakly, so that an app which is undeployed can go. */
    private static ThreadPool watch(Object executor) {
        WeakReference<Object> weak = new WeakReference<>(executor);
        return new ThreadPool(() -> {
            Object present = weak.get();
            return present == null ? PoolLoad.UNKNOWN : PoolGauges.measure(present);
        });
    }

    private static @Nullable Object executorOf(Thread thread) {
        if (thread instanceof ForkJoinWorkerThread) {
            return ((ForkJoinWorkerThread) thread).getPool();
        }
        List<Object> level = Collections.singletonList(thread);
        for (int depth = 0; depth < DEEPEST_WRAPPING; depth++) {
            List<Object> next = new ArrayList<>();
            for (Object wrapper : level) {
                for (Field field : Fields.readable(wrapper.getClass())) {
                    if (isPoolOfWorker(field)) {
                        return new Fields.Reader(field).read(wrapper);
                    }
                    Object inner = leadsToWorker(field) ? new Fields.Reader(field).read(wrapper) : null;
                    if (inner != null) {
                        next.add(inner);
                    }
                }
            }
            level = next;
        }
        return null;
    }

    private static boolean isPoolOfWorker(Field field) {
        return field.isSynthetic()
                && Executor.class.isAssignableFrom(field.getType())
                && PoolGauges.knows(field.getType());
    }

    /** XNIO's wrapper has its task from an anonymous class around it. From Java 19 on, a thread keeps it in a holder. */
    private static boolean leadsToWorker(Field field) {
        return field.getType() == Runnable.class
                || (field.isSynthetic() && field.getType().isAnonymousClass())
                || (ClassFiles.isJdk(field.getDeclaringClass())
                        && field.getName().equals("holder"));
    }
}
