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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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
            "For each key of the rule, what it relies on: Type, Type#method or Type#new(int), or a list. Of"
                    + " those joined by \"or\", any one will do.");
    private static final Setting<Node> ONLY_WITH = SETTINGS.optional(
            "only-with",
            ValueType.of("needs", Function.identity()),
            "For each type that is to be protected in some versions alone, what those versions have.");

    /** A class that every version of the library has, and loads when it is used. */
    public final String library;

    /** The versions that fit, in words for the operator. */
    public final String versions;

    public final List<Need> needs = new ArrayList<>();

    /** By the name of a type in the rule's methods. */
    private final Map<String, Need> onlyWith = new HashMap<>();

    private final Map<String, Object> effective;

    /** @param replaced whether one of the rule's keys has another value than these needs were written for */
    RequiresSpec(Section section, Predicate<Setting<?>> replaced) {
        effective = section.effective;
        if (section.has(NEEDS) || section.has(ONLY_WITH)) {
            section.require(LIBRARY, "feign.Client");
        }
        String anchor = section.find(LIBRARY);
        library = anchor == null ? "" : anchor;
        versions = section.get(VERSIONS);
        section.read(NEEDS, byKey -> {
            Map<String, Object> inForce = new LinkedHashMap<>();
            for (Node.Entry entry : byKey.entries()) {
                Setting<?> key = RuleKeys.SETTINGS.find(entry.key);
                if (key == null) {
                    throw new InvalidValueException(
                            entry.location, section.explainUnknown(entry.key, RuleKeys.SETTINGS));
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
        section.read(ONLY_WITH, byType -> {
            for (Node.Entry entry : byType.entries()) {
                onlyWith.put(NamePattern.className(entry.key), new Need(ONLY_WITH.name, entry.value.text()));
            }
            return byType;
        });
    }

    /** What a version must have for the pattern to apply to it; null if it applies to all that the rule fits. */
    public @Nullable Need conditionOf(MethodPattern pattern) {
        return onlyWith.get(pattern.type.text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RequiresSpec && effective.equals(((RequiresSpec) other).effective);
    }

    @Override
    public int hashCode() {
        return effective.hashCode();
    }

    /** Something that the library must have, under any one of the names that its versions give it. */
    public static final class Need {
        /** The rule's key that relies on it. */
        public final String key;

        public final List<Part> anyOf = new ArrayList<>();

        private Need(String key, String text) {
            this.key = key;
            for (String choice : text.split("\\s+or\\s+", -1)) {
                anyOf.add(new Part(choice));
            }
        }

        @Override
        public String toString() {
            return anyOf.stream().map(Part::toString).collect(Collectors.joining(" or "));
        }
    }

    /** A class, or a method or constructor that the class itself declares. */
    public static final class Part {
        public final String className;
        public final @Nullable MethodPattern member;

        private Part(String text) {
            this.member = text.contains("#") ? MethodPattern.parseMember(text) : null;
            this.className = NamePattern.className(member == null ? text : member.type.text);
        }

        @Override
        public String toString() {
            return member == null ? className : member.text;
        }
    }
}
