package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.status.BreakerSample;
import dev.retrofuse.agent.status.Reports;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What the status says of a breaker on auto during an outage. */
class AutoOutageReportTest extends AutoFixture {
    @Test
    void aHangDoesNotQuoteAnOldFailure() {
        protectAndLearn(plan -> {});
        method.start(failed());
        traffic(5, healthy);

        traffic(10, frozen);

        assertThat(breaker.lastFailure().description).endsWith("down");
        assertThat(new BreakerSample(breaker).firstCause())
                .startsWith("slow call")
                .doesNotContain("IOException");
    }

    @Test
    void aHungProbeAgesAndKeepsItsBreakerFromBeingIdle() {
        rig.registry.add(breaker);
        protectAndLearn(plan -> {});
        traffic(5, dead);
        assertThat(new BreakerSample(breaker).firstCause()).endsWith("IOException: down");
        assertThat(new BreakerSample(breaker).probeRunningMillis()).isNull();

        rig.advance(SECOND);
        method.start(frozen.get());
        rig.advance(Duration.ofSeconds(9));
        new Reports(rig.registry).endIntervals(100);

        assertThat(new BreakerSample(breaker).probeRunningMillis()).isEqualTo(9000);
        assertThat(new BreakerSample(breaker).isIdle()).isFalse();

        hung.get(0).completeExceptionally(down);
        assertThat(new BreakerSample(breaker).probeRunningMillis()).isNull();
    }
}
