package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retrofuse.agent.status.Reports;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What {@code /history} holds. */
class TrafficHistoryTest extends GuardFixture {
    private final Reports reports = new Reports(rig.registry);

    @BeforeEach
    void register() {
        rig.registry.add(breaker);
    }

    @Test
    void eachCallIsInItsIntervalAndTheLastIntervalIsUnfinished() {
        Woven method = blocking(plan -> {});
        repeat(2, () -> method.call(works));
        reports.endIntervals(2);
        repeat(4, () -> method.call(fails));

        assertThat(reports.history().get("times")).hasSize(4);
        assertThat(calls("b", "successful")).containsExactly(2, 0, 0);
        assertThat(calls("b", "failed")).containsExactly(0, 0, 3);
        assertThat(calls("b", "rejected")).containsExactly(0, 0, 1);
        assertThat(calls("b", "wouldReject")).containsExactly(0, 0, 0);
    }

    @Test
    void itKeepsFifteenMinutesAndThenForgetsAQuietBreaker() {
        Woven method = blocking(plan -> {});
        for (int calls = 1; calls <= 100; calls++) {
            repeat(calls, () -> method.call(works));
            reports.endIntervals(1);
        }
        method.call(works);

        assertThat(reports.history().get("times")).hasSize(92);
        assertThat(calls("b", "successful"))
                .isEqualTo(IntStream.concat(IntStream.rangeClosed(11, 100), IntStream.of(1))
                        .boxed()
                        .toList());

        reports.endIntervals(90);
        assertThat(calls("b", "successful")).startsWith(1, 0);
        reports.endIntervals(1);
        assertThat(reports.history().get("breakers")).isEmpty();
    }

    @Test
    void anEvictedKeyTakesItsHistoryWithItAndIsNoSpikeInItsParents() {
        tuning.maxKeys = 1;
        Woven method = blocking(plan -> plan.key = Woven.BY_KEY);
        repeat(50, () -> method.call("old", works));
        reports.endIntervals(1);

        method.call("new", works);
        method.call(null, works);

        assertThat(breaker.read().successful).isEqualTo(51);
        assertThat(reports.history().findValuesAsText("name")).containsExactly("b", "b[new]");
        assertThat(calls("b", "successful")).containsExactly(0, 1);
        assertThat(calls("b[new]", "successful")).containsExactly(0, 1);
    }

    private List<Integer> calls(String name, String outcome) {
        return Reports.named(name, reports.history())
                .get(outcome)
                .valueStream()
                .map(JsonNode::asInt)
                .toList();
    }
}
