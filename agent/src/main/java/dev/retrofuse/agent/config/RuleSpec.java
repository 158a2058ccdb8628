package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.POSITIVE_DURATION;
import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.KeyPart;
import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.read.ValueType;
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

    private static final ValueType<List<Condition>> CALLS =
            ValueType.of("conditions", node -> Condition.allOf(node, null)).orList();
    private static final ValueType<MethodPattern> METHODS =
            ValueType.of("method", node -> MethodPattern.parse(node.text())).orList();

    static final SettingGroup SETTINGS = new SettingGroup("rule", "in a rule", "Which methods to protect, and how.");

    static final Setting<List<Node.Entry>> PRESET = SETTINGS.optional(
            "preset",
            ValueType.oneOf("preset", Presets.CHOICES, Presets::keysOf),
            "A ready rule for a common client, or all for each one that fits the app. Keys written beside it override its own.");
    static final Setting<String> NAME = SETTINGS.optional(
            "name",
            TEXT,
            "Its name in logs, JMX and metrics. By default Type.method, or the preset's. A list or a"
                    + " wildcard needs one.");
    static final Setting<MethodPattern> METHOD = SETTINGS.optional(
            "method",
            METHODS,
            "Type#name or Type#name(String, int), or a list of them. * works in the type and in the name.");
    private static final Setting<MethodPattern> SET_UP = SETTINGS.optional(
            "set-up",
            METHODS,
            "Methods that prepare a call, such as by connecting. They can be rejected and their failures"
                    + " count, but their successes do not.");
    private static final Setting<MethodPattern> CLEAN_UP = SETTINGS.optional(
            "clean-up",
            METHODS,
            "Methods that must always run, such as commit and close. The rule leaves every call inside them alone.");
    private static final Setting<OncePer> ONCE_PER = SETTINGS.optional(
            "once-per",
            Scalars.word("once-per", OncePer.class),
            "this makes all the calls on one object count as one. outermost makes a call and those inside it count as"
                    + " one, whatever their keys.");
    private static final Setting<List<Condition>> UNLESS =
            SETTINGS.optional("unless", CALLS, "The calls to leave alone, such as {args[0].method: OPTIONS}.");
    private static final Setting<List<Condition>> LONG_POLL = SETTINGS.optional(
            "long-poll", CALLS, "The calls that wait by design. They are left alone under auto, slow-call or timeout.");
    private static final Setting<Node> CALLBACK = SETTINGS.optional(
            "callback",
            CallbackSpec.SETTINGS.asType().orList(),
            "For methods that answer through a parameter: its type, and what its methods mean.");
    private static final Setting<Mode> MODE =
            SETTINGS.optional("mode", Scalars.word("mode", Mode.class), "Overrides the file's mode for this rule.");
    static final Setting<String> BREAKER = SETTINGS.optional(
            "breaker",
            TEXT,
            "auto for a breaker of its own that needs no numbers, or the name of one under breakers. Without"
                    + " it the rule has its own, which opens at 5 failures for 30s.");
    private static final Setting<KeyPart> KEY = SETTINGS.optional(
            "key",
            TEXT.map(KeyPart::new).orList(),
            "A path such as args[0].host, or a list of them. Each value has its own breaker. Of paths"
                    + " joined by \"or\", the first with a value counts.");
    private static final Setting<Node> RECORD_EXCEPTIONS = SETTINGS.optional(
            "record-exceptions",
            ExceptionSpec.SETTINGS.within("exception-entry").orList(),
            "The exceptions that count as failures, subclasses and causes included. By default, all.");
    private static final Setting<Node> IGNORE_EXCEPTIONS = SETTINGS.optional(
            "ignore-exceptions",
            ExceptionSpec.SETTINGS.within("exception-entry").orList(),
            "The exceptions that count as neither failure nor success.");
    private static final Setting<List<Condition>> RECORD_RESULTS = SETTINGS.optional(
            "record-results",
            ValueType.of("conditions", node -> Condition.allOf(node, ValuePath.Root.RESULT))
                    .orList(),
            "The results that count as failures, such as {result.statusCode: [429, 500..599]}.");
    private static final Setting<MethodName> REJECT_WITH = SETTINGS.optional(
            "reject-with",
            TEXT.map(MethodName::constructorOrFactory),
            "The exception type that wraps rejections and timeouts, or a static factory as Type#method.");
    private static final Setting<Duration> TIMEOUT =
            SETTINGS.optional("timeout", POSITIVE_DURATION, "How long one attempt may take.");
    private static final Setting<TimeoutMode> TIMEOUT_MODE = SETTINGS.withDefault(
            "timeout-mode",
            Scalars.word("timeout-mode", TimeoutMode.class),
            "interrupt",
            "interrupt keeps the call on the caller's thread. abort does too, and also closes the socket"
                    + " that the call is blocked on. abandon runs it on a pool, and frees the caller on time.");
    private static final Setting<Node> RETRY =
            SETTINGS.optional("retry", RetrySpec.SETTINGS.asType(), "Tries a failed call again.");
    private static final Setting<Node> HEDGE = SETTINGS.optional(
            "hedge", HedgeSpec.SETTINGS.asType(), "Starts one more attempt of an async call that is slow to end.");
    private static final Setting<Node> IDEMPOTENCY = SETTINGS.optional(
            "idempotency",
            CacheSpec.IDEMPOTENCY.settings.asType(),
            "Gives calls with an equal key the first one's result.");
    private static final Setting<Node> INJECT = SETTINGS.optional(
            "inject", InjectSpec.SETTINGS.asType(), "Makes calls slow or fail on purpose, for a drill.");
    private static final Setting<Node> FALLBACKS = SETTINGS.optional(
            "fallbacks",
            FallbackSpec.SETTINGS.asType().orList(),
            "What answers a failed or rejected call, tried in order.");
    private static final Setting<Node> REQUIRES = SETTINGS.optional(
            "requires",
            RequiresSpec.SETTINGS.asType(),
            "What the rule needs of its library. Where any of it is missing, the rule stays off.");

    static final Setting<Boolean> OPTIONAL = SETTINGS.optional(
            "optional",
            Scalars.FLAG,
            "The app need not have the rule's classes. Until one loads, the rule is not shown.");

    /** The settings that mean the same for any client, and so may stand beside {@code preset: all}. */
    static final List<Setting<?>> FOR_ANY_CLIENT = Arrays.asList(MODE, BREAKER, TIMEOUT, TIMEOUT_MODE, INJECT);

    public final String name;

    /** All that it protects: those of {@code method}, {@code set-up} and {@code clean-up}. */
    public final List<MethodPattern> methods;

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
        effective.put(NAME.name, "");
        section.inherit(PRESET);
        section.require(METHOD, "com.acme.PriceClient#fetch");
        int errorsBefore = section.errors.count();
        methods = section.list(METHOD);
        name = readName(section.errors.count() == errorsBefore);
        effective.put(NAME.name, name);
        setUp = section.list(SET_UP);
        methods.addAll(setUp);
        cleanUp = section.list(CLEAN_UP);
        methods.addAll(cleanUp);
        oncePer = section.find(ONCE_PER);
        unless = section.list(UNLESS);
        longPoll = section.list(LONG_POLL);
        callbacks = section.list(CALLBACK, node -> new CallbackSpec(section.child(node, CallbackSpec.SETTINGS)));
        mode = section.getOrDefault(MODE, defaultMode.toString());
        breaker = name.isEmpty() ? "" : breakers.nameFor(section, BREAKER, name);
        key = section.list(KEY);
        recordExceptions = section.has(RECORD_EXCEPTIONS) ? exceptions(RECORD_EXCEPTIONS) : null;
        ignoreExceptions = exceptions(IGNORE_EXCEPTIONS);
        recordResults = section.list(RECORD_RESULTS);
        rejectWith = section.find(REJECT_WITH);
        timeout = section.find(TIMEOUT);
        timeoutMode = section.has(TIMEOUT) ? section.get(TIMEOUT_MODE) : TimeoutMode.INTERRUPT;
        section.needs(TIMEOUT_MODE, section.has(TIMEOUT), "timeout");
        retry = section.nested(RETRY, RetrySpec::new);
        hedge = section.nested(HEDGE, HedgeSpec::new);
        idempotency = section.nested(IDEMPOTENCY, cache -> new CacheSpec(cache, CacheSpec.IDEMPOTENCY));
        section.read(INJECT, RuleSpec::refuseEmptyInject);
        inject = section.nested(INJECT, InjectSpec::new);
        fallbacks = readFallbacks(breakers);
        requires = section.nested(REQUIRES, needs -> new RequiresSpec(needs, this::isOverridden));
        optional = Boolean.TRUE.equals(section.find(OPTIONAL));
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
        return section.isInherited(REQUIRES) && !section.isInherited(setting);
    }

    /** The written or the default name. Empty if there is neither, in which case an error has been reported. */
    private String readName(boolean methodsAreValid) {
        boolean hasMethods = methodsAreValid && section.has(METHOD);
        if (hasMethods && methods.isEmpty()) {
            section.refuse(METHOD, "needs a value, as in com.acme.PriceClient#fetch");
        }
        String chosen = section.has(NAME)
                ? section.find(NAME)
                : methods.size() == 1 ? methods.get(0).defaultRuleName() : null;
        if (chosen == null && !section.has(NAME) && hasMethods && !methods.isEmpty()) {
            section.refuse(METHOD, "a rule with a list or a wildcard needs a name; add \"name: ...\"");
        }
        return chosen == null ? "" : chosen;
    }

    /** An object that stands for one request keeps its first outcome, so it cannot be retried or answered otherwise. */
    private void refuseWhatOncePerExcludes() {
        for (Setting<?> setting : Arrays.asList(RETRY, HEDGE, IDEMPOTENCY, FALLBACKS)) {
            if (section.has(setting)) {
                section.refuse(
                        setting,
                        "cannot work with \"once-per: this\", where one object is one request; put it in a rule for"
                                + " the method that makes the request");
            }
        }
    }

    private List<ExceptionSpec> exceptions(Setting<?> setting) {
        section.read(setting, node -> {
            if (node.isNull()) {
                throw new InvalidValueException("needs a class name; write [] for none");
            }
            return node;
        });
        return section.list(setting, node -> ExceptionSpec.read(node, section));
    }

    private List<FallbackSpec> readFallbacks(BreakerNames breakers) {
        AtomicInteger position = new AtomicInteger();
        List<FallbackSpec> entries = section.parseItems(
                FALLBACKS, node -> new FallbackSpec(node, name, position.incrementAndGet(), section, breakers));
        if (!entries.isEmpty()) {
            effective.put(
                    FALLBACKS.name,
                    entries.stream().map(entry -> entry.section.effective).collect(Collectors.toList()));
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
