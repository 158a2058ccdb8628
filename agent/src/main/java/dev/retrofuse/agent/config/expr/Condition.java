package dev.retrofuse.agent.config.expr;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path and the values that it is matched against: {@code result.statusCode: [429, 500..599]}. */
public final class Condition {
    private static final String NUMBER = "-?\\d{1,18}(?:\\.\\d{1,18})?";
    private static final Pattern RANGE = Pattern.compile("(" + NUMBER + ")(?: *\\.\\. *(" + NUMBER + "))?");
    private static final Pattern MISTAKEN_RANGE = Pattern.compile("(\\d{3}) *(?:-|\\.\\.\\.) *(\\d{3})|([1-5])[xX]{2}");

    public final ValuePath path;
    private final List<Predicate<Object>> accepted = new ArrayList<>();
    private boolean acceptsNull;

    /** No number outside these bounds matches, which turns a healthy status away without a look at each value. */
    private double lowest = Double.POSITIVE_INFINITY;

    private double highest = Double.NEGATIVE_INFINITY;

    private Condition(ValuePath path, Node values) {
        this.path = path;
        if (values.items().isEmpty()) {
            throw new InvalidValueException(values.location, quote(path.text) + " needs the values to match");
        }
        for (Node value : values.items()) {
            if (value.isNull()) {
                acceptsNull = true;
            } else {
                accepted.add(matcher(value));
            }
        }
    }

    /** A mapping of paths to values, all of which must match. */
    public static List<Condition> allOf(Node mapping, ValuePath.@Nullable Root ending) {
        List<Condition> conditions = new ArrayList<>();
        for (Node.Entry entry : mapping.entries()) {
            try {
                conditions.add(new Condition(ValuePath.parse(entry.key.trim(), ending), entry.value));
            } catch (InvalidValueException e) {
                // An alias's value is defined earlier in the file. The key's line shows the path, so report that one.
                Location value = e.locationOr(entry.location);
                throw new InvalidValueException(
                        value.line > entry.location.line ? value : entry.location, String.valueOf(e.getMessage()));
            }
        }
        if (conditions.isEmpty()) {
            throw new InvalidValueException(
                    "expected a path and its values, as in {result.statusCode: [429, 500..599]}");
        }
        return conditions;
    }

    /** See {@link ValuePath#argumentsRead}. */
    public static int argumentsReadBy(List<List<Condition>> mappings) {
        int most = 0;
        for (List<Condition> mapping : mappings) {
            for (Condition condition : mapping) {
                most = Math.max(most, condition.path.argumentsRead());
            }
        }
        return most;
    }

    public boolean matches(@Nullable Object value) {
        if (value == null) {
            return acceptsNull;
        }
        if (value instanceof Integer && ((Integer) value < lowest || (Integer) value > highest)) {
            return false;
        }
        for (Predicate<Object> test : accepted) {
            if (test.test(value)) {
                return true;
            }
        }
        return false;
    }

    private Predicate<Object> matcher(Node node) {
        String text = node.raw();
        Matcher mistaken = MISTAKEN_RANGE.matcher(text);
        if (!node.isQuoted() && mistaken.matches()) {
            String hundreds = mistaken.group(3);
            String range = hundreds != null
                    ? hundreds + "00.." + hundreds + "99"
                    : mistaken.group(1) + ".." + mistaken.group(2);
            throw new InvalidValueException(
                    node.location, "write the range as " + range + ", or put " + text + " in quotes if it is text");
        }
        if (text.endsWith("*")) {
            include(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
            String[] parts = text.split("\\*", -1);
            return value -> text.length() == 1 || startsWithInOrder(textOf(value), parts);
        }
        Matcher range = RANGE.matcher(text);
        if (!range.matches()) {
            return value ->
                    value instanceof Boolean ? text.equalsIgnoreCase(value.toString()) : text.equals(textOf(value));
        }
        double from = Double.parseDouble(range.group(1));
        double to = range.group(2) == null ? from : Double.parseDouble(range.group(2));
        include(from, to);
        if (range.group(2) == null) {
            // Text is compared as text, so that the SQL state 08001 does not match 8001.
            return value ->
                    value instanceof Number ? ((Number) value).doubleValue() == from : text.equals(textOf(value));
        }
        if (from > to) {
            throw new InvalidValueException(node.location, "the range " + text + " runs backwards");
        }
        return value -> {
            double number = numberOf(value);
            return number >= from && number <= to;
        };
    }

    private void include(double from, double to) {
        lowest = Math.min(lowest, from);
        highest = Math.max(highest, to);
    }

    /** Anything may stand between the parts, since a message may have a number before the words that matter. */
    private static boolean startsWithInOrder(String text, String[] parts) {
        int end = text.startsWith(parts[0]) ? parts[0].length() : -1;
        for (int i = 1; i < parts.length && end >= 0; i++) {
            int start = text.indexOf(parts[i], end);
            end = start < 0 ? -1 : start + parts[i].length();
        }
        return end >= 0;
    }

    private static String textOf(Object value) {
        return value instanceof Enum ? ((Enum<?>) value).name() : String.valueOf(value);
    }

    private static double numberOf(Object value) {
        if (value instanceof Number) {
            return ((Number) value).doubleValue();
        }
        String text = textOf(value);
        return text.matches(NUMBER) ? Double.parseDouble(text) : Double.NaN;
    }
}
