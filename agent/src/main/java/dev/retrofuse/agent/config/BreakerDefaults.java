package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.BreakerSpec.Kind;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes each breaker from what is written for it and from {@code defaults}. */
final class BreakerDefaults {
    /** Patterns under {@code defaults} are read for each breaker, so a small file could ask for millions. */
    private static final int MAX_PATTERNS = 10_000;

    private final List<Node.Entry> defaultKeys = new ArrayList<>();
    private @Nullable Section defaults;
    private int patterns;

    /** @param ofEachFile each overrides those before it */
    BreakerDefaults(List<Section> ofEachFile) {
        for (Section section : ofEachFile) {
            List<Node.Entry> own = keysOf(section);
            // Read as a breaker, so that a mistake is reported once, and also if no breaker takes that value.
            addKeys(new BreakerSpec("", "", Kind.DEFAULTS, withDefaults(section)), own);
            defaultKeys.addAll(0, own);
            defaults = section;
        }
    }

    /** @param keyed whether some rule gives the breaker a key */
    BreakerSpec breaker(String name, String identity, Kind kind, Section section, boolean keyed) {
        boolean takesDefaults = kind != Kind.OF_FALLBACK;
        BreakerSpec breaker = new BreakerSpec(name, identity, kind, takesDefaults ? withDefaults(section) : section);
        List<Node.Entry> keys = keysOf(section);
        if (takesDefaults && keyed && section.errors.count() == 0) {
            keys.addAll(defaultKeys);
        }
        addKeys(breaker, keys);
        return breaker;
    }

    private Section withDefaults(Section section) {
        return defaults == null ? section : BreakerKeys.inherit(section, defaults);
    }

    private void addKeys(BreakerSpec breaker, List<Node.Entry> keys) {
        patterns += keys.size();
        if (patterns <= MAX_PATTERNS) {
            breaker.addKeys(keys);
        } else if (!keys.isEmpty()) {
            breaker.section.errors.add(
                    keys.get(0).location,
                    "keys: over the limit of 10,000 patterns, counted for each breaker that has them");
        }
    }

    private static List<Node.Entry> keysOf(Section section) {
        Node keys = section.node(BreakerKeys.KEYS);
        List<Node.Entry> entries = keys == null ? null : section.parse(BreakerKeys.KEYS.name, keys, Node::entries);
        return entries == null ? new ArrayList<>() : new ArrayList<>(entries);
    }
}
