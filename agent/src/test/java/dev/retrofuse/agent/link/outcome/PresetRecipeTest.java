package dev.retrofuse.agent.link.outcome;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.agent.config.Presets;
import dev.retrofuse.agent.config.expr.Expression;
import java.net.URI;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Its classes are public because a unit test lacks the privilege that the agent has. */
public class PresetRecipeTest {
    private final RuntimeException open = new IllegalStateException("open");

    public static final class Down extends Exception {
        public Down(int status, String message, Throwable cause) {
            super(status + " " + message + " because " + cause);
        }

        public Down(int status, String message, URI uri) {
            super(status + " " + message + " at " + uri);
        }

        public Down(Object detail) {
            super("object " + detail);
        }

        public Down(CharSequence detail) {
            super("text " + detail);
        }

        public static Down create(String message) {
            return new Down("made " + message);
        }

        public static Builder builder() {
            return new Builder();
        }
    }

    public static final class Builder {
        private final StringBuilder parts = new StringBuilder();

        public Builder add(String part) {
            parts.append(part);
            return this;
        }

        public Down build() {
            return new Down(parts);
        }
    }

    private static Throwable make(Throwable cause, String... ways) throws Throwable {
        return (Throwable) new PresetRecipe(
                        Down.class, Stream.of(ways).map(Expression::parse).toList())
                .make("no", cause, new Object[] {URI.create("http://prices/eur"), null});
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            new(-1, message, cause)                         | -1 no because java.lang.IllegalStateException: open
            new( 7,"a, (b)" , args[0] )                     | 7 a, (b) at http://prices/eur
            new(args[0].host.toUpperCase())                 | text PRICES
            new(java.time.DayOfWeek.MONDAY)                 | object MONDAY
            new(java.lang.StringBuilder.new(message))       | text no
            new(0, null, java.net.URI.create("a:b"))        | 0 null at a:b
            create(cause.message)                           | text made open
            builder().add(message).add("!").build()         | text no!
            new(message, message)                           | text fallback
            new(org.absent.Type.new())                      | text fallback
            new(args[1].host)                               | text fallback
            new(args[2])                                    | text fallback
            new(0, message, null)                           | text fallback
            builder()                                       | text fallback
            """)
    void theFirstWayThatWorksBuildsIt(String way, String message) throws Throwable {
        assertThat(make(open, way, "new(\"fallback\")")).hasMessage(message);
    }

    @Test
    void aMissingCauseStillChoosesTheConstructorForACause() throws Throwable {
        assertThat(make(null, "new(1, message, cause)")).hasMessage("1 no because null");
    }

    @Test
    void ifNoWayWorksTheFirstSaysWhy() {
        assertThatThrownBy(() -> make(open, "new(1, 2)", "absent()"))
                .hasMessageEndingWith("Down has no \"new\" for these 2 arguments");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            new(message        | expected a comma or a closing bracket after "new(message"
            new(mesage)        | expected a call, a class, message, cause
            new() new()        | expected the end
            builder().         | expected a name
            """)
    void aMistakeIsExplained(String way, String explanation) {
        assertThatThrownBy(() -> Expression.parse(way)).hasMessageStartingWith(explanation);
    }

    @Test
    void aTypeIsFoundInWhicheverPresetGivesIt() throws Throwable {
        Class<?> type = SQLTransientConnectionException.class;

        SQLException made = (SQLException)
                new PresetRecipe(type, Presets.recipesFor(type.getName())).make("no", open, new Object[0]);

        assertThat(made.getSQLState()).isEqualTo("08001");
        assertThat(made.getCause()).isSameAs(open);
        assertThat(Presets.recipesFor("ConnectionException")).isEmpty();
    }
}
