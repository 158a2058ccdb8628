package dev.retrofuse.benchmarks.outages;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;

/** The other libraries' real code, on the simulation's clock. */
final class Peers {
    private Peers() {}

    static Protection resilience4j(VirtualTime time) {
        return resilience4j(time, CircuitBreakerConfig.custom(), Integer.MAX_VALUE);
    }

    /** The best on seed 1 of bulkheads of 10, 25, 50 and 100, failure rates of 50 and 90%, and waits of 0.5 and 2 s. */
    static Protection tunedResilience4j(VirtualTime time) {
        CircuitBreakerConfig.Builder config = CircuitBreakerConfig.custom()
                .slidingWindowSize(50)
                .minimumNumberOfCalls(20)
                .failureRateThreshold(90)
                .waitDurationInOpenState(Duration.ofMillis(500))
                .permittedNumberOfCallsInHalfOpenState(3)
                .maxWaitDurationInHalfOpenState(Duration.ZERO);
        return resilience4j(time, config, 50);
    }

    static Protection vegas(VirtualTime time) {
        return limiter(time, VegasLimit.newDefault());
    }

    static Protection gradient2(VirtualTime time) {
        return limiter(time, Gradient2Limit.newDefault());
    }

    private static Protection resilience4j(VirtualTime time, CircuitBreakerConfig.Builder config, int maxConcurrent) {
        InstantSource instants = () -> Instant.ofEpochSecond(0, time.nanos());
        CircuitBreaker breaker = CircuitBreaker.of(
                "dependency", config.clock(instants.withZone(ZoneOffset.UTC)).build());
        IOException failure = new IOException("the dependency failed");
        Bulkhead bulkhead = Bulkhead.of(
                "dependency",
                BulkheadConfig.custom().maxConcurrentCalls(maxConcurrent).build());
        return (admitted, refused) -> {
            if (!bulkhead.tryAcquirePermission()) {
                refused.run();
                return;
            }
            if (!breaker.tryAcquirePermission()) {
                bulkhead.releasePermission();
                refused.run();
                return;
            }
            long start = time.nanos();
            admitted.accept(kind -> {
                bulkhead.onComplete();
                switch (kind) {
                    case SUCCESS -> breaker.onSuccess(time.nanos() - start, TimeUnit.NANOSECONDS);
                    case FAILURE -> breaker.onError(time.nanos() - start, TimeUnit.NANOSECONDS, failure);
                    case CANCELLED -> breaker.releasePermission();
                }
            });
        };
    }

    /** As the library advises, a call that timed out is dropped, and any other error is ignored. */
    private static Protection limiter(VirtualTime time, Limit limit) {
        Limiter<Object> limiter =
                SimpleLimiter.newBuilder().limit(limit).nanoClock(time::nanos).build();
        return (admitted, refused) -> {
            double start = time.now();
            limiter.acquire("")
                    .ifPresentOrElse(
                            listener -> admitted.accept(kind -> {
                                if (kind == Reply.Kind.SUCCESS) {
                                    listener.onSuccess();
                                } else if (kind == Reply.Kind.FAILURE && time.now() - start >= 1) {
                                    listener.onDropped();
                                } else {
                                    listener.onIgnore();
                                }
                            }),
                            refused);
        };
    }
}
