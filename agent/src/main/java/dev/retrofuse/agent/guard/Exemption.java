package dev.retrofuse.agent.guard;

import dev.retrofuse.internal.DaemonThreads;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the rules off the agent's own work, so that its files and sockets never count as the app's. */
public final class Exemption {
    private Exemption() {}

    /** Makes threads on which no rule applies. */
    public static ThreadFactory threads(String name) {
        ThreadFactory threads = new DaemonThreads(name);
        return task -> threads.newThread(() -> {
            Frame.outermost().startAgentWork();
            task.run();
        });
    }

    /** Runs work of the agent's own on this thread, during which no rule applies. */
    public static <T extends @Nullable Object> T asAgent(Supplier<T> work) {
        Frame frame = Frame.firstFree();
        frame.startAgentWork();
        try {
            return work.get();
        } finally {
            frame.running = false;
        }
    }

    /** Runs the app's code on one of the {@link #threads}, with the rules in force. */
    public static void asApp(Runnable work) {
        Frame.outermost().running = false;
        try {
            work.run();
        } finally {
            Frame.outermost().startAgentWork();
        }
    }
}
