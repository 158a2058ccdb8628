package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** {@code unless}, {@code long-poll}, {@code clean-up} and {@code once-per: outermost}. */
@UnderAgent
class CallsLeftAloneIT {
    String send(Object command) {
        return "sent";
    }

    @Test
    @Given("""
            protect:
              - {name: send, method: TEST#send, unless: [{"args[0]": QUIT}, {"args[0].isEmpty?": true}, {"args[3]?": x}]}
            """)
    void aCallUnderUnlessIsNeitherCountedNorRefused() {
        send(7);
        breaker("send").forceOpen();

        assertThat(send("QUIT") + send("")).isEqualTo("sentsent");
        assertThatThrownBy(() -> send("GET")).isInstanceOf(CircuitOpenException.class);
        assertThat(summary("send")).isEqualTo("OPEN 1 ok 1 rejected");
        assertThat(problems("send")).isEmpty();
    }

    void typo(String command) {}

    @Test
    @Given("protect: [{name: typo, method: TEST#typo, unless: {'args[0].isEmty': true}}]")
    void withoutItsQuestionMarkAPathThatDoesNotFitIsAProblem() {
        typo("");

        assertThat(summary("typo")).isEqualTo("CLOSED 1 ok");
        assertThat(problems("typo")).singleElement().asString().contains("unless: ", "isEmty");
    }

    void pollOnAuto(int seconds) {}

    void pollFixed(int seconds) {}

    @Test
    @Given("""
            protect:
              - {name: onAuto, method: TEST#pollOnAuto, breaker: auto, long-poll: {"args[0]": 1..20}}
              - {name: fixed, method: TEST#pollFixed, long-poll: {"args[0]": 1..20}}
            """)
    void aLongPollIsLeftAloneOnlyWhereTimeCounts() {
        for (int seconds : new int[] {0, 20}) {
            pollOnAuto(seconds);
            pollFixed(seconds);
        }

        assertThat(summary("onAuto")).isEqualTo("CLOSED 1 ok");
        assertThat(summary("fixed")).isEqualTo("CLOSED 2 ok");
    }

    String execute(String database) throws IOException {
        return "done";
    }

    String commit(boolean fails) throws IOException {
        if (fails) {
            throw new IOException("lost");
        }
        return execute("shop");
    }

    String close() {
        return "closed";
    }

    @Test
    @Given("""
            protect:
              - {name: sql, method: TEST#execute, clean-up: [TEST#commit, TEST#close], key: "args[0]", reject-with: java.io.IOException}
            """)
    void aCleanUpMethodAndTheCallsInsideItAlwaysRun() throws IOException {
        execute("shop");
        breaker("sql").forceOpen();

        assertThat(commit(false) + close()).isEqualTo("doneclosed");
        assertThatThrownBy(() -> commit(true)).hasMessage("lost");
        assertThatThrownBy(() -> execute("shop")).hasCauseInstanceOf(CircuitOpenException.class);
        assertThat(summary("sql[shop]")).isEqualTo("OPEN 1 ok 1 rejected");
        assertThat(summary("sql")).isEqualTo("OPEN");
        assertThat(problems("sql")).isEmpty();
    }

    void layer(int depth) {
        if (depth > 0) {
            layer(depth - 1);
        }
    }

    @Test
    @Given("protect: [{name: layer, method: TEST#layer, key: 'args[0]', once-per: outermost}]")
    void onlyTheOutermostCallCountsWhateverTheKeys() {
        layer(2);

        assertThat(summary("layer[2]")).isEqualTo("CLOSED 1 ok");
        assertThat(BreakerRegistry.global().find("layer[1]")).isEmpty();
    }

    void read(IOException thrown) throws IOException {
        throw thrown;
    }

    @Test
    @Given("""
            protect:
              - name: read
                method: TEST#read
                ignore-exceptions: {type: java.io.IOException, when: {exception.message: Canceled}, unless: {exception.message: timeout}}
            """)
    void anExceptionEntryDoesNotApplyIfItsUnlessMatchesAnyLink() {
        assertThatThrownBy(() -> read(new IOException("Canceled"))).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> read(new IOException("timeout", new IOException("Canceled"))))
                .isInstanceOf(IOException.class);

        assertThat(summary("read")).isEqualTo("CLOSED 1 failed 1 ignored");
    }
}
