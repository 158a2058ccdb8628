package dev.retrofuse.agent.jmx;

import java.util.List;

/** {@code dev.retrofuse:type=Rule,name=...}. */
public interface RuleMXBean {
    String getStatus();

    String getMode();

    boolean isInjecting();

    List<String> getMethods();

    List<String> getProblems();

    long getRetries();

    long getHedges();

    long getTimeouts();

    /** The calls that a fallback has answered. */
    long getFallbackCalls();

    /** A line for each entry: how often it answered, failed and was skipped. */
    List<String> getFallbacks();
}
