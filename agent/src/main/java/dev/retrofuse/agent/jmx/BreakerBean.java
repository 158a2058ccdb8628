package dev.retrofuse.agent.jmx;

import dev.retrofuse.agent.status.AutoReport;
import dev.retrofuse.agent.status.BreakerSample;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.internal.Failure;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One breaker's MBean. */
final class BreakerBean implements CircuitBreakerMXBean {
    private final BreakerView breaker;

    BreakerBean(BreakerView breaker) {
        this.breaker = breaker;
    }

    @Override
    public String getState() {
        return breaker.read().state.name();
    }

    @Override
    public boolean isForced() {
        return breaker.isForced();
    }

    @Override
    public boolean isOpenedByFleet() {
        return breaker.isOpenedByFleet();
    }

    @Override
    public int getConsecutiveFailures() {
        return breaker.read().consecutiveFailures;
    }

    @Override
    public long getSuccessfulCalls() {
        return breaker.read().successful;
    }

    @Override
    public long getFailedCalls() {
        return breaker.read().failed;
    }

    @Override
    public long getIgnoredCalls() {
        return breaker.read().ignored;
    }

    @Override
    public long getRejectedCalls() {
        return breaker.read().rejected;
    }

    @Override
    public Map<String, Long> getRejections() {
        return new BreakerSample(breaker).rejections();
    }

    @Override
    public long getWouldRejectCalls() {
        return breaker.read().wouldReject();
    }

    @Override
    public boolean isObserved() {
        return breaker.isObserved();
    }

    @Override
    public boolean isIdle() {
        return new BreakerSample(breaker).isIdle();
    }

    @Override
    public @Nullable String getDownSince() {
        return Objects.toString(new BreakerSample(breaker).downSince(), null);
    }

    @Override
    public @Nullable String getFirstCause() {
        return new BreakerSample(breaker).firstCause();
    }

    @Override
    public @Nullable String getTrouble() {
        return new BreakerSample(breaker).trouble();
    }

    @Override
    public @Nullable Long getProbeRunningMillis() {
        return new BreakerSample(breaker).probeRunningMillis();
    }

    @Override
    public @Nullable String getLastFailure() {
        Failure last = breaker.lastFailure();
        return last == null ? null : last.description;
    }

    @Override
    public List<String> getRecentTransitions() {
        return breaker.history().transitions().recent.stream()
                .map(each -> each.transition.time + " " + each.transition + (each.observed ? ", only observed" : ""))
                .collect(Collectors.toList());
    }

    @Override
    public boolean isAuto() {
        return breaker.settings().auto;
    }

    @Override
    public @Nullable String getExplanation() {
        return ofAuto(auto -> auto.explanation);
    }

    @Override
    public @Nullable Double getUsualLatencyMillis() {
        return ofAuto(AutoReport::usualLatencyMillis);
    }

    @Override
    public @Nullable Double getUsualRate() {
        return ofAuto(auto -> auto.usualRate);
    }

    @Override
    public @Nullable Integer getRunningCalls() {
        return ofAuto(auto -> auto.running);
    }

    @Override
    public @Nullable Integer getOverdueCalls() {
        return ofAuto(auto -> auto.overdue);
    }

    @Override
    public @Nullable Integer getAutoLimit() {
        return ofAuto(auto -> auto.limit);
    }

    @Override
    public @Nullable Integer getThreshold() {
        return count("threshold");
    }

    @Override
    public @Nullable String getResetTimeout() {
        return text("reset-timeout");
    }

    @Override
    public @Nullable String getMaxResetTimeout() {
        return text("max-reset-timeout");
    }

    @Override
    public int getSuccessThreshold() {
        return breaker.settings().successThreshold;
    }

    @Override
    public @Nullable String getProbeTimeout() {
        return text("probe-timeout");
    }

    @Override
    public @Nullable Double getFailureRate() {
        double percent = breaker.settings().failureRate;
        return percent == 0 ? null : percent;
    }

    @Override
    public @Nullable String getWindow() {
        return text("window");
    }

    @Override
    public @Nullable Integer getMinimumCalls() {
        return text("minimum-calls") == null ? null : breaker.settings().minimumCalls;
    }

    @Override
    public @Nullable String getSlowCall() {
        return text("slow-call");
    }

    @Override
    public @Nullable Integer getMaxKeys() {
        return count("max-keys");
    }

    @Override
    public @Nullable Integer getMaxConcurrent() {
        return count("max-concurrent");
    }

    @Override
    public @Nullable String getRateLimit() {
        return text("rate-limit");
    }

    @Override
    public @Nullable String getMaxWait() {
        return text("max-wait");
    }

    @Override
    public void forceOpen() {
        breaker.forceOpen();
    }

    @Override
    public void forceClosed() {
        breaker.forceClosed();
    }

    @Override
    public void reset() {
        breaker.reset();
    }

    private <T> @Nullable T ofAuto(Function<AutoReport, @Nullable T> part) {
        AutoReport auto = breaker.auto();
        return auto == null ? null : part.apply(auto);
    }

    private @Nullable String text(String key) {
        return Objects.toString(breaker.describeSettings().get(key), null);
    }

    private @Nullable Integer count(String key) {
        String text = text(key);
        return text == null ? null : Integer.valueOf(text.trim());
    }
}
