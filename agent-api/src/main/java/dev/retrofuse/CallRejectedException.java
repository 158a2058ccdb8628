package dev.retrofuse;

/**
 * The call did not run: its breaker was open ({@link CircuitOpenException}), or it was over {@code max-concurrent} or
 * {@code rate-limit}. The dependency never saw it, so it is always safe to make the call again later.
 */
public class CallRejectedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CallRejectedException(String message) {
        super(message);
    }
}
