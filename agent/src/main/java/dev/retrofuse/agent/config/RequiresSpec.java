package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.read.ValueType;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The settings under {@code requires}: what a rule needs of its library, and without which it stays off. */
public final class RequiresSpec {
    static final SettingGroup SETTINGS =
            new SettingGroup("requires", "under requires", "What a rule needs of its library.");

    private static final Setting<String> LIBRARY = SETTINGS.optional(
            "library",
            TEXT.map(NamePattern::className),
            "A class that every version of the library has, and loads when it is used.");
    private static final Setting<String> VERSIONS = SETTINGS.withDefault(
            "versions", TEXT, "another version", "The versions that fit, in words, for the problem that is reported.");
    private static final Setting<Node> NEEDS = SETTINGS.optional(
            "needs",
            ValueType.of("needs", Function.identity()),
            "For each key of the rule, what it relies on: Type, Type#method or Type#new(int), or a list.");

    /** A class that every version of the library has, and loads when it is used. */
    public final String library;

    /** The versions that fit, in words for the operator. */
    public final String versions;

    public final List<Need> needs = new ArrayList<>();

    private final Map<String, Object> effective;

    /** @param replaced whether one of the rule's keys has another value than these needs were written for */
    RequiresSpec(Section section, Predicate<Setting<?>> replaced) {
        effective = section.effective;
        if (section.has(NEEDS)) {
            section.require(LIBRARY, "feign.Client");
        }
        String anchor = section.find(LIBRARY);
        library = anchor == null ? "" : anchor;
        versions = section.get(VERSIONS);
        section.read(NEEDS, byKey -> {
            Map<String, Object> inForce = new LinkedHashMap<>();
            for (Node.Entry entry : byKey.entries()) {
                Setting<?> key = RuleSpec.SETTINGS.find(entry.key);
                if (key == null) {
                    throw new InvalidValueException(
                            entry.location, section.explainUnknown(entry.key, RuleSpec.SETTINGS));
                }
                if (!replaced.test(key)) {
                    for (Node item : entry.value.items()) {
                        needs.add(new Need(key.name, item.text()));
                    }
                    inForce.put(key.name, entry.value.plain());
                }
            }
            effective.put(NEEDS.name, inForce);
            return inForce;
        });
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RequiresSpec && effective.equals(((RequiresSpec) other).effective);
    }

    @Override
    public int hashCode() {
        return effective.hashCode();
    }

    /** A class, or a method or constructor that the class itself declares. */
    public static final class Need {
        /** The rule's key that relies on it. */
        public final String key;

        public final String className;
        public final @Nullable MethodPattern member;

        private Need(String key, String text) {
            this.key = key;
            this.member = text.contains("#") ? MethodPattern.parseMember(text) : null;
            this.className = NamePattern.className(member == null ? text : member.type.text);
        }

        @Override
        public String toString() {
            return member == null ? className : member.text;
        }
    }
}
