package dev.retrofuse.agent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retrofuse.internal.Causes;
import dev.retrofuse.internal.Credentials;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The agent's log: one line per event, in UTF-8, on the process's stderr or in a file. It goes through no logging
 * framework and not through {@code System.err}, since the app configures those and may not have done so yet.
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

    private static final int MAX_KINDS_OF_FAULT = 100;
    private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);
    private static final Set<String> REPORTED_FAULTS = ConcurrentHashMap.newKeySet();

    private static volatile Level least = Level.INFO;
    private static volatile OutputStream out = STDERR;

    private Log() {}

    public static void setLevel(Level level) {
        least = level;
    }

    public static void appendTo(String file) throws IOException {
        out = new FileOutputStream(file, true);
    }

    /** Lets go of the log file, if there is one. */
    public static void close() throws IOException {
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

    /** For what the operator must see whatever the log settings say. */
    public static void stderr(String text) {
        write(STDERR, text);
    }

    /** A warning for whoever reads only the log file, about something that stderr is told in another way. */
    public static void noteInFile(String message) {
        if (out != STDERR) {
            warn(message);
        }
    }

    /**
     * Reports a fault in the agent itself, with its stack trace, the first time that it happens at this step. It never
     * throws, so a {@code catch} block can rely on it.
     */
    public static void fault(String step, Throwable fault) {
        try {
            String kind = step + fault.getClass().getName();
            if (REPORTED_FAULTS.size() < MAX_KINDS_OF_FAULT && REPORTED_FAULTS.add(kind)) {
                error("fault while " + step + "; the app carries on, and this is logged once: "
                        + Causes.describe(fault));
                for (StackTraceElement frame : fault.getStackTrace()) {
                    log(Level.ERROR, "    at " + frame);
                }
            }
        } catch (Throwable noHeapOrStack) {
            // Saying so would take more of what has run out.
        }
    }

    /** Users' text with nothing in it that could start a line or steer a terminal. */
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
        if (level.compareTo(least) >= 0) {
            write(out, now() + " retrofuse " + level + " " + oneLine(Credentials.hide(message)));
        }
    }

    /** ISO 8601 in UTC. A {@code DateTimeFormatter} would add tens of milliseconds to the app's start. */
    private static String now() {
        long millis = System.currentTimeMillis();
        // LocalTime leaves out trailing zeros, so one nanosecond keeps the width fixed.
        String time = LocalTime.ofNanoOfDay(millis % 86_400_000 * 1_000_000 + 1).toString();
        return LocalDate.ofEpochDay(millis / 86_400_000) + "T" + time.substring(0, 12) + "Z";
    }

    private static void write(OutputStream stream, String line) {
        try {
            stream.write((line + System.lineSeparator()).getBytes(UTF_8));
        } catch (IOException fullOrClosed) {
            // There is nowhere left to say so, and the app must not hear of it.
        }
    }
}
