package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.read.Keys;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of {@code fallbacks}. Exactly one of {@link #method}, {@link #lastGood} and {@link #valueJson} is set. */
public final class FallbackSpec {
    /** Each method entry repeats the name, so without a bound the memory would be quadratic in the file's size. */
    private static final int MAX_RULE_NAME = 256;

    /** From 1. */
    public final int position;

    public final @Nullable MethodName method;
    public final @Nullable CacheSpec lastGood;
    public final @Nullable String valueJson;

    /** The breaker of a method entry; else empty. */
    public final String breaker;

    final Section section;

    FallbackSpec(Node node, String rule, int position, Errors errors) {
        if (node.isScalar()) {
            throw new InvalidValueException(
                    "each entry is one of \"method: name\", \"value: ...\" or \"last-good: {key: args}\"; found "
                            + quote(node.raw()));
        }
        int errorsBefore = errors.count();
        this.position = position;
        section = new Section(node, Keys.FALLBACK, errors);
        method = section.optional("method", name -> MethodName.parse(name.text()));
        lastGood = section.section("last-good", Keys.LAST_GOOD, cache -> new CacheSpec(cache, "max-age", "10m"));
        valueJson = section.optional("value", Node::toJson);
        if (method != null && rule.length() > MAX_RULE_NAME) {
            throw new InvalidValueException(
                    "a fallback's breaker is named after its rule; give the rule a \"name\" of at most " + MAX_RULE_NAME
                            + " characters");
        }
        breaker = method == null ? "" : section.orDefault("breaker", Node::text, rule + ".fallback-" + position);
        section.needs("breaker", section.has("method"), "method");
        if (Stream.of("method", "last-good", "value").filter(section::has).count() != 1
                && errors.count() == errorsBefore) {
            throw new InvalidValueException(
                    "an entry has exactly one of method, last-good and value; start each entry with \"- \"");
        }
    }

    /** How status and metrics name the entry. */
    public String label() {
        return position + ": " + (method != null ? method.text : lastGood != null ? "last-good" : "value");
    }
}
