package dev.retrofuse.agent.config;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Collects a file's errors, so that one run shows them all. */
final class Errors {
    private static final int MAX_ERRORS = 100;
    private static final int MAX_LENGTH = 600;

    private final String fileName;
    private final SortedMap<Integer, Set<String>> byLine = new TreeMap<>();
    private int count;

    Errors(String fileName) {
        this.fileName = fileName;
    }

    void add(int line, String message) {
        if (++count <= MAX_ERRORS) {
            byLine.computeIfAbsent(line, unused -> new LinkedHashSet<>()).add(shortLine(message));
        }
    }

    int count() {
        return count;
    }

    /** Past this, looking for suggestions is wasted time. */
    boolean isFull() {
        return count >= MAX_ERRORS;
    }

    ConfigException toException() {
        StringJoiner report = new StringJoiner(System.lineSeparator());
        byLine.forEach((line, messages) -> {
            String place = line == Mistake.NO_LINE ? fileName : fileName + ":" + line;
            messages.forEach(message -> report.add(place + ": " + message));
        });
        if (count > MAX_ERRORS) {
            report.add(fileName + ": and " + (count - MAX_ERRORS) + " more errors");
        }
        return new ConfigException(report.toString());
    }

    /** A message may hold a name from the file, or a parser's own words. Its end has the fix, so the middle goes. */
    private static String shortLine(String message) {
        int half = MAX_LENGTH / 2;
        return Mistake.visible(
                message.length() <= MAX_LENGTH
                        ? message
                        : message.substring(0, half) + "..." + message.substring(message.length() - half));
    }
}
