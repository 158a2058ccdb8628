package dev.retrofuse.agent.weave;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A protocol buffer as Kotlin's metadata holds it, one byte to a character. It has only numbers and nested messages. */
final class ProtoMessage {
    private static final int VARINT = 0;
    private static final int LENGTH_DELIMITED = 2;

    private final String bytes;
    private int at;

    ProtoMessage(String bytes) {
        this.bytes = bytes;
    }

    /** What follows a first message that is written after its length. */
    ProtoMessage afterDelimited() {
        at = 0;
        int length = varint();
        return new ProtoMessage(bytes.substring(at + length));
    }

    int number(int field, int otherwise) {
        at = 0;
        return seek(field) ? varint() : otherwise;
    }

    @Nullable
    ProtoMessage message(int field) {
        List<ProtoMessage> all = messages(field);
        return all.isEmpty() ? null : all.get(0);
    }

    List<ProtoMessage> messages(int field) {
        List<ProtoMessage> found = new ArrayList<>();
        at = 0;
        while (seek(field)) {
            int length = varint();
            found.add(new ProtoMessage(bytes.substring(at, at + length)));
            at += length;
        }
        return found;
    }

    /** Moves to the field's next value, if it has one. */
    private boolean seek(int field) {
        while (at < bytes.length()) {
            int tag = varint();
            if (tag >>> 3 == field) {
                return true;
            }
            int value = varint();
            if ((tag & 7) == LENGTH_DELIMITED && value >= 0) {
                at += value;
            } else if ((tag & 7) != VARINT) {
                throw new IllegalArgumentException("unexpected tag " + tag);
            }
        }
        return false;
    }

    private int varint() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            int next = bytes.charAt(at++);
            value |= (long) (next & 0x7F) << shift;
            if ((next & 0x80) == 0) {
                return (int) value;
            }
        }
    }
}
