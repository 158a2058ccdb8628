package dev.retrofuse.agent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retrofuse.internal.Credentials;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.time.LocalTime;

/** One event for the log: a line, or a fault with its stack trace. It holds only text, and so nothing of the app. */
final class LogEntry {
    static final int MAX_LINE_CHARS = 16_384;

    private final long millis = System.currentTimeMillis();
    private final Log.Level level;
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

    int lineCount() {
        return lines.length;
    }

    /** In one write, so that the app's own output does not split a line. Returns false if the disk is full, say. */
    boolean writeTo(OutputStream out) {
        try {
            out.write(format());
            return true;
        } catch (IOException fullOrClosed) {
            return false;
        }
    }

    byte[] format() {
        String prefix = timestamp() + " retrofuse " + level + " ";
        StringBuilder text = new StringBuilder();
        for (String line : lines) {
            text.append(prefix).append(Log.oneLine(line)).append(System.lineSeparator());
        }
        return text.toString().getBytes(UTF_8);
    }

    /** ISO 8601 in UTC. A {@code DateTimeFormatter} would add tens of milliseconds to the app's start. */
    private String timestamp() {
        // LocalTime leaves out trailing zeros, so one nanosecond keeps the width fixed.
        String time = LocalTime.ofNanoOfDay(millis % 86_400_000 * 1_000_000 + 1).toString();
        return LocalDate.ofEpochDay(millis / 86_400_000) + "T" + time.substring(0, 12) + "Z";
    }
}
