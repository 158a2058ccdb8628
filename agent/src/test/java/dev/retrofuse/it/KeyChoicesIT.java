package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Paths joined by {@code or} in a rule's key. */
@UnderAgent
class KeyChoicesIT {
    record Order(String shop) {}

    static class Sender {
        void send(Object what) {}

        void send(Object what, String region) {}
    }

    static class Fitting extends Sender {}

    @Test
    @Given("protect: [{method: TEST.Fitting#send, key: 'args[1] or args[0].shop or args[0].hostAndPort'}]")
    void theFirstPathWithAValueCountsAndThoseThatDoNotFitAreNoProblem() {
        new Fitting().send(new Order("corner"), "eu");
        new Fitting().send(new Order("corner"), null);
        new Fitting().send(URI.create("http://alice:secret@my_svc/"));
        new Fitting().send(new Order(null));

        for (String key : List.of("[eu]", "[corner]", "[my_svc]", "")) {
            assertThat(summary("Fitting.send" + key)).as(key).isEqualTo("CLOSED 1 ok");
        }
        assertThat(problems("Fitting.send")).isEmpty();
    }

    static class Misspelt extends Sender {}

    @Test
    @Given("protect: [{method: TEST.Misspelt#send, key: 'args[0].shpo or args[0].tenant'}]")
    void whenNoneFitsEachIsReportedAndTheParentCounts() {
        new Misspelt().send(new Order("corner"));

        assertThat(summary("Misspelt.send")).isEqualTo("CLOSED 1 ok");
        assertThat(problems("Misspelt.send"))
                .hasSize(2)
                .anyMatch(problem -> problem.endsWith("did you mean \"shop\"?"));
    }
}
