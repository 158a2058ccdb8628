package dev.retrofuse.agent.guard.limit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RateLimiterTest {
    private static final long MINUTE = SECONDS.toNanos(60);

    @Test
    void aLoweredLimitRefillsAtItsOwnRateWithNoDebtFromTheOldOne() {
        RateLimiter limiter = new RateLimiter();
        for (int i = 0; i < 1000; i++) {
            assertThat(limiter.reserve(1000, MINUTE, 0, 0)).isZero();
        }

        assertThat(limiter.reserve(10, MINUTE, 0, SECONDS.toNanos(5))).isEqualTo(RateLimiter.REFUSED);
        assertThat(limiter.reserve(10, MINUTE, 0, SECONDS.toNanos(7))).isZero();
        assertThat(limiter.reserve(10, MINUTE, 0, SECONDS.toNanos(7))).isEqualTo(RateLimiter.REFUSED);
    }
}
