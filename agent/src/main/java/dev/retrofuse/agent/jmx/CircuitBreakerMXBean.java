package dev.retrofuse.agent.jmx;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code dev.retrofuse:type=CircuitBreaker,name=...}. A setting that is off reads as null. */
public interface CircuitBreakerMXBean {
    String getState();

    boolean isForced();

    boolean isOpenedByFleet();

    int getConsecutiveFailures();

    long getSuccessfulCalls();

    long getFailedCalls();

    long getIgnoredCalls();

    /** With {@link #getWouldRejectCalls}. */
    long getRejectedCalls();

    /** The calls that really were refused, by the reason. */
    Map<String, Long> getRejections();

    long getWouldRejectCalls();

    boolean isObserved();

    boolean isIdle();

    /** In ISO 8601. */
    @Nullable
    String getDownSince();

    @Nullable
    String getFirstCause();

    @Nullable
    String getTrouble();

    @Nullable
    Long getProbeRunningMillis();

    @Nullable
    String getLastFailure();

    List<String> getRecentTransitions();

    /** If not, the next six are null. */
    boolean isAuto();

    @Nullable
    String getExplanation();

    @Nullable
    Double getUsualLatencyMillis();

    @Nullable
    Double getUsualRate();

    @Nullable
    Integer getRunningCalls();

    @Nullable
    Integer getOverdueCalls();

    @Nullable
    Integer getAutoLimit();

    @Nullable
    Integer getThreshold();

    @Nullable
    String getResetTimeout();

    @Nullable
    String getMaxResetTimeout();

    int getSuccessThreshold();

    @Nullable
    String getProbeTimeout();

    @Nullable
    Double getFailureRate();

    @Nullable
    String getWindow();

    @Nullable
    Integer getMinimumCalls();

    @Nullable
    String getSlowCall();

    @Nullable
    Integer getMaxKeys();

    @Nullable
    Integer getMaxConcurrent();

    @Nullable
    String getRateLimit();

    @Nullable
    String getMaxWait();

    void forceOpen();

    void forceClosed();

    void reset();
}
