package dev.retrofuse.agent.status;

import dev.retrofuse.CircuitState;
import dev.retrofuse.internal.Reading;
import dev.retrofuse.internal.Refusal;
import dev.retrofuse.internal.Transition;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A breaker with its state and totals read once, so that what one report says of it agrees. */
public final class BreakerSample {
    final BreakerView breaker;
    final Reading reading;

    public BreakerSample(BreakerView breaker) {
        this.breaker = breaker;
        this.reading = breaker.read();
    }

    /** When it stopped being closed; null while it is closed. */
    public @Nullable Instant downSince() {
        Transition start = startOfOutage();
        return start == null ? null : start.time;
    }

    /** Why it did. */
    public @Nullable String firstCause() {
        Transition start = startOfOutage();
        return start == null ? null : start.cause();
    }

    /** What is wrong although it is closed; null if nothing is, or it is not closed. */
    public @Nullable String trouble() {
        return isClosed() ? new RecentCalls(breaker, reading).trouble() : null;
    }

    /**
     * Whether it is not closed only because no call has come to try it. A fallback's breaker gets none once the calls that
     * it stands in for succeed again. Any other is idle when the whole of its traffic has had none.
     */
    public boolean isIdle() {
        AutoReport auto = isClosed() ? null : breaker.auto();
        if (isClosed() || breaker.isForced() || breaker.probeAge() != null || (auto != null && auto.running > 0)) {
            return false;
        }
        List<BreakerView> primaries = breaker.primaries();
        return breaker.history().traffic.isQuiet(reading, Traffic.INTERVALS)
                || (!primaries.isEmpty() && primaries.stream().allMatch(this::isNotNeededBy));
    }

    public @Nullable Long probeRunningMillis() {
        Duration age = breaker.probeAge();
        return age == null ? null : age.toMillis();
    }

    /** The calls that really were refused, by each reason that applies to this breaker or has done so. */
    public Map<String, Long> rejections() {
        Map<String, Long> byReason = new LinkedHashMap<>();
        for (Refusal reason : Refusal.values()) {
            long calls = reading.rejectedFor(reason);
            if (calls > 0
                    || reason == Refusal.OPEN
                    || breaker.describeSettings().containsKey(reason.toString())) {
                byReason.put(reason.toString(), calls);
            }
        }
        return byReason;
    }

    private boolean isClosed() {
        return reading.state == CircuitState.CLOSED;
    }

    private @Nullable Transition startOfOutage() {
        return isClosed() ? null : breaker.history().transitions().leftClosed;
    }

    private boolean isNotNeededBy(BreakerView primary) {
        if (primary.peek().state != CircuitState.CLOSED) {
            return false;
        }
        Transition recovery = primary.history().transitions().closed;
        Transition verdict = breaker.history().transitions().latestVerdict();
        boolean unusedSince = recovery != null
                && breaker.history().lastRefusedAt <= recovery.time.toEpochMilli()
                && (verdict == null || !verdict.time.isAfter(recovery.time));
        return unusedSince || breaker.history().traffic.isQuiet(reading, 1);
    }
}
