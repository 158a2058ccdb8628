package dev.retrofuse.agent.link.reflect;

/** Something in the config does not fit the app's classes. The message says what was expected and what was found. */
public final class LinkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LinkException(String message) {
        super(message, null, false, false);
    }
}
