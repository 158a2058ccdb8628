package dev.retrofuse.agent.link.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.syntax.TreeReader;
import dev.retrofuse.agent.config.syntax.Variables;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values of the JDK's own types. {@code ValuesIT} has the app's. */
class JdkValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long                         | 9007199254740993                          | 9007199254740993
            int                          | "07"                                      | 7
            float                        | 0.1                                       | 0.1
            java.math.BigDecimal         | 1.50                                      | 1.50
            java.lang.String             | 1.10                                      | 1.10
            char                         | 7                                         | 7
            java.time.OffsetDateTime     | "2031-05-04T10:00:00+02:00"               | 2031-05-04T10:00+02:00
            java.time.OffsetDateTime     | 0                                         | 1970-01-01T00:00Z
            java.time.ZonedDateTime      | "2031-05-04T10:00+02:00[Europe/Rome]"     | 2031-05-04T10:00+02:00[Europe/Rome]
            java.time.Duration           | 1.5                                       | PT1.5S
            java.sql.Date                | "2031-05-04"                              | 2031-05-04
            java.util.OptionalInt        | 3                                         | OptionalInt[3]
            java.util.Set<java.lang.Long> | [3, 1, 2]                                | [3, 1, 2]
            """)
    void isWhatWasWritten(String type, String json, String expected) throws Throwable {
        assertThat(make(type, json)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            byte                     | 200                          | out of range
            int                      | 3000000000                   | out of range
            int                      | 1.5                          | not a whole number
            int                      | "010"                        | no leading zero
            java.lang.Integer        | ""                           | not a whole number
            float                    | 16777217                     | would become
            double                   | 9007199254740993             | would become
            double                   | 1e999                        | would become Infinity
            double                   | 1e-999                       | would become 0.0
            boolean                  | 2                            | neither true nor false
            [I                       | [1, null]                    | null is no int
            [B                       | "none"                       | Base64
            java.time.LocalDate      | "2031-05-04T10:00"           | is no java.time.LocalDate
            java.time.LocalDateTime  | "2031-05-04T10:00:00Z"       | is no java.time.LocalDateTime
            java.util.Date           | "2031-02-31"                 | 2031-02-31
            java.util.Date           | "2031-05-04T10:00:00.0001Z"  | finer than a millisecond
            java.util.TimeZone       | "Atlantis"                   | no time zone
            java.util.Set<java.lang.String>                   | ["a", "a"]         | twice
            java.util.Map<java.lang.Integer,java.lang.Long>   | {"1": 1, "01": 2}  | twice
            """)
    void orIsRefused(String type, String json, String reason) {
        assertThatThrownBy(() -> make(type, json))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void anUntypedFractionIsADoubleUnlessThatWouldRoundIt() throws Throwable {
        assertThat(make("java.lang.Object", "[1, 5000000000, 2.50, 1e3, 0.1234567890123456789012]"))
                .isEqualTo(List.of(1, 5_000_000_000L, 2.5, 1000.0, new BigDecimal("0.1234567890123456789012")));
    }

    private static Object make(String type, String json) throws Throwable {
        return new ValueBinder()
                .recipe(
                        new TreeReader(Variables.ofThisJvm(), new Errors("v.json"))
                                .read("v.json", ("{\"v\":" + json + "}").getBytes(UTF_8))
                                .entries()
                                .get(0)
                                .value,
                        TypeFactory.defaultInstance().constructFromCanonical(type))
                .make();
    }
}
