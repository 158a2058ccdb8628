package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;
import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.read.ValueType;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of {@code fallbacks}. Exactly one of {@link #method}, {@link #lastGood} and {@link #value} is set. */
public final class FallbackSpec {
    /** Each method entry repeats the name, so without a bound the memory would be quadratic in the file's size. */
    private static final int MAX_RULE_NAME = 256;

    static final SettingGroup SETTINGS =
            new SettingGroup("fallback", "in a fallback", "Exactly one of method, last-good and value.");

    private static final Setting<MethodName> METHOD = SETTINGS.optional(
            "method",
            TEXT.map(MethodName::parse),
            "A method of the same object, a path to one such as this.backup.fetch, or Type#method.");
    static final Setting<Node> BREAKER = SETTINGS.optional(
            "breaker",
            BreakerKeys.SETTINGS.within("breaker-choice"),
            "auto or settings for a breaker of its own, or the name of one under breakers. Without it"
                    + " a method has its own, which opens at 3 failures for 60s.");
    private static final Setting<Node> LAST_GOOD = SETTINGS.optional(
            "last-good", CacheSpec.LAST_GOOD.settings.asType(), "The newest successful result under a key.");
    private static final Setting<String> VALUE = SETTINGS.optional(
            "value", ValueType.of("any", Node::toJson), "A constant, bound to the method's return type.");

    /** Its place in the rule's list, counted from 1. */
    public final int position;

    public final @Nullable MethodName method;
    public final @Nullable CacheSpec lastGood;
    public final @Nullable Node value;

    /** The breaker of a method entry; else empty. */
    public final String breaker;

    final Section section;

    FallbackSpec(Node node, String rule, int position, Section parent, BreakerNames breakers) {
        if (node.isScalar()) {
            throw new InvalidValueException(
                    "each entry is one of \"method: name\", \"value: ...\" or \"last-good: {key: args}\"; found "
                            + quote(node.raw()));
        }
        int errorsBefore = parent.errors.count();
        this.position = position;
        section = parent.child(node, SETTINGS);
        method = section.find(METHOD);
        lastGood = section.nested(LAST_GOOD, cache -> new CacheSpec(cache, CacheSpec.LAST_GOOD));
        value = section.find(VALUE) == null ? null : section.node(VALUE);
        if (method != null && rule.length() > MAX_RULE_NAME) {
            throw new InvalidValueException(
                    "a fallback's breaker is named after its rule; give the rule a \"name\" of at most " + MAX_RULE_NAME
                            + " characters");
        }
        breaker = method == null ? "" : breakers.nameFor(section, BREAKER, rule + ".fallback-" + position);
        section.needs(BREAKER, section.has(METHOD), "method");
        if (Stream.of(METHOD, LAST_GOOD, VALUE).filter(section::has).count() != 1
                && parent.errors.count() == errorsBefore) {
            throw new InvalidValueException(
                    "an entry has exactly one of method, last-good and value; start each entry with \"- \"");
        }
    }

    /** How status and metrics name the entry. */
    public String label() {
        return position + ": " + (method != null ? method.text : lastGood != null ? "last-good" : "value");
    }
}
