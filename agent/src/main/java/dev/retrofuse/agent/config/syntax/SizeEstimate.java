package dev.retrofuse.agent.config.syntax;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.error.Spelling;

/**
 * The size of a part of a config, with its aliases expanded. A file within the fixed limits can still grow a
 * hundredfold as it is read, so this also estimates, on the high side, the heap that its model will take.
 */
final class SizeEstimate {
    static final int MAX_CHARACTERS = 8 << 20;
    private static final int MAX_NODES = 500_000;
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private static final int NODE_BYTES = 300;
    /** A mapping becomes a section, and often a breaker with its defaults. So may an empty value. */
    private static final int SECTION_BYTES = 1_100;

    private static final int PRESET_BYTES = 16_000;
    private static final int CHARACTER_BYTES = 8;
    /** Names, paths and parameter lists are split into an object for each piece. */
    private static final int PIECE_BYTES = 80;

    private static final String BETWEEN_PIECES = ".*,/ \t\n";

    static final SizeEstimate NONE = new SizeEstimate(0, 0, 0);
    static final SizeEstimate LIST = new SizeEstimate(1, 0, NODE_BYTES);
    static final SizeEstimate MAPPING = new SizeEstimate(1, 0, NODE_BYTES + SECTION_BYTES);

    private final long nodes;
    private final long characters;
    private final long heapBytes;

    private SizeEstimate(long nodes, long characters, long heapBytes) {
        this.nodes = nodes;
        this.characters = characters;
        this.heapBytes = heapBytes;
    }

    static SizeEstimate ofScalar(Node scalar) {
        String text = scalar.raw();
        long bytes = NODE_BYTES + (scalar.isNull() ? SECTION_BYTES : 0L);
        for (int i = 0; i < text.length(); i++) {
            bytes += BETWEEN_PIECES.indexOf(text.charAt(i)) < 0 ? CHARACTER_BYTES : PIECE_BYTES;
        }
        return new SizeEstimate(1, text.length(), bytes + (Spelling.fold(text).equals("preset") ? PRESET_BYTES : 0));
    }

    SizeEstimate plus(SizeEstimate other) {
        return new SizeEstimate(nodes + other.nodes, characters + other.characters, heapBytes + other.heapBytes);
    }

    SizeEstimate minus(SizeEstimate other) {
        return new SizeEstimate(nodes - other.nodes, characters - other.characters, heapBytes - other.heapBytes);
    }

    void refuseIfTooLarge(Location location) {
        if (nodes > MAX_NODES || characters > MAX_CHARACTERS) {
            throw new InvalidValueException(
                    location, "too large: with aliases expanded, the limit is 500,000 keys and values, and 8 MB");
        }
        if (heapBytes > HEAP / 3 * 2) {
            throw new InvalidValueException(
                    location,
                    "too large: with aliases expanded, it would fill this JVM's heap of " + (HEAP >> 20)
                            + " MB; shorten it, or raise -Xmx");
        }
    }
}
