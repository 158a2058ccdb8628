package dev.retrofuse.agent.guard.auto;

import dev.retrofuse.internal.Durations;
import java.math.BigDecimal;
import java.math.MathContext;

/** Measurements as an explanation gives them: to two digits, since more would suggest a precision that they lack. */
final class Figures {
    private static final MathContext TWO_DIGITS = new MathContext(2);

    private Figures() {}

    static String time(long nanos) {
        return Durations.rounded(nanos);
    }

    static String rate(double aSecond) {
        double shown = aSecond < 0.005 ? 0 : aSecond;
        return Durations.number(BigDecimal.valueOf(shown).round(TWO_DIGITS).doubleValue()) + " a second";
    }
}
