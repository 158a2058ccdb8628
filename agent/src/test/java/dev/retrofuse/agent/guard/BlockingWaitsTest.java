package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CallRejectedException;
import dev.retrofuse.testing.Rig;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.Test;

/** A caller that is interrupted while the agent holds it back. */
class BlockingWaitsTest extends GuardFixture {
    @Test
    void itLeavesTheQueueIgnoredWithItsFlagSet() {
        tuning.maxConcurrent = 1;
        tuning.maxWaitNanos = SECOND.toNanos();
        async(plan -> {}).start(pending());

        assertThat(interrupted(blocking(plan -> {}))).isInstanceOf(InterruptedException.class);
        assertThat(rig.pendingAlarms()).isZero();
        assertBreaker("CLOSED 1 ignored");
    }

    @Test
    void itPassesTheInterruptToAnAbandonWorkerWhichKeepsTheSlot() {
        tuning.maxConcurrent = 1;
        Woven other = blocking(plan -> {});
        Queue<Runnable> bodies = new ArrayDeque<>();
        Woven method = new Woven(new Rig(bodies::add), breaker, plan -> plan.add(abandoning(SECOND)));

        assertThat(interrupted(method)).isInstanceOf(InterruptedException.class);
        assertThat(other.call(works)).isInstanceOf(CallRejectedException.class);
        bodies.remove().run();
        assertThat(Thread.interrupted()).isTrue();
        other.call(works);

        assertBreaker("CLOSED 1 ok 1 ignored 1 rejected");
    }

    private Object interrupted(Woven method) {
        Thread.currentThread().interrupt();
        Object answer = method.call(works);
        assertThat(Thread.interrupted()).isTrue();
        return answer;
    }
}
