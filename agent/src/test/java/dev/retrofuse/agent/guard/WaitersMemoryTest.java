package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.cache.Idempotency;
import dev.retrofuse.agent.guard.cache.ResultCache;
import dev.retrofuse.testing.Heap;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A call that has given up waiting leaves nothing behind, however long the one that it waited for goes on. */
class WaitersMemoryTest extends GuardFixture {
    @Test
    void forASlot() {
        tuning.maxConcurrent = 1;
        tuning.maxWaitNanos = RESET_TIMEOUT.toNanos();

        assertWaiterIsFreed(async(plan -> {}));
    }

    @Test
    void forAnIdempotencyKey() {
        ResultCache cache = new ResultCache(rig.scheduler).boundedBy(SECOND, 10);

        assertWaiterIsFreed(async(plan -> plan.add(new Idempotency(Woven.cacheKey(), cache, null))));
    }

    private static void assertWaiterIsFreed(Woven method) {
        CompletableFuture<Object> hanging = pending();
        Woven.Answer first = method.start(hanging);

        Heap.awaitCollection(waitAndGiveUp(method));

        hanging.complete("ok");
        assertThat(first.now()).isEqualTo("ok");
        assertThat(method.runs).isOne();
    }

    /** Returns what only that call's arguments refer to. */
    private static WeakReference<?> waitAndGiveUp(Woven method) {
        CompletableFuture<Object> unused = done();
        Woven.Answer waiter = method.start(unused);
        assertThat(waiter.now()).isEqualTo(PENDING);
        waiter.cancel();
        return new WeakReference<>(unused);
    }
}
