package dev.retrofuse.agent.link.value;

/** What is written cannot be made into a whole object of the wanted type, exactly. The message says why. */
public final class InvalidValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InvalidValueException(String message) {
        super(message, null, false, false);
    }
}
