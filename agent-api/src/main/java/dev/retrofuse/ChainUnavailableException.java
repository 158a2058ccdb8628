package dev.retrofuse;

/** A {@link FallbackChain} ran nothing: it has no entries, or every entry's breaker is open. */
public final class ChainUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ChainUnavailableException(String message) {
        super(message);
    }
}
