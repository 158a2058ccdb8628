package dev.retrofuse.agent.weave;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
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

    /** For a name as it lies in a class file. It may be a wanted one with a compiler's suffix. */
    boolean mightMatch(byte[] bytes, int start, int length) {
        long lengths = lengthsByFirstByte[bytes[start] & 0xFF];
        if (!wildcards.isEmpty() || (lengths & (1L << (length & 63))) != 0) {
            return true;
        }
        for (; lengths != 0; lengths &= lengths - 1) {
            int stem = Long.numberOfTrailingZeros(lengths);
            if (stem < length && MethodPattern.startsSuffix(bytes[start + stem])) {
                return true;
            }
        }
        return false;
    }

    boolean matches(Outline.Method method) {
        return matches(method.name) || (!method.sourceName.equals(method.name) && matches(method.sourceName));
    }

    boolean matches(String name) {
        String stem = MethodPattern.stem(name);
        return matchesAsItIs(name) || (stem.length() < name.length() && matchesAsItIs(stem));
    }

    private boolean matchesAsItIs(String name) {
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
        String stem = MethodPattern.stem(name);
        if (stem.length() < name.length()) {
            found.addAll(exact.getOrDefault(stem, Collections.emptyList()));
        }
        for (Selector selector : wildcards) {
            if (selector.pattern.name.matches(name) || selector.pattern.name.matches(stem)) {
                found.add(selector);
            }
        }
        return found;
    }
}
