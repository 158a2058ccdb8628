package dev.retrofuse.agent.config.expr;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An expression that reads a value from a call, such as {@code args[0].uri.host}. */
public final class ValuePath {
    /** Where a path starts. */
    public enum Root {
        THIS,
        ARGS,
        RESULT,
        EXCEPTION,
        BEAN
    }

    private static final Pattern START = Pattern.compile(
            "(this|result|exception)|args\\[ *(\\d{1,3}) *]|bean\\(([^()]*+)\\)", Pattern.CASE_INSENSITIVE);

    public final Root root;

    /** The N of {@code args[N]}. */
    public final int argument;

    /** The type in {@code bean(Type)}; else empty. */
    public final String beanType;

    public final List<String> steps;

    /** It ends in {@code ?}, and so gives null without a problem where it does not fit. */
    public final boolean optional;

    public final String text;

    private ValuePath(Matcher start, List<String> steps, String text) {
        this.argument = start.group(2) == null ? 0 : Integer.parseInt(start.group(2));
        this.beanType = start.group(3) == null
                ? ""
                : NamePattern.className(start.group(3).trim());
        this.root = start.group(1) != null
                ? Root.valueOf(start.group(1).toUpperCase(Locale.ROOT))
                : start.group(2) != null ? Root.ARGS : Root.BEAN;
        this.steps = steps;
        this.optional = text.endsWith("?");
        this.text = text;
    }

    static boolean looksLikeOne(String text) {
        Matcher start = START.matcher(text);
        return start.lookingAt() && text.startsWith(".", start.end());
    }

    /** How many of a method's leading arguments it needs. */
    public int argumentsRead() {
        return root == Root.ARGS ? argument + 1 : 0;
    }

    /**
     * @param ending {@code RESULT} or {@code EXCEPTION} if the path may start at that outcome of the call; otherwise
     * null
     */
    public static ValuePath parse(String written, @Nullable Root ending) {
        String text = written.endsWith("?") ? written.substring(0, written.length() - 1) : written;
        Matcher start = START.matcher(text);
        if (!start.lookingAt() || (start.end() < text.length() && text.charAt(start.end()) != '.')) {
            String roots = ending == null ? "" : ending.name().toLowerCase(Locale.ROOT) + ", ";
            throw new InvalidValueException(
                    "expected a path that starts at " + roots + "this, args[N] or bean(Type), found " + quote(text));
        }
        List<String> steps = new ArrayList<>();
        if (start.end() < text.length()) {
            for (String part : text.substring(start.end() + 1).split("\\.", -1)) {
                String step = part.endsWith("()") ? part.substring(0, part.length() - 2) : part;
                if (step.isEmpty() || step.chars().anyMatch(c -> " ,[]()#".indexOf(c) >= 0)) {
                    throw new InvalidValueException(
                            "each step of a path is one name, with no index or arguments; found " + quote(part) + " in "
                                    + quote(text));
                }
                steps.add(step);
            }
        }
        ValuePath path = new ValuePath(start, Collections.unmodifiableList(steps), written);
        if ((path.root == Root.RESULT || path.root == Root.EXCEPTION) && path.root != ending) {
            throw new InvalidValueException(
                    quote(text) + " starts at something that the call does not have at this point");
        }
        return path;
    }

    @Override
    public String toString() {
        return text;
    }
}
