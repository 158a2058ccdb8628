package dev.retrofuse.agent.config.error;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Collects a file's errors, so that one run shows them all. */
public final class Errors {
    private static final int MAX_ERRORS = 100;
    private static final int MAX_LENGTH = 600;

    private final String fileName;
    private final SortedMap<Location, Set<String>> byLocation = new TreeMap<>(Errors::compare);
    private int count;

    public Errors(String fileName) {
        this.fileName = fileName;
    }

    public void add(Location location, String message) {
        if (++count <= MAX_ERRORS) {
            byLocation
                    .computeIfAbsent(location, unused -> new LinkedHashSet<>())
                    .add(shortLine(message));
        }
    }

    public int count() {
        return count;
    }

    /** Whether further errors are only counted, so that a caller can skip the costly search for a suggestion. */
    public boolean isFull() {
        return count >= MAX_ERRORS;
    }

    /** One line for each error, in the order of the file. */
    public String report() {
        StringJoiner report = new StringJoiner(System.lineSeparator());
        byLocation.forEach((location, messages) -> messages.forEach(message -> report.add(location + ": " + message)));
        if (count > MAX_ERRORS) {
            report.add(fileName + ": and " + (count - MAX_ERRORS) + " more errors");
        }
        return report.toString();
    }

    private static int compare(Location a, Location b) {
        return a.file.equals(b.file) ? Integer.compare(a.line, b.line) : a.file.compareTo(b.file);
    }

    /** Shortens a message that quotes a long name. It cuts the middle, because the advice comes at the end. */
    private static String shortLine(String message) {
        int half = MAX_LENGTH / 2;
        return Messages.visible(
                message.length() <= MAX_LENGTH
                        ? message
                        : message.substring(0, half) + "..." + message.substring(message.length() - half));
    }
}
