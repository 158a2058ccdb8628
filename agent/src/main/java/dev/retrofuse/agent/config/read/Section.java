package dev.retrofuse.agent.config.read;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One mapping of the config, read key by key. A wrong value is noted with its line and key and then treated as unset,
 * so that reading goes on and finds the other errors.
 */
public final class Section {
    public final Location location;
    public final Errors errors;

    /** What was read, with the defaults filled in: {@code check} prints it, and a reload compares it. */
    public final Map<String, Object> effective = new LinkedHashMap<>();

    private final Map<String, Node.Entry> entries = new HashMap<>();
    private final Set<String> wrong = new HashSet<>(0);
    private final Set<String> inheritedKeys = new HashSet<>(0);
    private boolean missingKeyExplained;

    public Section(Node node, Keys keys, Errors errors) {
        this.location = node.location;
        this.errors = errors;
        for (Node.Entry entry : node.entries()) {
            String key = keys.find(entry.key);
            if (key == null) {
                missingKeyExplained = true;
                errors.add(entry.location, errors.isFull() ? "" : keys.explainUnknown(entry.key));
                continue;
            }
            Node.Entry first = entries.putIfAbsent(key, entry);
            if (first != null && !entry.inherited) {
                errors.add(entry.location, "duplicate key \"" + key + "\"; it is also on line " + first.location.line);
            }
        }
    }

    /** Takes the entries that the key's value stands for, except those that are written here. */
    public void inherit(String key, Function<Node, List<Node.Entry>> source) {
        List<Node.Entry> inherited = optional(key, source);
        if (inherited != null) {
            for (Node.Entry entry : inherited) {
                if (entries.putIfAbsent(entry.key, entry) == null) {
                    inheritedKeys.add(entry.key);
                }
            }
        } else if (has(key)) {
            missingKeyExplained = true;
        }
    }

    /** Whether the key's value came through {@link #inherit}. */
    public boolean isInherited(String key) {
        return inheritedKeys.contains(key);
    }

    /** Whether its value has been reported, so that what stands in for it must not be. */
    public boolean isWrong(String key) {
        return wrong.contains(key);
    }

    public boolean has(String key) {
        return entries.containsKey(key);
    }

    public <T> @Nullable T optional(String key, Function<Node, T> parser) {
        Node.Entry entry = entries.get(key);
        if (entry == null) {
            return null;
        }
        T value = parse(key, entry.value, parser);
        if (value != null) {
            effective.putIfAbsent(key, entry.value.plain());
        }
        return value;
    }

    public <T> T orDefault(String key, Function<Node, T> parser, String defaultText) {
        T value = optional(key, parser);
        if (value != null) {
            return value;
        }
        effective.put(key, defaultText);
        return parser.apply(Node.scalar(location, defaultText, false));
    }

    public <T> @Nullable T required(String key, Function<Node, T> parser, String example) {
        demand(key, example);
        return optional(key, parser);
    }

    /** A misspelt key has been reported already, and is most likely the missing one. */
    public void demand(String key, String example) {
        if (!has(key) && !missingKeyExplained) {
            errors.add(location, "missing key \"" + key + "\", as in " + key + ": " + example);
        }
    }

    public <T> List<T> list(String key, Function<Node, T> parser) {
        List<T> values = parseItems(key, parser);
        optional(key, Function.identity());
        return values;
    }

    public <T> @Nullable T section(String key, Keys keys, Function<Section, T> reader) {
        return optional(key, node -> {
            Section child = new Section(node, keys, errors);
            effective.put(key, child.effective);
            return reader.apply(child);
        });
    }

    /** The items of a list, for a caller that records them in {@link #effective} itself. */
    public <T> List<T> parseItems(String key, Function<Node, T> parser) {
        Node.Entry entry = entries.get(key);
        List<T> values = new ArrayList<>();
        for (Node item : entry == null ? Collections.<Node>emptyList() : entry.value.items()) {
            T value = parse(key, item, parser);
            if (value != null) {
                values.add(value);
            }
        }
        return values;
    }

    /** Refuses a key that would be accepted and then do nothing. */
    public void needs(String key, boolean satisfied, String what) {
        if (has(key) && !satisfied) {
            refuse(key, "has no effect without " + what);
        }
    }

    public void refuse(String key, String why) {
        errors.add(locationOf(key), key + ": " + why);
    }

    public Location locationOf(String key) {
        Node.Entry entry = entries.get(key);
        return entry == null ? location : entry.location;
    }

    public <T> @Nullable T parse(String key, Node node, Function<Node, T> parser) {
        try {
            return parser.apply(node);
        } catch (InvalidValueException e) {
            wrong.add(key);
            errors.add(e.locationOr(node.location), key + ": " + e.getMessage());
            return null;
        }
    }
}
