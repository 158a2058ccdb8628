package dev.retrofuse.agent.link.value;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.util.ClassUtil;
import com.fasterxml.jackson.databind.util.StdDateFormat;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the JDK's own types, other than containers. Jackson knows their formats, but is too forgiving to go unchecked. */
final class JdkValues {
    private static final String ZONED = ".*T.*(Z|[-+]\\d\\d:\\d\\d)";

    private JdkValues() {}

    /** @throws InvalidValueException if the type cannot hold just what is written */
    static Recipe recipe(Written written, Class<?> type) {
        Class<?> boxed = type.isPrimitive() ? ClassUtil.wrapperType(type) : type;
        if (boxed == String.class
                || boxed == CharSequence.class
                || boxed == Boolean.class
                || boxed == Character.class
                || boxed == Number.class
                || Numbers.reads(boxed)) {
            Object immutable = simple(written, boxed);
            return () -> immutable;
        }
        if (type == Class.class) {
            // Not tried now, since Jackson initialises the class.
            return () -> read(written, type);
        }
        try {
            Object unused = read(written, type);
        } catch (InvocationTargetException e) {
            throw new InvalidValueException(written + " is no " + type.getTypeName() + ": " + e.getCause());
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            throw new InvalidValueException(String.valueOf(e.getMessage()).replaceFirst("(?s)\\s+at \\[Source.*", ""));
        }
        return () -> read(written, type);
    }

    private static Object simple(Written written, Class<?> boxed) {
        String text = written.text;
        if (written.isList() || written.isMapping()) {
            throw new InvalidValueException(written + " is not one " + boxed.getSimpleName());
        } else if (boxed == Boolean.class) {
            demand(text.matches("(?i)true|false"), written + " is neither true nor false");
            return Boolean.valueOf(text);
        } else if (boxed == Character.class) {
            demand(text.length() == 1, written + " is not one character");
            return text.charAt(0);
        } else if (boxed == Number.class) {
            return Numbers.untyped(text);
        }
        return Numbers.reads(boxed) ? Numbers.read(text, boxed) : text;
    }

    private static Object read(Written written, Class<?> type) throws IOException, ReflectiveOperationException {
        String text = written.text;
        boolean scalar = !written.isList() && !written.isMapping();
        boolean counted = type == Instant.class
                || type == Duration.class
                || Date.class.isAssignableFrom(type)
                || Calendar.class.isAssignableFrom(type);
        if (scalar
                && TemporalAccessor.class.isAssignableFrom(type)
                && type.getName().matches("java.time.(Local|Year|MonthDay).*")) {
            // Jackson would drop a time or a zone that the type has no room for.
            return type.getMethod("parse", CharSequence.class).invoke(null, text);
        }
        if (written.isText() && type.getName().matches("java.sql.(Date|Timestamp)") && !text.matches(ZONED)) {
            // These are in the JVM's own zone, where Jackson's midnight in UTC may be the day before.
            boolean needsTime = type.getName().endsWith("Timestamp") && text.length() == "2000-01-01".length();
            String local = text.replace('T', ' ') + (needsTime ? " 00:00:00" : "");
            Object parsed = type.getMethod("valueOf", String.class).invoke(null, local);
            demand(
                    parsed.toString().startsWith(local.replaceFirst("\\.?0*$", "")),
                    written + " would become " + parsed);
            return parsed;
        }
        if (counted && type != Instant.class && type != Duration.class) {
            demand(!text.matches(".*\\.\\d{3}0*[1-9].*"), written + " is finer than a millisecond");
        }
        if (Calendar.class.isAssignableFrom(type) && text.matches(ZONED)) {
            return GregorianCalendar.from(OffsetDateTime.parse(text).toZonedDateTime());
        }
        if (type == byte[].class || type == ByteBuffer.class) {
            demand(!text.matches("[A-Za-z][a-z]*"), written + " would be decoded as Base64; write the bytes as a list");
        }
        // A number is a count of seconds or milliseconds for those types, and for any other its text is what counts.
        Object source = !scalar ? plain(written) : counted && written.isNumber() ? Jackson.MAPPER.readTree(text) : text;
        Object value = Jackson.MAPPER.convertValue(source, type);
        if (value == null) {
            throw new InvalidValueException(written + " is no " + type.getTypeName());
        }
        if (value instanceof TimeZone) {
            demand(!((TimeZone) value).getID().equals("GMT") || text.equals("GMT"), written + " is no time zone");
        } else if (written.isText() && (value instanceof ZonedDateTime || value instanceof OffsetDateTime)) {
            String toTheMinute = value.toString().replaceFirst("(T\\d\\d:\\d\\d).*", "$1");
            demand(text.startsWith(toTheMinute), written + " would become " + value);
        }
        return value;
    }

    private static @Nullable Object plain(Written written) {
        if (written.isMapping()) {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            written.entries.forEach((key, value) -> entries.put(key, plain(value)));
            return entries;
        } else if (written.isList()) {
            return written.items.stream().map(JdkValues::plain).collect(Collectors.toList());
        }
        return written.isNull() ? null : written.isNumber() ? Numbers.untyped(written.text) : written.text;
    }

    private static void demand(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidValueException(otherwise);
        }
    }

    /** Loaded only for a value that needs it. It sees no type of the app, so it can pin no app's loader. */
    private static final class Jackson {
        static final ObjectMapper MAPPER = JsonMapper.builder()
                .addModule(new JavaTimeModule())
                .defaultDateFormat(new StdDateFormat().withLenient(false))
                .disable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .enable(
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .build();
    }
}
