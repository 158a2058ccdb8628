package dev.retrofuse.agent.config.read;

import static dev.retrofuse.agent.config.error.Messages.quote;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.syntax.Node;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the config's numbers, durations, percentages and fixed words. */
public final class Scalars {
    public static final ValueType<String> TEXT = ValueType.of("text", Node::text);
    public static final ValueType<Boolean> FLAG = ValueType.of("flag", node -> flag(node.text()));
    public static final ValueType<Integer> COUNT = ValueType.of("count", node -> count(node.text(), Integer.MAX_VALUE));
    public static final ValueType<Duration> DURATION = ValueType.of("duration", node -> duration(node.text()));
    public static final ValueType<Duration> POSITIVE_DURATION =
            ValueType.of("positive-duration", node -> positiveDuration(node.text()));

    /** From 0 to 100. */
    public static final ValueType<Double> PERCENT = ValueType.of("percent", Scalars::percent);

    /** A regular expression for the forms that {@link #wholeNumber} is meant for. */
    public static final String WHOLE_NUMBER = "\\d++(?:\\.\\d++)?+(?:[eE]\\+?+\\d++)?+";

    private static final String NUMBER = "(\\d{1,12}(?:\\.\\d{1,9})?(?:[eE]\\+\\d\\d)?|\\.\\d{1,9})\\h*+";
    private static final Pattern AMOUNT = Pattern.compile(NUMBER + "(.*)");
    private static final Pattern DURATION_PART = Pattern.compile(NUMBER + "(\\p{L}*+)\\h*+");
    private static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2}\\.000");
    private static final int LONGEST_NUMBER = 100;
    private static final Duration LONGEST = Duration.ofDays(3650);

    private Scalars() {}

    /** Also as tools print one that they hold as a float: {@code 10.0}, {@code 1e+06}. Null if it is none. */
    public static @Nullable Integer wholeNumber(String text) {
        if (THOUSANDS.matcher(text).matches()) {
            throw new InvalidValueException(text + " could be " + text.replace(".000", "") + " or "
                    + text.replace(".", "") + "; write one of those");
        }
        try {
            // The time to parse grows with the square of the length.
            return text.length() > LONGEST_NUMBER ? null : new BigDecimal(text).intValueExact();
        } catch (NumberFormatException | ArithmeticException other) {
            return null;
        }
    }

    public static int count(String text, int most) {
        Integer count = wholeNumber(text);
        if (count != null && count >= 1 && count <= most) {
            return count;
        }
        String range = most == Integer.MAX_VALUE ? "of at least 1" : "from 1 to " + most;
        throw new InvalidValueException("expected a whole number " + range + ", found " + quote(text));
    }

    public static Duration positiveDuration(String text) {
        Duration duration = duration(text);
        if (duration.isZero()) {
            throw new InvalidValueException("must be longer than 0");
        }
        return duration;
    }

    public static Duration duration(String text) {
        Duration duration = text.regionMatches(true, 0, "P", 0, 1) ? iso(text) : withUnit(text);
        if (duration == null || duration.isNegative()) {
            throw new InvalidValueException(
                    "expected a duration such as 500ms, 30s, 1.5m or 2 hours, found " + quote(text));
        }
        if (duration.compareTo(LONGEST) > 0) {
            throw new InvalidValueException(quote(text) + " is over the limit of 3650 days");
        }
        return duration;
    }

    public static double percent(Node node) {
        String text = node.text();
        Matcher amount = AMOUNT.matcher(text);
        if (!amount.matches() || !(amount.group(2).isEmpty() || amount.group(2).equals("%"))) {
            throw new InvalidValueException("expected a percentage such as 50%, found " + quote(text));
        }
        BigDecimal percent = new BigDecimal(amount.group(1));
        if (amount.group(2).isEmpty() && text.contains(".") && percent.signum() > 0 && percent.doubleValue() <= 1) {
            throw new InvalidValueException(text + " could be a fraction or a percentage; write "
                    + percent.movePointRight(2).toPlainString() + "% or " + text + "%");
        }
        if (percent.doubleValue() > 100) {
            throw new InvalidValueException(text + " is over 100%");
        }
        return percent.doubleValue();
    }

    /** The name of one of the enum's constants, in any case. */
    public static <E extends Enum<E>> ValueType<E> word(String typeName, Class<E> type) {
        List<String> words = new ArrayList<>();
        for (E constant : type.getEnumConstants()) {
            words.add(constant.name().toLowerCase(Locale.ROOT));
        }
        return ValueType.oneOf(typeName, words, node -> {
            for (E constant : type.getEnumConstants()) {
                if (constant.name().equalsIgnoreCase(node.text())) {
                    return constant;
                }
            }
            throw new InvalidValueException("expected " + String.join(" or ", words) + ", found " + quote(node.text())
                    + Spelling.suggestion(node.text(), words));
        });
    }

    /** With YAML 1.1's words, which other tools take for booleans too. */
    public static boolean flag(String text) {
        String word = text.toLowerCase(Locale.ROOT);
        if (!isOneOf(word, " true yes on false no off ")) {
            throw new InvalidValueException("expected true or false, found " + quote(text));
        }
        return isOneOf(word, " true yes on ");
    }

    private static @Nullable Duration iso(String text) {
        try {
            return Duration.parse(text);
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    /** One amount or, as Go prints them, several in ever smaller units: {@code 1m30s}. */
    private static @Nullable Duration withUnit(String text) {
        Matcher part = DURATION_PART.matcher(text);
        BigDecimal nanos = BigDecimal.ZERO;
        TimeUnit larger = null;
        int end = 0;
        do {
            if (!part.region(end, text.length()).lookingAt()) {
                return null;
            }
            BigDecimal number = new BigDecimal(part.group(1));
            if (part.group(1).equals(text)) {
                if (number.signum() == 0) {
                    return Duration.ZERO;
                }
                throw new InvalidValueException(text + " needs a unit; write " + text + "s or " + text + "ms");
            }
            TimeUnit unit = unit(part.group(2).toLowerCase(Locale.ROOT));
            if (unit == null || (larger != null && unit.compareTo(larger) >= 0)) {
                return null;
            }
            nanos = nanos.add(number.multiply(BigDecimal.valueOf(unit.toNanos(1))));
            larger = unit;
            end = part.end();
        } while (end < text.length());
        return Duration.ofNanos(nanos.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
    }

    private static @Nullable TimeUnit unit(String word) {
        if (word.equals("ns")) {
            return TimeUnit.NANOSECONDS;
        }
        if (isOneOf(word, " us \u00B5s ")) {
            return TimeUnit.MICROSECONDS;
        }
        if (isOneOf(word, " ms msec milli millis millisecond milliseconds ")) {
            return MILLISECONDS;
        }
        if (isOneOf(word, " s sec secs second seconds ")) {
            return SECONDS;
        }
        if (isOneOf(word, " m min mins minute minutes ")) {
            return TimeUnit.MINUTES;
        }
        if (isOneOf(word, " h hr hrs hour hours ")) {
            return TimeUnit.HOURS;
        }
        return isOneOf(word, " d day days ") ? TimeUnit.DAYS : null;
    }

    private static boolean isOneOf(String word, String words) {
        return !word.contains(" ") && words.contains(" " + word + " ");
    }
}
