package dev.retrofuse.agent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retrofuse.internal.Credentials;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One event for the log: a line, or a fault with its stack trace. It holds only text, and so nothing of the app. */
final class LogEntry {
    static final int MAX_LINE_CHARS = 16_384;

    /** The JVM's own default. It keeps the longest trace small enough for the writer's queue. */
    private static final int MAX_FRAMES = 1024;

    private final long millis = System.currentTimeMillis();
    final Log.Level level;
    private final String[] lines;

    /** The number of characters in all its lines. */
    final int chars;

    LogEntry(Log.Level level, String... lines) {
        this.level = level;
        this.lines = new String[lines.length];
        int total = 0;
        for (int i = 0; i < lines.length; i++) {
            // Passwords go first, since a URL that is cut before its "@" no longer shows that it has one.
            String line = Credentials.hide(lines[i]);
            this.lines[i] = line.length() > MAX_LINE_CHARS ? line.substring(0, MAX_LINE_CHARS) + "..." : line;
            total += this.lines[i].length();
        }
        chars = total;
    }

    static LogEntry of(Log.Level level, String message, @Nullable Throwable thrown) {
        StackTraceElement[] frames = thrown == null ? new StackTraceElement[0] : thrown.getStackTrace();
        String[] lines = new String[1 + Math.min(frames.length, MAX_FRAMES)];
        lines[0] = message;
        for (int i = 1; i < lines.length; i++) {
            lines[i] = "    at " + frames[i - 1];
        }
        return new LogEntry(level, lines);
    }

    int lineCount() {
        return lines.length;
    }

    /** In one write, so that the app's own output does not split a line. Returns false if the disk is full, say. */
    boolean writeTo(OutputStream out, Log.Format format) {
        try {
            String text = format == Log.Format.JSON
                    ? JsonLine.of(timestamp(), level, lines)
                    : text(timestamp() + " retrofuse " + level + " ");
            out.write((text + System.lineSeparator()).getBytes(UTF_8));
            return true;
        } catch (IOException fullOrClosed) {
            return false;
        }
    }

    /** Its lines, each after the prefix and with its control characters escaped. */
    String text(String prefix) {
        StringJoiner text = new StringJoiner(System.lineSeparator());
        for (String line : lines) {
            text.add(prefix + Log.oneLine(line));
        }
        return text.toString();
    }

    /** ISO 8601 in UTC. A {@code DateTimeFormatter} would add tens of milliseconds to the app's start. */
    private String timestamp() {
        // LocalTime leaves out trailing zeros, so one nanosecond keeps the width fixed.
        String time = LocalTime.ofNanoOfDay(millis % 86_400_000 * 1_000_000 + 1).toString();
        return LocalDate.ofEpochDay(millis / 86_400_000) + "T" + time.substring(0, 12) + "Z";
    }
}
