package dev.retrofuse.agent.config.error;

import org.jspecify.annotations.Nullable;

/** One thing wrong in a config. The code that catches it adds the key, and the location if this has none. */
public final class InvalidValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable Location location;

    public InvalidValueException(String message) {
        this(null, message);
    }

    public InvalidValueException(@Nullable Location location, String message) {
        super(message, null, false, false);
        this.location = location;
    }

    public Location locationOr(Location otherwise) {
        return location == null ? otherwise : location;
    }
}
