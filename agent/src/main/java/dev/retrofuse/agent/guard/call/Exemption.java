package dev.retrofuse.agent.guard.call;

import dev.retrofuse.internal.DaemonThreads;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the rules off the agent's own work, so that its waits, files and sockets never count as the app's. */
public final class Exemption {
    private Exemption() {}

    /** Makes threads on which no rule applies, except while they run the app's code. */
    public static ThreadFactory threads(String name) {
        ThreadFactory threads = new DaemonThreads(name);
        return task -> threads.newThread(() -> {
            Frame.enterAgent();
            task.run();
        });
    }

    /** Runs work of the agent's own on this thread, during which no rule applies. */
    public static <T extends @Nullable Object> T asAgent(Supplier<T> work) {
        Frame frame = Frame.enterAgent();
        try {
            return work.get();
        } finally {
            frame.running = false;
        }
    }

    public static boolean isAgentAtWork() {
        return Frame.isInAgent();
    }

    /** Runs the app's code from within the agent's, with the rules in force. */
    public static void asApp(Runnable work) {
        asApp(Frame.currentScope(), work);
    }

    /** The same for code that returns a value, and may throw anything. */
    public static @Nullable Object callAsApp(Invoker code, @Nullable Object self, @Nullable Object[] arguments)
            throws Throwable {
        Frame frame = Frame.enterApp(Frame.currentScope(), null);
        try {
            return code.invoke(self, arguments);
        } finally {
            frame.running = false;
        }
    }

    static void asApp(@Nullable CallScope scope, Runnable work) {
        Frame frame = Frame.enterApp(scope, null);
        try {
            work.run();
        } finally {
            frame.running = false;
        }
    }
}
