package dev.retrofuse;

/**
 * The call did not run: its breaker was open ({@link CircuitOpenException}), it was over {@code max-concurrent} or
 * {@code rate-limit}, no {@code abandon} worker was free, or its caller was interrupted while it waited.
 */
public class CallRejectedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CallRejectedException(String message) {
        super(message);
    }
}
