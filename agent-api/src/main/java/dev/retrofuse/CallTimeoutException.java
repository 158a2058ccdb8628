package dev.retrofuse;

/**
 * The call passed its rule's {@code timeout}. Unlike a rejected call it did start, and may have had its effect. The
 * cause, if there is one, is what the method threw when it was interrupted.
 */
public final class CallTimeoutException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CallTimeoutException(String message) {
        super(message);
    }
}
