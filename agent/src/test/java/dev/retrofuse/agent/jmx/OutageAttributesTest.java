package dev.retrofuse.agent.jmx;

import static dev.retrofuse.agent.status.CallEvent.Kind.HEDGED;
import static dev.retrofuse.agent.status.CallEvent.Kind.RETRIED;
import static dev.retrofuse.agent.status.CallEvent.Kind.TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.status.Reports;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.testing.Rig;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.StandardMBean;
import javax.management.openmbean.TabularData;
import org.junit.jupiter.api.Test;

/** The attributes that explain an outage, in the open types that a JMX client gets. */
class OutageAttributesTest {
    private final Rig rig = new Rig();
    private final BreakerConfig tuning = Rig.tuning(settings -> settings.threshold = 4);
    private final Breaker breaker = new Breaker("b", tuning, rig.scheduler, rig.registry);
    private final StandardMBean bean = new StandardMBean(new BreakerBean(breaker), CircuitBreakerMXBean.class, true);

    @Test
    void theyFollowABreakerFromTroubleToAHungProbe() throws JMException {
        for (String attribute : new String[] {"Trouble", "DownSince", "FirstCause", "ProbeRunningMillis"}) {
            assertThat(bean.getAttribute(attribute)).as(attribute).isNull();
        }
        fail(3);
        assertThat(bean.getAttribute("Trouble")).isEqualTo("100% of the last 3 calls failed: refused");

        fail(1);
        assertThat(breaker.admit()).isNull();
        assertThat(bean.getAttribute("DownSince"))
                .isEqualTo(breaker.history()
                        .transitions()
                        .recent
                        .get(0)
                        .transition
                        .time
                        .toString());
        assertThat(bean.getAttribute("FirstCause"))
                .asString()
                .startsWith("threshold")
                .endsWith("refused");
        TabularData rejections = (TabularData) bean.getAttribute("Rejections");
        assertThat(rejections.get(new Object[] {"open"}).get("value")).isEqualTo(1L);
        assertThat(bean.getAttribute("WouldRejectCalls")).isEqualTo(0L);

        rig.advance(breaker.retryAfter());
        assertThat(breaker.admit()).isNotNull();
        rig.advance(Duration.ofSeconds(9));
        assertThat(bean.getAttribute("ProbeRunningMillis")).isEqualTo(9000L);
    }

    @Test
    void observedAndIdleBreakersSaySo() throws JMException {
        rig.registry.add(breaker);
        assertThat(bean.getAttribute("Observed")).isEqualTo(false);
        tuning.observed = true;
        fail(4);
        assertThat(bean.getAttribute("Idle")).isEqualTo(false);

        new Reports(rig.registry).endIntervals(91);

        assertThat(bean.getAttribute("Observed")).isEqualTo(true);
        assertThat(bean.getAttribute("Idle")).isEqualTo(true);
        assertThat(((String[]) bean.getAttribute("RecentTransitions"))[0]).endsWith(", only observed");
    }

    @Test
    void aRuleHasItsRetriesHedgesAndTimeouts() throws JMException {
        RuleStatus rule = new RuleStatus("prices");
        Stream.of(RETRIED, HEDGED, HEDGED, TIMED_OUT, TIMED_OUT, TIMED_OUT).forEach(rule::count);
        StandardMBean ofRule = new StandardMBean(new RuleBean(rule), RuleMXBean.class, true);

        assertThat(ofRule.getAttribute("Retries")).isEqualTo(1L);
        assertThat(ofRule.getAttribute("Hedges")).isEqualTo(2L);
        assertThat(ofRule.getAttribute("Timeouts")).isEqualTo(3L);
    }

    private void fail(int calls) {
        IntStream.range(0, calls).forEach(call -> breaker.admit().failed(Failure.of(null, "refused")));
    }
}
