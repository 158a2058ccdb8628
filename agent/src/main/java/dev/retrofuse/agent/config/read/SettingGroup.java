package dev.retrofuse.agent.config.read;

import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings that one kind of mapping may have, such as a breaker. The allowed keys, the hints for an unknown key and
 * the JSON schema all come from here. A spec class fills its group in its static initializer.
 */
public final class SettingGroup {
    final String name;
    final String place;
    final String description;

    /** By {@linkplain Spelling#fold folded} name, in the order of declaration. */
    final Map<String, Setting<?>> settings = new LinkedHashMap<>();

    /** @param place for error messages, such as "in a breaker" */
    public SettingGroup(String name, String place, String description) {
        this.name = name;
        this.place = place;
        this.description = description;
    }

    public <T> Setting<T> optional(String key, ValueType<T> type, String description) {
        return add(new Setting<>(key, type, null, null, description));
    }

    public <T> Setting<T> withDefault(String key, ValueType<T> type, String defaultText, String description) {
        return add(new Setting<>(key, type, defaultText, null, description));
    }

    public <T> Setting<T> required(String key, ValueType<T> type, String example, String description) {
        return add(new Setting<>(key, type, null, example, description));
    }

    /** The type of a setting whose value is a mapping of these settings, to be read with {@link Section#nested}. */
    public ValueType<Node> asType() {
        return within(name);
    }

    /**
     * The type of a value that wraps such mappings, as {@code breakers} does. The schema defines it under this name.
     */
    public ValueType<Node> within(String typeName) {
        return new ValueType<>(typeName, Function.identity(), Collections.emptyList(), this);
    }

    /** A group with the settings that this one has by now, less one. */
    public SettingGroup without(Setting<?> left, String name, String description) {
        SettingGroup copy = new SettingGroup(name, place, description);
        settings.values().stream().filter(setting -> setting != left).forEach(copy::add);
        return copy;
    }

    /** Null if there is no such setting, in any spelling. */
    public @Nullable Setting<?> find(String written) {
        return settings.get(Spelling.fold(written));
    }

    /** Adds this group and all those below it. */
    Set<SettingGroup> collectInto(Set<SettingGroup> groups) {
        groups.add(this);
        for (Setting<?> setting : settings.values()) {
            if (setting.type.group != null) {
                setting.type.group.collectInto(groups);
            }
        }
        return groups;
    }

    private <T> Setting<T> add(Setting<T> setting) {
        if (settings.putIfAbsent(Spelling.fold(setting.name), setting) != null) {
            throw new IllegalStateException(setting.name + " is declared twice " + place);
        }
        return setting;
    }
}
