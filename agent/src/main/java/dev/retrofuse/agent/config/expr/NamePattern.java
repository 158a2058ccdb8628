package dev.retrofuse.agent.config.expr;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A type or method name, in which {@code *} stands for any run of characters. {@code Outer.Inner} and {@code
 * Outer$Inner} are the same name.
 */
public final class NamePattern {
    /** As the user wrote it. */
    public final String text;

    private final String[] literals;

    private NamePattern(String text, String... literals) {
        this.text = text;
        this.literals = literals;
    }

    /** A pattern that matches only this name, even if the name has a {@code *} in it. */
    static NamePattern exactly(String name) {
        return new NamePattern(name, dotted(name));
    }

    /** The spelling in which type names are compared. */
    public static String dotted(String typeName) {
        return typeName.replace('$', '.');
    }

    static NamePattern parse(String text, String what) {
        checkName(text.replace('*', 'x'), text, what);
        return new NamePattern(text, dotted(text).split("\\*", -1));
    }

    public static String className(String text) {
        checkName(text, text, "a class name such as java.io.IOException");
        return text;
    }

    static boolean isIdentifier(String text) {
        return !text.isEmpty()
                && Character.isJavaIdentifierStart(text.codePointAt(0))
                && text.codePoints()
                        .allMatch(c -> Character.isJavaIdentifierPart(c) && !Character.isIdentifierIgnorable(c));
    }

    private static void checkName(String name, String written, String what) {
        if (!Arrays.stream(name.split("\\.", -1)).allMatch(NamePattern::isIdentifier)) {
            throw new InvalidValueException("expected " + what + ", found " + quote(written));
        }
    }

    public boolean isExact() {
        return literals.length == 1;
    }

    public boolean matches(String binaryName) {
        return matches(literals, dotted(binaryName));
    }

    /** @param literals what stands before, between and after the wildcards */
    static boolean matches(String[] literals, String name) {
        if (literals.length == 1) {
            return name.equals(literals[0]);
        }
        String last = literals[literals.length - 1];
        if (!name.startsWith(literals[0]) || !name.endsWith(last)) {
            return false;
        }
        int from = literals[0].length();
        for (int i = 1; i < literals.length - 1 && from >= 0; i++) {
            int found = name.indexOf(literals[i], from);
            from = found < 0 ? -1 : found + literals[i].length();
        }
        return from >= 0 && from <= name.length() - last.length();
    }

    /** The names that the JVM might know a type by, taking ever more of its last dots as nesting. */
    public static List<String> binaryNames(String typeName) {
        List<String> names = new ArrayList<>();
        StringBuilder name = new StringBuilder(typeName);
        names.add(typeName);
        for (int dot = name.lastIndexOf("."); dot > 0; dot = name.lastIndexOf(".")) {
            name.setCharAt(dot, '$');
            names.add(name.toString());
        }
        return names;
    }

    @Override
    public String toString() {
        return text;
    }
}
