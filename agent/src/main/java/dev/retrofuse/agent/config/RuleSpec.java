package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.KeyPart;
import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.config.read.Keys;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One entry of {@code protect}. */
public final class RuleSpec {
    /** How a {@code timeout} frees the caller. */
    public enum TimeoutMode {
        INTERRUPT,
        ABANDON
    }

    public final String name;

    /** All that it protects: those of {@code method}, then those of {@code set-up}. */
    public final List<MethodPattern> methods;

    /** The methods whose failure counts, and whose success does not. */
    public final List<MethodPattern> setUp;

    /** Whether all the calls on one object count as one. */
    public final boolean oncePerReceiver;

    public final Mode mode;
    public final String breaker;
    public final List<KeyPart> key;

    /** Null records any exception; an empty list records none. */
    public final @Nullable List<ExceptionSpec> recordExceptions;

    public final List<ExceptionSpec> ignoreExceptions;

    /** A result is a failure if all the conditions of any one entry match. */
    public final List<List<Condition>> recordResults;

    public final @Nullable MethodName rejectWith;
    public final @Nullable Duration timeout;
    public final TimeoutMode timeoutMode;
    public final @Nullable RetrySpec retry;
    public final @Nullable HedgeSpec hedge;
    public final @Nullable CacheSpec idempotency;
    public final @Nullable InjectSpec inject;
    public final List<FallbackSpec> fallbacks;
    public final @Nullable RequiresSpec requires;

    /** Equal for two rules that do the same. */
    public final Map<String, Object> effective;

    final Section section;

    RuleSpec(Section section, Mode defaultMode) {
        this.section = section;
        this.effective = section.effective;
        effective.put("name", "");
        section.inherit("preset", Presets::keysOf);
        section.demand("method", "com.acme.PriceClient#fetch");
        int errorsBefore = section.errors.count();
        methods = section.list("method", node -> MethodPattern.parse(node.text()));
        name = readName(section.errors.count() == errorsBefore);
        effective.put("name", name);
        setUp = section.list("set-up", node -> MethodPattern.parse(node.text()));
        methods.addAll(setUp);
        oncePerReceiver = section.optional("once-per", RuleSpec::receiver) != null;
        mode = section.orDefault("mode", node -> Scalars.word(node, Mode.class), defaultMode.toString());
        breaker = name.isEmpty() ? "" : section.orDefault("breaker", Node::text, name);
        key = section.list("key", node -> new KeyPart(node.text()));
        recordExceptions = section.has("record-exceptions") ? exceptions("record-exceptions") : null;
        ignoreExceptions = exceptions("ignore-exceptions");
        recordResults = section.list("record-results", node -> Condition.allOf(node, ValuePath.Root.RESULT));
        rejectWith = section.optional("reject-with", node -> MethodName.constructorOrFactory(node.text()));
        timeout = section.optional("timeout", Scalars::positiveDuration);
        timeoutMode = section.has("timeout")
                ? section.orDefault("timeout-mode", node -> Scalars.word(node, TimeoutMode.class), "interrupt")
                : TimeoutMode.INTERRUPT;
        section.needs("timeout-mode", section.has("timeout"), "timeout");
        retry = section.section("retry", Keys.RETRY, RetrySpec::new);
        hedge = section.section("hedge", Keys.HEDGE, HedgeSpec::new);
        idempotency = section.section("idempotency", Keys.IDEMPOTENCY, cache -> new CacheSpec(cache, "ttl", "24h"));
        section.optional("inject", RuleSpec::refuseEmptyInject);
        inject = section.section("inject", Keys.INJECT, InjectSpec::new);
        fallbacks = readFallbacks();
        requires = section.section("requires", Keys.REQUIRES, needs -> new RequiresSpec(needs, this::isOverridden));
        if (oncePerReceiver) {
            refuseSecondAnswers();
        }
    }

    /** Its own breaker, and those of its method fallbacks. */
    public List<String> breakerNames() {
        List<String> names = new ArrayList<>();
        names.add(breaker);
        for (FallbackSpec entry : fallbacks) {
            if (entry.method != null) {
                names.add(entry.breaker);
            }
        }
        return names;
    }

    /** A key that is written beside a preset no longer needs what the preset's own value did. */
    private boolean isOverridden(String key) {
        return section.isInherited("requires") && !section.isInherited(key);
    }

    /** Empty if there is none, which has been reported. */
    private String readName(boolean methodsAreValid) {
        boolean hasMethods = methodsAreValid && section.has("method");
        if (hasMethods && methods.isEmpty()) {
            section.refuse("method", "needs a value, as in com.acme.PriceClient#fetch");
        }
        String chosen = section.has("name")
                ? section.optional("name", Node::text)
                : methods.size() == 1 ? methods.get(0).defaultRuleName() : null;
        if (chosen == null && !section.has("name") && hasMethods && !methods.isEmpty()) {
            section.refuse("method", "a rule with a list or a wildcard needs a name; add \"name: ...\"");
        }
        return chosen == null ? "" : chosen;
    }

    private static Node receiver(Node node) {
        if (!node.text().equalsIgnoreCase("this")) {
            throw new InvalidValueException("expected this, found " + quote(node.text()));
        }
        return node;
    }

    /** An object that stands for one request remembers how it went, whatever the agent would do or answer instead. */
    private void refuseSecondAnswers() {
        for (String unfit : Arrays.asList("retry", "hedge", "idempotency", "fallbacks")) {
            if (section.has(unfit)) {
                section.refuse(
                        unfit,
                        "cannot work with \"once-per: this\", where one object is one request; put it in a rule for"
                                + " the method that makes the request");
            }
        }
    }

    private List<ExceptionSpec> exceptions(String key) {
        section.optional(key, node -> {
            if (node.isNull()) {
                throw new InvalidValueException("needs a class name; write [] for none");
            }
            return node;
        });
        return section.list(key, node -> ExceptionSpec.read(node, section.errors));
    }

    private List<FallbackSpec> readFallbacks() {
        AtomicInteger position = new AtomicInteger();
        List<FallbackSpec> entries = section.parseItems(
                "fallbacks", node -> new FallbackSpec(node, name, position.incrementAndGet(), section.errors));
        if (!entries.isEmpty()) {
            effective.put(
                    "fallbacks",
                    entries.stream().map(entry -> entry.section.effective).collect(Collectors.toList()));
        }
        return entries;
    }

    /** Commenting out the lines under it must not turn into failing every call. */
    private static Node refuseEmptyInject(Node inject) {
        if (inject.isNull()) {
            throw new InvalidValueException("has nothing under it; remove the key, or write \"inject: {rate: 100%}\"");
        }
        return inject;
    }
}
