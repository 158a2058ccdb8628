package dev.retrofuse.agent.config.read;

import static java.util.Objects.requireNonNull;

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
import java.util.function.Predicate;
import java.util.function.Supplier;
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

    private final SettingGroup group;
    private final SettingGroup root;
    private final Map<String, Node.Entry> entries = new HashMap<>();
    private final Set<String> wrong = new HashSet<>(0);
    private final Set<String> inheritedKeys = new HashSet<>(0);

    /** For the effective values that were read as sections of their own. */
    private final Map<String, Supplier<Node>> descriptions = new HashMap<>(0);

    private boolean missingKeyExplained;

    /** The top level of a file. */
    public Section(Node node, SettingGroup root, Errors errors) {
        this(node, root, root, errors);
    }

    private Section(Node node, SettingGroup group, SettingGroup root, Errors errors) {
        this.location = node.location;
        this.group = group;
        this.root = root;
        this.errors = errors;
        for (Node.Entry entry : node.entries()) {
            Setting<?> setting = group.find(entry.key);
            if (setting == null) {
                missingKeyExplained = true;
                errors.add(entry.location, errors.isFull() ? "" : explainUnknown(entry.key, group));
                continue;
            }
            Node.Entry first = entries.putIfAbsent(setting.name, entry);
            if (first != null && !entry.inherited) {
                errors.add(
                        entry.location,
                        "duplicate key \"" + setting.name + "\"; it is also on line " + first.location.line);
            }
        }
    }

    /** A mapping somewhere inside this one. */
    public Section child(Node node, SettingGroup group) {
        return new Section(node, group, root, errors);
    }

    public String explainUnknown(String key, SettingGroup group) {
        return UnknownKeys.explain(key, group, root);
    }

    /** Adds the entries that the setting's value names, such as a preset's. A key that is written here wins. */
    public void inherit(Setting<List<Node.Entry>> setting) {
        List<Node.Entry> inherited = find(setting);
        if (inherited != null) {
            for (Node.Entry entry : inherited) {
                if (entries.putIfAbsent(entry.key, entry) == null) {
                    inheritedKeys.add(entry.key);
                }
            }
        } else if (has(setting)) {
            missingKeyExplained = true;
        }
    }

    /** Takes those of the wanted settings that are not written here from a section that this one overrides. */
    public void inherit(Section other, Predicate<Setting<?>> wanted) {
        missingKeyExplained |= other.missingKeyExplained;
        other.entries.forEach((name, entry) -> {
            Setting<?> setting = group.find(name);
            if (setting != null
                    && !other.isWrong(setting)
                    && wanted.test(setting)
                    && entries.putIfAbsent(name, entry) == null) {
                inheritedKeys.add(name);
            }
        });
    }

    /** Whether it has the setting, and not through {@code inherit}. */
    public boolean hasOwn(Setting<?> setting) {
        return has(setting) && !isInherited(setting);
    }

    /** The value as it is written, with no check. */
    public @Nullable Node node(Setting<?> setting) {
        Node.Entry entry = entries.get(setting.name);
        return entry == null ? null : entry.value;
    }

    /** Whether the value came through {@code inherit}. */
    public boolean isInherited(Setting<?> setting) {
        return inheritedKeys.contains(setting.name);
    }

    /** Whether its value has been reported as wrong. The default then stands in, and must not cause a second error. */
    public boolean isWrong(Setting<?> setting) {
        return wrong.contains(setting.name);
    }

    public boolean has(Setting<?> setting) {
        return entries.containsKey(setting.name);
    }

    /** Whether its value is this word, in any case. */
    public boolean says(Setting<?> setting, String word) {
        Node.Entry entry = entries.get(setting.name);
        return entry != null && entry.value.isWord(word);
    }

    /** The written value, or else the declared default. */
    public <T> T get(Setting<T> setting) {
        return getOrDefault(setting, requireNonNull(setting.defaultText, setting.name));
    }

    /** For a default that depends on other settings. */
    public <T> T getOrDefault(Setting<T> setting, String defaultText) {
        T value = find(setting);
        if (value != null) {
            return value;
        }
        effective.put(setting.name, defaultText);
        return setting.type.parser.apply(Node.scalar(location, defaultText, false));
    }

    /** The written value; null if there is none or it is wrong. */
    public <T> @Nullable T find(Setting<T> setting) {
        return read(setting, setting.type.parser);
    }

    public <T> List<T> list(Setting<T> setting) {
        return list(setting, setting.type.parser);
    }

    /** For items that the declared type cannot parse alone. */
    public <R> List<R> list(Setting<?> setting, Function<Node, R> parser) {
        List<R> values = parseItems(setting, parser);
        Node written = read(setting, Function.identity());
        if (written != null && written.isNull()) {
            effective.put(setting.name, Collections.emptyList());
        }
        return values;
    }

    public <R> @Nullable R nested(Setting<Node> setting, Function<Section, R> reader) {
        return read(setting, node -> {
            Section child = child(node, requireNonNull(setting.type.group, setting.name));
            record(setting, child.effective, child::describe);
            return reader.apply(child);
        });
    }

    /** Like {@link #find}, for a value that the declared type cannot parse alone. */
    public <R> @Nullable R read(Setting<?> setting, Function<Node, R> parser) {
        Node.Entry entry = entries.get(setting.name);
        if (entry == null) {
            if (setting.example != null) {
                require(setting, setting.example);
            }
            return null;
        }
        R value = parse(setting.name, entry.value, parser);
        if (value != null) {
            // A whole number may have been written as 1e+06.
            effective.putIfAbsent(setting.name, value instanceof Integer ? value.toString() : entry.value.plain());
        }
        return value;
    }

    /** The items of a list, for a caller that records them in {@link #effective} itself. */
    public <R> List<R> parseItems(Setting<?> setting, Function<Node, R> parser) {
        Node list = node(setting);
        List<R> values = new ArrayList<>();
        if (list == null || list.isNull()) {
            if (list != null && setting.type.refusalOfNull != null) {
                wrong.add(setting.name);
                refuse(setting, setting.type.refusalOfNull);
            }
            return values;
        }
        for (Node item : list.items()) {
            R value = parse(setting.name, item, parser);
            if (value != null) {
                values.add(value);
            }
        }
        return values;
    }

    /** Sets the effective value of a setting that was read as one or more sections. */
    public void record(Setting<?> setting, Object value, Supplier<Node> description) {
        effective.put(setting.name, value);
        descriptions.put(setting.name, description);
    }

    /** The effective settings, each with the place that it comes from. */
    public Node describe() {
        List<Node.Entry> described = new ArrayList<>();
        effective.forEach((name, value) -> described.add(new Node.Entry(name, describe(name, value))));
        return Node.mapping(location, described);
    }

    private Node describe(String name, Object value) {
        Supplier<Node> description = descriptions.get(name);
        if (description != null) {
            return description.get();
        }
        Node.Entry written = entries.get(name);
        if (written == null || !written.value.plain().equals(value)) {
            return Node.of(written == null ? Location.DEFAULT : written.location, value);
        }
        Node bare = Node.of(written.value.location, value);
        // A key's type decides how one value is read, so quotes matter only for an open type, or around null.
        boolean quotesMatter = !bare.isScalar()
                || bare.isNull()
                || requireNonNull(group.find(name)).type.name.equals("any");
        return quotesMatter ? written.value : bare;
    }

    /** Reports a missing key, unless an unknown key has been reported, which is most likely this one misspelt. */
    public void require(Setting<?> setting, String example) {
        if (!has(setting) && !missingKeyExplained) {
            errors.add(location, "missing key \"" + setting.name + "\", as in " + setting.name + ": " + example);
        }
    }

    /** Refuses a key that would be accepted and then do nothing. An inherited one may be meant for other sections. */
    public void needs(Setting<?> setting, boolean satisfied, String what) {
        if (hasOwn(setting) && !satisfied) {
            refuse(setting, "has no effect without " + what);
        }
    }

    public void refuse(Setting<?> setting, String why) {
        errors.add(locationOf(setting), setting.name + ": " + why);
    }

    public Location locationOf(Setting<?> setting) {
        Node.Entry entry = entries.get(setting.name);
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
