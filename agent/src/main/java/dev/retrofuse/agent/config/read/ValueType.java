package dev.retrofuse.agent.config.read;

import dev.retrofuse.agent.config.syntax.Node;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a setting's value is parsed, and the name of the definition that describes it in the JSON schema. */
public final class ValueType<T> {
    final String name;
    final Function<Node, T> parser;

    /** The fixed words that it may be, if it is such a type. */
    final List<String> words;

    /** The settings inside it, if it has any. */
    final @Nullable SettingGroup group;

    final boolean repeats;

    /** For a list, why it may not be null. Otherwise null stands for an empty one. */
    final @Nullable String refusalOfNull;

    ValueType(String name, Function<Node, T> parser, List<String> words, @Nullable SettingGroup group) {
        this(name, parser, words, group, false, null);
    }

    private ValueType(
            String name,
            Function<Node, T> parser,
            List<String> words,
            @Nullable SettingGroup group,
            boolean repeats,
            @Nullable String refusalOfNull) {
        this.refusalOfNull = refusalOfNull;
        this.name = name;
        this.parser = parser;
        this.words = words;
        this.group = group;
        this.repeats = repeats;
    }

    public static <T> ValueType<T> of(String name, Function<Node, T> parser) {
        return oneOf(name, Collections.emptyList(), parser);
    }

    public static <T> ValueType<T> oneOf(String name, List<String> words, Function<Node, T> parser) {
        return new ValueType<>(name, parser, words, null);
    }

    /** Checks or converts the parsed value further. The schema stays the same. */
    public <R> ValueType<R> map(Function<T, R> then) {
        return new ValueType<>(name, parser.andThen(then), words, group, repeats, refusalOfNull);
    }

    /** One such value or a list of them, to be read with {@link Section#list}. */
    public ValueType<T> orList() {
        return new ValueType<>(name, parser, words, group, true, null);
    }

    /** The same, where a key with nothing under it is more likely a slip than an empty list. */
    public ValueType<T> orListButNotNull(String refusal) {
        return new ValueType<>(name, parser, words, group, true, refusal);
    }
}
