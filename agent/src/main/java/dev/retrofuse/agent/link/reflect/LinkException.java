package dev.retrofuse.agent.link.reflect;

/** A name in the config does not fit the app. The message says what was expected and what was found. */
public final class LinkException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LinkException(String message) {
        super(message, null, false, false);
    }
}
