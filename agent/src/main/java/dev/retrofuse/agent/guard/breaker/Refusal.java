package dev.retrofuse.agent.guard.breaker;

/** Why a call was not admitted. */
public enum Refusal {
    OPEN("open"),
    RATE_LIMIT("rate-limit"),
    MAX_CONCURRENT("max-concurrent");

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
