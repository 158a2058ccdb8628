package dev.retrofuse.agent.config.read;

import org.jspecify.annotations.Nullable;

/** The one declaration of a key. A {@link SettingGroup} makes it, and a {@link Section} reads its value. */
public final class Setting<T> {
    public final String name;

    /** The default as it would be written in a file; null if there is none. */
    public final @Nullable String defaultText;

    final ValueType<T> type;
    final String description;

    /** Shown when the key is missing. Only a required setting has one. */
    final @Nullable String example;

    Setting(
            String name,
            ValueType<T> type,
            @Nullable String defaultText,
            @Nullable String example,
            String description) {
        this.name = name;
        this.type = type;
        this.defaultText = defaultText;
        this.example = example;
        this.description = description;
    }
}
