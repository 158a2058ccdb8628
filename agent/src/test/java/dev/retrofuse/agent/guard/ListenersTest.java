package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.jvm.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListenersTest extends GuardFixture {
    private final List<String> heard = new ArrayList<>();

    @Test
    void theyHearOfTimeoutsRetriesRejectionsAndFallbacksButNotOfSuccesses() {
        rig.listeners.add(event -> heard.add(event.toString()));
        Woven method = async(plan -> {
            plan.add(interrupting(SECOND));
            plan.add(retry(2, Duration.ZERO));
            plan.fallback(counts(), Fallback.value(() -> "spare"));
        });

        method.start(done());
        method.call(() -> method.runs == 2 ? pending() : done());
        rig.advance(SECOND);
        breaker.forceOpen();
        method.start(done());

        assertThat(heard)
                .containsExactly(
                        "rule prices: timed out (1s)",
                        "rule prices: retried (attempt 2)",
                        "rule prices: rejected (open)",
                        "rule prices: fell back (1)");
    }

    @Test
    void oneThatThrowsCostsNeitherTheCallNorTheNextListener() {
        Log.setLevel(Log.Level.OFF);
        rig.listeners.add(event -> {
            throw new IllegalStateException();
        });
        rig.listeners.add(event -> heard.add(event.key + " " + event.kind));
        Woven method = blocking(plan -> {
            plan.key = Woven.BY_KEY;
            plan.fallback(counts(), Fallback.value(() -> "spare"));
        });

        assertThat(method.call("https://ada:secret@eu", fails)).isEqualTo("spare");
        assertThat(heard).singleElement().asString().endsWith("eu fell back").doesNotContain("secret");
    }
}
