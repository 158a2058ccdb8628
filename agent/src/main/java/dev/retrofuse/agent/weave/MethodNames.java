package dev.retrofuse.agent.weave;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.NamePattern;
import dev.retrofuse.agent.config.Selector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The method names that some rule might match. */
final class MethodNames {
    /** For each first byte, a bit for each length: it turns nearly every name away before a string is made of it. */
    private final long[] lengthsByFirstByte = new long[256];

    private final Map<String, List<Selector>> exact = new HashMap<>();
    private final List<Selector> wildcards = new ArrayList<>();

    void add(Selector selector) {
        NamePattern name = selector.pattern.name;
        if (!name.isExact()) {
            wildcards.add(selector);
            return;
        }
        byte[] encoded = name.text.getBytes(UTF_8);
        lengthsByFirstByte[encoded[0] & 0xFF] |= 1L << (encoded.length & 63);
        exact.putIfAbsent(name.text, new ArrayList<>());
        requireNonNull(exact.get(name.text)).add(selector);
    }

    boolean isEmpty() {
        return exact.isEmpty() && wildcards.isEmpty();
    }

    boolean mightMatch(int length, byte first) {
        return !wildcards.isEmpty() || (lengthsByFirstByte[first & 0xFF] & (1L << (length & 63))) != 0;
    }

    boolean matches(String name) {
        if (exact.containsKey(name)) {
            return true;
        }
        for (Selector selector : wildcards) {
            if (selector.pattern.name.matches(name)) {
                return true;
            }
        }
        return false;
    }

    List<Selector> selectorsFor(String name) {
        List<Selector> found = new ArrayList<>(exact.getOrDefault(name, Collections.emptyList()));
        for (Selector selector : wildcards) {
            if (selector.pattern.name.matches(name)) {
                found.add(selector);
            }
        }
        return found;
    }
}
