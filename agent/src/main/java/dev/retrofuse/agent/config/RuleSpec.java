package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.KeyPart;
import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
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
        ABANDON,
        ABORT
    }

    /** Which calls count as one. */
    public enum OncePer {
        /** All the calls on one object. */
        THIS,
        /** A call and those that are made inside it, whatever their keys. */
        OUTERMOST
    }

    public final String name;

    /** All that it protects: those of {@code method}, {@code set-up} and {@code clean-up}. */
    public final List<MethodPattern> methods;

    /** Narrows those of {@code method}. */
    public final @Nullable String annotation;

    /** The methods whose failure counts, and whose success does not. */
    public final List<MethodPattern> setUp;

    /** The methods that are neither refused nor counted, and nor are the calls inside them. */
    public final List<MethodPattern> cleanUp;

    public final @Nullable OncePer oncePer;
    public final List<List<Condition>> unless;
    public final List<List<Condition>> longPoll;
    public final List<CallbackSpec> callbacks;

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
    public final boolean optional;

    /** Its settings with the defaults filled in. A reload compares these to see whether the rule has changed. */
    public final Map<String, Object> effective;

    final Section section;

    RuleSpec(Section section, Mode defaultMode, BreakerNames breakers) {
        this.section = section;
        this.effective = section.effective;
        effective.put(RuleKeys.NAME.name, "");
        section.inherit(RuleKeys.PRESET);
        if (!section.has(RuleKeys.ANNOTATED_WITH)) {
            section.require(RuleKeys.METHOD, "com.acme.PriceClient#fetch");
        }
        int errorsBefore = section.errors.count();
        methods = section.list(RuleKeys.METHOD);
        annotation = section.find(RuleKeys.ANNOTATED_WITH);
        name = readName(section.errors.count() == errorsBefore);
        if (annotation != null && !section.has(RuleKeys.METHOD)) {
            methods.add(MethodPattern.ANY);
        }
        effective.put(RuleKeys.NAME.name, name);
        setUp = section.list(RuleKeys.SET_UP);
        methods.addAll(setUp);
        cleanUp = section.list(RuleKeys.CLEAN_UP);
        methods.addAll(cleanUp);
        oncePer = section.find(RuleKeys.ONCE_PER);
        unless = section.list(RuleKeys.UNLESS);
        longPoll = section.list(RuleKeys.LONG_POLL);
        callbacks =
                section.list(RuleKeys.CALLBACK, node -> new CallbackSpec(section.child(node, CallbackSpec.SETTINGS)));
        mode = section.getOrDefault(RuleKeys.MODE, defaultMode.toString());
        breaker = name.isEmpty() ? "" : breakers.nameFor(section, RuleKeys.BREAKER, name);
        key = section.list(RuleKeys.KEY);
        recordExceptions = section.has(RuleKeys.RECORD_EXCEPTIONS) ? exceptions(RuleKeys.RECORD_EXCEPTIONS) : null;
        ignoreExceptions = exceptions(RuleKeys.IGNORE_EXCEPTIONS);
        recordResults = section.list(RuleKeys.RECORD_RESULTS);
        rejectWith = section.find(RuleKeys.REJECT_WITH);
        timeout = section.find(RuleKeys.TIMEOUT);
        timeoutMode = section.has(RuleKeys.TIMEOUT) ? section.get(RuleKeys.TIMEOUT_MODE) : TimeoutMode.INTERRUPT;
        section.needs(RuleKeys.TIMEOUT_MODE, section.has(RuleKeys.TIMEOUT), "timeout");
        retry = section.nested(RuleKeys.RETRY, RetrySpec::new);
        hedge = section.nested(RuleKeys.HEDGE, HedgeSpec::new);
        idempotency = section.nested(RuleKeys.IDEMPOTENCY, cache -> new CacheSpec(cache, CacheSpec.IDEMPOTENCY));
        section.read(RuleKeys.INJECT, RuleSpec::refuseEmptyInject);
        inject = section.nested(RuleKeys.INJECT, InjectSpec::new);
        fallbacks = readFallbacks(breakers);
        requires = section.nested(RuleKeys.REQUIRES, needs -> new RequiresSpec(needs, this::isOverridden));
        optional = Boolean.TRUE.equals(section.find(RuleKeys.OPTIONAL));
        if (oncePer == OncePer.THIS) {
            refuseWhatOncePerExcludes();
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

    /**
     * Whether the user has replaced a preset's value, so that what the preset requires for that key no longer applies.
     */
    private boolean isOverridden(Setting<?> setting) {
        return section.isInherited(RuleKeys.REQUIRES) && !section.isInherited(setting);
    }

    /** The written or the default name. Empty if there is neither, in which case an error has been reported. */
    private String readName(boolean methodsAreValid) {
        boolean hasMethods = methodsAreValid && section.has(RuleKeys.METHOD);
        if (hasMethods && methods.isEmpty()) {
            section.refuse(RuleKeys.METHOD, "needs a value, as in com.acme.PriceClient#fetch");
        }
        String chosen = section.has(RuleKeys.NAME)
                ? section.find(RuleKeys.NAME)
                : methods.size() == 1 ? methods.get(0).defaultRuleName() : null;
        if (annotation != null && chosen == null && !section.has(RuleKeys.NAME)) {
            String dotted = NamePattern.dotted(annotation);
            return dotted.substring(dotted.lastIndexOf('.') + 1);
        }
        if (chosen == null && !section.has(RuleKeys.NAME) && hasMethods && !methods.isEmpty()) {
            section.refuse(RuleKeys.METHOD, "a rule with a list or a wildcard needs a name; add \"name: ...\"");
        }
        return chosen == null ? "" : chosen;
    }

    /** An object that stands for one request keeps its first outcome, so it cannot be retried or answered otherwise. */
    private void refuseWhatOncePerExcludes() {
        for (Setting<?> setting :
                Arrays.asList(RuleKeys.RETRY, RuleKeys.HEDGE, RuleKeys.IDEMPOTENCY, RuleKeys.FALLBACKS)) {
            if (section.has(setting)) {
                section.refuse(
                        setting,
                        "cannot work with \"once-per: this\", where one object is one request; put it in a rule for"
                                + " the method that makes the request");
            }
        }
    }

    private List<ExceptionSpec> exceptions(Setting<?> setting) {
        return section.list(setting, node -> ExceptionSpec.read(node, section));
    }

    private List<FallbackSpec> readFallbacks(BreakerNames breakers) {
        AtomicInteger position = new AtomicInteger();
        List<FallbackSpec> entries = section.parseItems(
                RuleKeys.FALLBACKS,
                node -> new FallbackSpec(node, name, position.incrementAndGet(), section, breakers));
        if (!entries.isEmpty()) {
            section.record(
                    RuleKeys.FALLBACKS,
                    entries.stream().map(entry -> entry.section.effective).collect(Collectors.toList()),
                    () -> Node.list(
                            section.location,
                            entries.stream()
                                    .map(entry -> entry.section.describe())
                                    .collect(Collectors.toList())));
        }
        return entries;
    }

    /** An empty {@code inject} would fail every call, which is not what someone who comments out its lines means. */
    private static Node refuseEmptyInject(Node inject) {
        if (inject.isNull()) {
            throw new InvalidValueException("has nothing under it; remove the key, or write \"inject: {rate: 100%}\"");
        }
        return inject;
    }
}
