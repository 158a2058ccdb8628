package dev.retrofuse.agent.config.error;

/** A line of a config file. */
public final class Location {
    public final String file;

    /** From 1. */
    public final int line;

    public Location(String file, int line) {
        this.file = file;
        this.line = line;
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
