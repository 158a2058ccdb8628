package dev.retrofuse.agent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.MessageFormatter;

/**
 * The agent's log: one line per event, in UTF-8, on the process's stderr or in a file. It goes through a private copy of
 * SLF4J with a {@link LogProvider} of its own, and not through {@code System.err}, since the app configures its logging
 * and may not have done so yet.
 *
 * <p>While an agent runs, logging only adds to the {@link LogWriter}'s queue, so it never waits. Before that, and on the
 * command line, the caller writes the line itself. Unlike a logger's own methods, none of these ever throws, even on a
 * full stack or heap.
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

    /** The values of {@code log-format}. */
    public enum Format {
        TEXT,
        JSON
    }

    /** Another log that takes the place of the agent's own output. Only the writer's thread calls it. */
    public interface Destination {
        /** False if it cannot take the entry now, which then goes to the agent's own output. */
        boolean log(Level level, String message);
    }

    /** The logger's name. */
    public static final String NAME = "dev.retrofuse";

    /** How long a log that nobody reads may delay the app's start, its exit or a detach. */
    private static final Duration FLUSH_LIMIT = Duration.ofSeconds(2);

    private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);

    private static final Logger LOGGER = LoggerFactory.getLogger(NAME);

    private static volatile Level threshold = Level.INFO;
    private static volatile Format format = Format.TEXT;
    private static volatile @Nullable Destination destination;
    private static volatile OutputStream out = STDERR;
    private static volatile @Nullable LogWriter writer;
    private static volatile FaultLog faults = new FaultLog(Log::logFault);

    private Log() {}

    public static void setLevel(Level level) {
        threshold = level;
    }

    public static void setFormat(Format chosen) {
        format = chosen;
    }

    /** @param other null for the agent's own output alone */
    public static void sendTo(@Nullable Destination other) {
        destination = other;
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
        new FaultLog((message, thrown) ->
                        LogEntry.of(Level.ERROR, message, thrown).writeTo(new ByteArrayOutputStream(), format))
                .report("rehearsing", new Throwable());
        MessageFormatter.basicArrayFormat(org.slf4j.event.Level.ERROR.name(), null);
        OutputStream own = out;
        LogWriter started = new LogWriter(entry -> writeElsewhere(entry) || entry.writeTo(own, format), threads);
        started.start();
        writer = started;
    }

    /** Waits, for a short time at most, until the queued lines are written. Returns whether they were. */
    public static boolean flush() {
        LogWriter current = writer;
        return current == null || current.flush(FLUSH_LIMIT);
    }

    /** Flushes, ends the writer's thread and closes the log file, if there is one. The next agent starts afresh. */
    public static void close() throws IOException {
        LogWriter current = writer;
        if (current != null) {
            current.flush(FLUSH_LIMIT);
            writer = null;
            current.stop();
        }
        faults = new FaultLog(Log::logFault);
        OutputStream previous = out;
        out = STDERR;
        destination = null;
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

    /** Writes at once, whatever the level and the file. It is for the reason why the agent cannot start. */
    public static void stderr(String text) {
        if (format == Format.JSON) {
            new LogEntry(Level.ERROR, text).writeTo(STDERR, format);
            return;
        }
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

    /** False if the entry found no room. */
    static boolean submit(LogEntry entry) {
        LogWriter current = writer;
        return current != null ? current.offer(entry) : entry.writeTo(out, format);
    }

    private static void log(Level level, String message) {
        try {
            if (level == Level.DEBUG) {
                LOGGER.debug(message);
            } else if (level == Level.INFO) {
                LOGGER.info(message);
            } else if (level == Level.WARN) {
                LOGGER.warn(message);
            } else {
                LOGGER.error(message);
            }
        } catch (Throwable noHeapOrStack) {
            // Losing the line is better than failing the app's call.
        }
    }

    /** Not through SLF4J, whose methods cannot say whether the entry found room. */
    private static boolean logFault(String message, Throwable fault) {
        return submit(LogEntry.of(Level.ERROR, message, fault));
    }

    private static boolean writeElsewhere(LogEntry entry) {
        Destination other = destination;
        return other != null && other.log(entry.level, entry.text(""));
    }
}
