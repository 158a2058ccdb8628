package dev.retrofuse.agent.guard.pool;

import dev.retrofuse.agent.jvm.Log;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** Reads an executor's size, busy threads and queue, through the getters that its kind has. */
final class PoolGauges {
    /** Tomcat's own copy of ThreadPoolExecutor; JBoss Threads, as in WildFly, Undertow and Quarkus; Jetty. */
    private static final String[][] GETTERS = {
        {"getMaximumPoolSize", "getActiveCount", "getQueue"},
        {"getMaximumPoolSize", "getActiveCount", "getQueueSize"},
        {"getMaxThreads", "getBusyThreads", "getQueueSize"},
    };

    /** A pool this small has no threads to set aside, and is usually a timer or a single consumer. */
    private static final int SMALLEST = 4;

    private static final ClassValue<Optional<Method[]>> GETTERS_OF = new ClassValue<Optional<Method[]>>() {
        @Override
        protected Optional<Method[]> computeValue(Class<?> type) {
            for (String[] names : GETTERS) {
                try {
                    return Optional.of(
                            new Method[] {type.getMethod(names[0]), type.getMethod(names[1]), type.getMethod(names[2])
                            });
                } catch (NoSuchMethodException anotherKind) {
                    // The next names may fit.
                }
            }
            return Optional.empty();
        }
    };

    private PoolGauges() {}

    static boolean knows(Class<?> executor) {
        return GETTERS_OF.get(executor).isPresent();
    }

    static PoolLoad measure(Object executor) {
        try {
            PoolLoad load = read(executor);
            return load.size < SMALLEST ? PoolLoad.UNKNOWN : load;
        } catch (ReflectiveOperationException | RuntimeException fault) {
            Log.fault("measuring a thread pool", fault);
            return PoolLoad.UNKNOWN;
        }
    }

    private static PoolLoad read(Object executor) throws ReflectiveOperationException {
        if (executor instanceof ThreadPoolExecutor) {
            ThreadPoolExecutor pool = (ThreadPoolExecutor) executor;
            return new PoolLoad(
                    sizeOf(pool), pool.getActiveCount(), pool.getQueue().size());
        }
        if (executor instanceof ForkJoinPool) {
            ForkJoinPool pool = (ForkJoinPool) executor;
            int size = Math.max(pool.getParallelism(), pool.getPoolSize());
            return new PoolLoad(size, pool.getActiveThreadCount(), pool.getQueuedSubmissionCount());
        }
        Method[] getters = GETTERS_OF.get(executor.getClass()).orElseThrow(NoSuchMethodException::new);
        return new PoolLoad(
                count(getters[0].invoke(executor)),
                count(getters[1].invoke(executor)),
                count(getters[2].invoke(executor)));
    }

    /**
     * It grows past its core size only when its queue refuses a task. The JDK's unbounded queues never do, while one
     * such as Tomcat's does so on purpose.
     */
    private static int sizeOf(ThreadPoolExecutor pool) {
        BlockingQueue<Runnable> queue = pool.getQueue();
        boolean neverRefuses =
                queue.getClass().getName().startsWith("java.") && queue.remainingCapacity() > Integer.MAX_VALUE / 2;
        return neverRefuses || !queue.isEmpty()
                ? Math.max(pool.getCorePoolSize(), pool.getPoolSize())
                : pool.getMaximumPoolSize();
    }

    private static int count(@Nullable Object value) {
        return value instanceof BlockingQueue ? ((BlockingQueue<?>) value).size() : value == null ? 0 : (Integer) value;
    }
}
