package dev.retrofuse.clients;

import java.util.List;

/**
 * How one call ended for the app.
 *
 * @param types the exception's class and superclasses, or none after a success
 * @param text the value, or the exception and each of its causes
 */
record Outcome(Kind kind, List<String> types, String text) {
    enum Kind {
        /** No call has ended in the way that was asked about. */
        NONE,
        RETURNED,
        /** A blocking method threw, or the future of an async one failed. */
        FAILED,
        /** An async method threw, where its caller expects a future. */
        THREW_AT_ONCE
    }

    static Outcome parse(String line) {
        String[] parts = line.split("\t", 3);
        return new Outcome(Kind.valueOf(parts[0]), List.of(parts[1].split(" ", -1)), parts[2]);
    }

    boolean succeeded() {
        return kind == Kind.RETURNED;
    }

    boolean failedWith(String type) {
        return kind == Kind.FAILED && types.contains(type);
    }

    boolean rejectedWith(String type) {
        return failedWith(type) && text.contains("dev.retrofuse.CircuitOpenException");
    }

    @Override
    public String toString() {
        return kind + " " + text;
    }
}
