package dev.retrofuse.languages;

import static dev.retrofuse.languages.Rules.methods;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import org.junit.jupiter.api.Test;
import scala.collection.StringOps$;
import scala.math.BigDecimal;
import scala.math.BigInt;
import scala.math.BigInt$;
import scala.util.CommandLineParser;
import scala.util.CommandLineParser$;
import scala.util.Success;

/** The hosts are the standard libraries of Scala 2 and 3. */
@UnderAgent
class ScalaIT {
    @Test
    @Given("protect: [{name: number, method: 'scala.math.BigInt#apply(String)'}]")
    void anObjectsMethodIsProtectedOnceForScalaAndJavaCallers() {
        assertThatThrownBy(() -> BigInt$.MODULE$.apply("many")).isInstanceOf(NumberFormatException.class);
        assertThatThrownBy(() -> BigInt.apply("many")).isInstanceOf(NumberFormatException.class);

        assertThat(summary("number")).isEqualTo("CLOSED 2 failed");
        assertThat(problems("number")).isEmpty();
    }

    @Test
    @Given("protect: [{name: argument, method: 'scala.util.CommandLineParser#parseArgument'}]")
    void soIsOneThatScala3Compiled() {
        CommandLineParser.FromString<String> asItIs = text -> text;

        assertThat(CommandLineParser$.MODULE$.parseArgument(new String[] {"a"}, 0, asItIs))
                .isEqualTo("a");
        assertThat(CommandLineParser.parseArgument(new String[] {"b"}, 0, asItIs))
                .isEqualTo("b");
        assertThat(summary("argument")).isEqualTo("CLOSED 2 ok");
    }

    @Test
    @Given("protect: [{name: toInt, method: 'scala.collection.StringOps#toInt()', fallbacks: [value: -1]}]")
    void aValueClassesMethodIsProtectedWhereItsCallersGo() {
        assertThat(StringOps$.MODULE$.toInt$extension("many")).isEqualTo(-1);
    }

    @Test
    @Given("protect: [{name: divide, method: 'scala.math.BigDecimal#`/`'}]")
    void anOperatorIsNamedInBackticks() {
        assertThatThrownBy(() -> BigDecimal.valueOf(1L).$div(BigDecimal.valueOf(0L)))
                .isInstanceOf(ArithmeticException.class);

        assertThat(summary("divide")).isEqualTo("CLOSED 1 failed");
    }

    @Test
    @Given("protect: [{name: success, method: 'scala.util.Success#*'}]")
    void aWildcardSkipsWhatACaseClassIsGiven() {
        Success<String> success = Success.apply("a");

        assertThat(success.copy("b").value()).isEqualTo("b");
        assertThat(success.productArity()).isOne();
        assertThat(success.productElement(0)).isEqualTo("a");
        assertThat(success.canEqual(success)).isTrue();
        assertThat(summary("success")).isEqualTo("CLOSED");

        assertThat(success.isFailure()).isFalse();
        assertThat(summary("success")).isEqualTo("CLOSED 1 ok");
        assertThat(methods("success")).noneMatch(method -> method.contains("$default$") || method.contains("unapply"));
    }
}
