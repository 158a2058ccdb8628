package dev.retrofuse.agent.config.expr;

import dev.retrofuse.agent.config.error.InvalidValueException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names some of a breaker's keys, in any case. {@code *} stands for any characters, and a port may be left out. */
public final class KeyPattern {
    /** The order in which they are written would not do, since tools that write YAML and JSON sort their keys. */
    public static final Comparator<KeyPattern> NARROWEST_FIRST = Comparator.<KeyPattern, Boolean>comparing(
                    pattern -> pattern.text.contains("*"))
            .thenComparingInt(pattern -> -pattern.text.replace("*", "").length());

    private static final Pattern PORT = Pattern.compile(":\\d{1,5}$");

    public final String text;

    private final String[] literals;

    public KeyPattern(String written) {
        text = written.trim();
        if (text.isEmpty()) {
            throw new InvalidValueException("a pattern cannot be empty");
        }
        literals = text.toLowerCase(Locale.ROOT).split("\\*", -1);
    }

    public boolean matches(String key) {
        String whole = key.toLowerCase(Locale.ROOT);
        return NamePattern.matches(literals, whole)
                || NamePattern.matches(literals, PORT.matcher(whole).replaceFirst(""));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyPattern && Arrays.equals(literals, ((KeyPattern) other).literals);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(literals);
    }
}
