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

    /** For a message that is reported at the other place: {@code line 3}, or {@code line 3 of base.yaml}. */
    public String seenFrom(Location other) {
        return "line " + line + (file.equals(other.file) ? "" : " of " + file);
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
