package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.read.Keys;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The settings under {@code requires}: what a rule needs of its library, and without which it stays off. */
public final class RequiresSpec {
    /** A class that every version of the library has, and loads when it is used. */
    public final String library;

    /** The versions that fit, in words for the operator. */
    public final String versions;

    public final List<Need> needs = new ArrayList<>();

    private final Map<String, Object> effective;

    /** @param replaced whether one of the rule's keys has another value than these needs were written for */
    RequiresSpec(Section section, Predicate<String> replaced) {
        effective = section.effective;
        if (section.has("needs")) {
            section.demand("library", "feign.Client");
        }
        String anchor = section.optional("library", node -> NamePattern.className(node.text()));
        library = anchor == null ? "" : anchor;
        versions = section.orDefault("versions", Node::text, "another version");
        section.optional("needs", byKey -> {
            Map<String, Object> inForce = new LinkedHashMap<>();
            for (Node.Entry entry : byKey.entries()) {
                String key = Keys.RULE.find(entry.key);
                if (key == null) {
                    throw new InvalidValueException(entry.location, Keys.RULE.explainUnknown(entry.key));
                }
                if (!replaced.test(key)) {
                    for (Node item : entry.value.items()) {
                        needs.add(new Need(key, item.text()));
                    }
                    inForce.put(key, entry.value.plain());
                }
            }
            effective.put("needs", inForce);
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
