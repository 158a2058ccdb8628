package dev.retrofuse.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;

/** Writes durations the way the config spells them. */
public final class Durations {
    private Durations() {}

    public static String format(Duration duration) {
        long millis = duration.toMillis();
        if (millis == 0) {
            return duration.isZero() ? "0s" : duration.toNanos() / 1000 + "us";
        }
        if (millis % 3_600_000 == 0) {
            return millis / 3_600_000 + "h";
        }
        if (millis % 60_000 == 0) {
            return millis / 60_000 + "m";
        }
        return millis < 1000 ? millis + "ms" : number(millis / 1000.0) + "s";
    }

    /** A measured time, to two digits, since more would suggest a precision that it lacks. */
    public static String rounded(long nanos) {
        return format(Duration.ofNanos(
                BigDecimal.valueOf(nanos).round(new MathContext(2)).longValue()));
    }

    /** A number without a needless {@code .0}, the same in every locale. */
    public static String number(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
