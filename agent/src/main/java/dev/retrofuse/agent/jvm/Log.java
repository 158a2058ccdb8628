package dev.retrofuse.agent.jvm;

import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * The agent's log: one line per event, in UTF-8, on the process's stderr or in a file. It goes through no logging
 * framework and not through {@code System.err}, since the app configures those and may not have done so yet.
 *
 * <p>While an agent runs, logging only adds to the {@link LogWriter}'s queue, so it never waits. Before that, and on the
 * command line, the caller writes the line itself. No method that logs ever throws, even on a full stack or heap.
 */
public final class Log {
    /** The values of {@code log-level}. */
    public enum Level {
        DEBUG,
        INFO,
        WARN,
        ERROR,
        OFF
    }

    /** How long a log that nobody reads may delay the app's start, its exit or a detach. */
    private static final Duration FLUSH_LIMIT = Duration.ofSeconds(2);

    /** The last of the JDK's own ten shutdown slots. The app's hooks all run in slot 1. */
    private static final int LAST_SHUTDOWN_SLOT = 9;

    private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);

    private static volatile Level threshold = Level.INFO;
    private static volatile OutputStream out = STDERR;
    private static volatile @Nullable LogWriter writer;
    private static volatile FaultLog faults = new FaultLog(Log::submit);

    private Log() {}

    public static void setLevel(Level level) {
        threshold = level;
    }

    public static boolean isEnabled(Level level) {
        return level.compareTo(threshold) >= 0;
    }

    /** Call it before {@link #startWriter}. */
    public static void appendTo(String file) throws IOException {
        out = new FileOutputStream(file, true);
    }

    /** From now until {@link #close}, a thread from this factory does all the writing. */
    public static void startWriter(ThreadFactory threads) {
        // A rehearsal loads every class that logging needs. Later that would read the jar on one of the app's threads,
        // and a class whose initialisation meets a full stack or heap can never be used again.
        new FaultLog(entry -> entry.format().length > 0).report("rehearsing", new Throwable());
        LogWriter started = new LogWriter(out, threads);
        started.start();
        writer = started;
    }

    /** Waits, for a short time at most, until the queued lines are written. Returns whether they were. */
    public static boolean flush() {
        LogWriter current = writer;
        return current == null || current.flush(FLUSH_LIMIT);
    }

    /**
     * For a shutdown hook. The app's hooks run at the same time and may cause more lines, so this flushes now, and has the
     * JDK flush again when they have all ended. That is how the JDK itself runs {@code File.deleteOnExit} last.
     */
    public static void flushAtExit() {
        try {
            if (flush()) {
                Internals.lookup()
                        .findStatic(
                                Class.forName("java.lang.Shutdown"),
                                "add",
                                methodType(void.class, int.class, boolean.class, Runnable.class))
                        .invokeExact(LAST_SHUTDOWN_SLOT, true, (Runnable) Log::flush);
            }
        } catch (Throwable slotTakenOrNoHeap) {
            // The writer still runs until the JVM halts, so only the very last lines are at risk.
        }
    }

    /** Flushes, ends the writer's thread and closes the log file, if there is one. The next agent starts afresh. */
    public static void close() throws IOException {
        LogWriter current = writer;
        if (current != null) {
            current.flush(FLUSH_LIMIT);
            writer = null;
            current.stop();
        }
        faults = new FaultLog(Log::submit);
        OutputStream previous = out;
        out = STDERR;
        if (previous != STDERR) {
            previous.close();
        }
    }

    public static void debug(String message) {
        log(Level.DEBUG, message);
    }

    public static void info(String message) {
        log(Level.INFO, message);
    }

    public static void warn(String message) {
        log(Level.WARN, message);
    }

    public static void error(String message) {
        log(Level.ERROR, message);
    }

    /** Writes at once, whatever the log settings say. It is for the reason why the agent cannot start. */
    public static void stderr(String text) {
        try {
            STDERR.write((text + System.lineSeparator()).getBytes(UTF_8));
        } catch (IOException fullOrClosed) {
            // There is nowhere left to report it.
        }
    }

    /** Warns only if the log is a file. It is for something that has been written to stderr in another way. */
    public static void noteInFile(String message) {
        if (out != STDERR) {
            warn(message);
        }
    }

    /**
     * Reports a fault in the agent itself, with its stack trace, the first time that it happens at this step.
     *
     * @param step what the agent was doing, starting with a verb: "weaving com.example.Prices"
     */
    public static void fault(String step, Throwable fault) {
        try {
            if (threshold != Level.OFF) {
                faults.report(step, fault);
            }
        } catch (Throwable noHeapOrStack) {
            // It will be logged if it happens again.
        }
    }

    /** Escapes whatever in the text could start a new line or control a terminal. */
    public static String oneLine(String text) {
        StringBuilder line = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                line.append("\\n");
            } else if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029) {
                line.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                line.append(c);
            }
        }
        return line.toString();
    }

    private static void log(Level level, String message) {
        try {
            if (level.compareTo(threshold) >= 0) {
                submit(new LogEntry(level, message));
            }
        } catch (Throwable noHeapOrStack) {
            // Losing the line is better than failing the app's call.
        }
    }

    private static boolean submit(LogEntry entry) {
        LogWriter current = writer;
        return current != null ? current.offer(entry) : entry.writeTo(out);
    }
}
