package dev.retrofuse.internal;

/** Why a call was not admitted. */
public enum Refusal {
    /** The breaker's state: open, or half-open with no room for this call. */
    OPEN("open"),
    RATE_LIMIT("rate-limit"),
    MAX_CONCURRENT("max-concurrent"),
    /** Every thread that {@code timeout-mode: abandon} may use was busy. */
    ABANDON_WORKERS("abandon-workers");

    private final String word;

    Refusal(String word) {
        this.word = word;
    }

    /** For a limit, its key in the config. */
    @Override
    public String toString() {
        return word;
    }
}
