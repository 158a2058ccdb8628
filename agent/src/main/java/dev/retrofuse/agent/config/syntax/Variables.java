package dev.retrofuse.agent.config.syntax;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Expands <code>${NAME}</code> and <code>${NAME:default}</code>. <code>$${</code> is a literal <code>${</code>. */
public final class Variables {
    private final Function<String, @Nullable String> lookUp;

    public Variables(Function<String, @Nullable String> lookUp) {
        this.lookUp = lookUp;
    }

    /** System properties, then the environment. */
    public static Variables ofThisJvm() {
        return new Variables(name -> name.isEmpty() ? null : System.getProperty(name, System.getenv(name)));
    }

    String expand(String text, int maxLength) {
        int start = text.indexOf("${");
        if (start < 0) {
            return text;
        }
        StringBuilder expanded = new StringBuilder();
        int done = 0;
        for (; start >= 0 && expanded.length() <= maxLength; start = text.indexOf("${", done)) {
            if (start > done && text.charAt(start - 1) == '$') {
                expanded.append(text, done, start).append('{');
                done = start + 2;
                continue;
            }
            int end = text.indexOf('}', start);
            if (end < 0) {
                throw new InvalidValueException("a \"${\" has no closing \"}\"; write \"$${\" for the text itself");
            }
            expanded.append(text, done, start).append(valueOf(text.substring(start + 2, end)));
            done = end + 1;
        }
        return expanded.append(text, done, text.length()).toString();
    }

    private String valueOf(String reference) {
        int colon = reference.indexOf(':');
        String name = (colon < 0 ? reference : reference.substring(0, colon)).trim();
        if (reference.contains("${")) {
            throw new InvalidValueException("one \"${...}\" cannot hold another");
        }
        String value = lookUp.apply(name);
        if (value == null && colon < 0) {
            throw new InvalidValueException(quote(name)
                    + " is neither a system property nor an environment variable; set it, or write ${NAME:default}");
        }
        return value != null ? value : reference.substring(colon + 1);
    }
}
