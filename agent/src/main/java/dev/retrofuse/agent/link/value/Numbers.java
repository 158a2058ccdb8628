package dev.retrofuse.agent.link.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.regex.Pattern;

/** Reads a {@code value}'s numbers, and refuses any that the type would round or wrap. */
final class Numbers {
    /** Allows {@code 07} but not {@code 010} or {@code 01234}, which may be meant as octal or as a postcode. */
    private static final String DIGITS = "(0?\\d|[1-9]\\d*)";

    private static final Pattern WHOLE = Pattern.compile("[-+]?" + DIGITS);
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(" + DIGITS + "(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d{1,9})?");
    private static final Pattern NOT_FINITE = Pattern.compile("NaN|-?Infinity");

    private Numbers() {}

    static boolean reads(Class<?> boxed) {
        return boxed == BigDecimal.class || boxed == Double.class || boxed == Float.class || isWhole(boxed);
    }

    static Number read(String text, Class<?> boxed) {
        boolean binary = boxed == Double.class || boxed == Float.class;
        if (!(isWhole(boxed) ? WHOLE : DECIMAL).matcher(text).matches()
                && !(binary && NOT_FINITE.matcher(text).matches())) {
            throw new InvalidValueException("\"" + text + "\" is not a " + (isWhole(boxed) ? "whole " : "")
                    + "number in plain digits, with no leading zero");
        }
        if (binary) {
            Number near = boxed == Double.class ? (Number) Double.valueOf(text) : (Number) Float.valueOf(text);
            if (!NOT_FINITE.matcher(text).matches() && !holds(near, text)) {
                throw new InvalidValueException(text + " would become " + near);
            }
            return near;
        }
        return boxed == BigDecimal.class ? new BigDecimal(text) : narrow(new BigInteger(text), boxed);
    }

    /** For a target that names no type of number: the usual JSON types, or {@code BigDecimal} if only it keeps the digits. */
    static Number untyped(String text) {
        if (WHOLE.matcher(text).matches()) {
            BigInteger whole = new BigInteger(text);
            return narrow(
                    whole,
                    whole.bitLength() < 32 ? Integer.class : whole.bitLength() < 64 ? Long.class : BigInteger.class);
        }
        Number exact = read(text, BigDecimal.class);
        Double near = Double.valueOf(text);
        return holds(near, text) ? near : exact;
    }

    private static boolean isWhole(Class<?> boxed) {
        return boxed == Integer.class
                || boxed == Long.class
                || boxed == Short.class
                || boxed == Byte.class
                || boxed == BigInteger.class;
    }

    /** No double is exactly 0.1, so it is enough that every digit that was written comes back. */
    private static boolean holds(Number near, String text) {
        BigDecimal written = new BigDecimal(text).stripTrailingZeros();
        return !Double.isInfinite(near.doubleValue())
                && (new BigDecimal(near.toString()).compareTo(written) == 0
                        || new BigDecimal(near.doubleValue())
                                        .round(new MathContext(written.precision()))
                                        .compareTo(written)
                                == 0);
    }

    private static Number narrow(BigInteger whole, Class<?> boxed) {
        try {
            if (boxed == Byte.class) {
                return whole.byteValueExact();
            } else if (boxed == Short.class) {
                return whole.shortValueExact();
            } else if (boxed == Integer.class) {
                return whole.intValueExact();
            } else if (boxed == Long.class) {
                return whole.longValueExact();
            }
            return whole;
        } catch (ArithmeticException overflow) {
            throw new InvalidValueException(whole + " is out of range for " + boxed.getSimpleName());
        }
    }
}
