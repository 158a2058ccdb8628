package dev.retrofuse.agent.config.error;

/** A line of a config file. */
public final class Location {
    /** Where a value comes from that no file has. */
    public static final Location DEFAULT = new Location("default", 0);

    public final String file;

    /** From 1. */
    public final int line;

    public Location(String file, int line) {
        this.file = file;
        this.line = line;
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
