package dev.retrofuse.agent.link;

/** A name in the config does not fit the app. The message says what was expected and what was found. */
final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unfit(String message) {
        super(message, null, false, false);
    }
}
