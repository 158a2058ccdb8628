package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.POSITIVE_DURATION;
import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.RuleSpec.OncePer;
import dev.retrofuse.agent.config.RuleSpec.TimeoutMode;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.KeyPart;
import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.read.ValueType;
import dev.retrofuse.agent.config.syntax.Node;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The keys of a rule, which {@link RuleSpec} reads. */
final class RuleKeys {
    private static final ValueType<List<Condition>> CALLS =
            ValueType.of("conditions", node -> Condition.allOf(node, null)).orList();
    private static final ValueType<MethodPattern> METHODS =
            ValueType.of("method", node -> MethodPattern.parse(node.text())).orList();

    private static final String NEEDS_A_CLASS = "needs a class name; write [] for none";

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
            METHODS.orListButNotNull("needs a value, as in com.acme.PriceClient#fetch"),
            "Type#name or Type#name(String, int), or a list of them. * works in the type and in the name.");
    static final Setting<String> ANNOTATED_WITH = SETTINGS.optional(
            "annotated-with",
            TEXT.map(name -> NamePattern.className(name.startsWith("@") ? name.substring(1) : name)),
            "An annotation, in place of method or to narrow it: the methods that have it, and the public methods of"
                    + " the types that have it.");
    static final Setting<MethodPattern> SET_UP = SETTINGS.optional(
            "set-up",
            METHODS,
            "Methods that prepare a call, such as by connecting. They can be rejected and their failures"
                    + " count, but their successes do not.");
    static final Setting<MethodPattern> CLEAN_UP = SETTINGS.optional(
            "clean-up",
            METHODS,
            "Methods that must always run, such as commit and close. The rule leaves every call inside them alone.");
    static final Setting<OncePer> ONCE_PER = SETTINGS.optional(
            "once-per",
            Scalars.word("once-per", OncePer.class),
            "this makes all the calls on one object count as one. outermost makes a call and those inside it count as"
                    + " one, whatever their keys.");
    static final Setting<List<Condition>> UNLESS =
            SETTINGS.optional("unless", CALLS, "The calls to leave alone, such as {args[0].method: OPTIONS}.");
    static final Setting<List<Condition>> LONG_POLL = SETTINGS.optional(
            "long-poll", CALLS, "The calls that wait by design. They are left alone under auto, slow-call or timeout.");
    static final Setting<Node> CALLBACK = SETTINGS.optional(
            "callback",
            CallbackSpec.SETTINGS.asType().orList(),
            "For methods that answer through a parameter: its type, and what its methods mean.");
    static final Setting<Mode> MODE =
            SETTINGS.optional("mode", Scalars.word("mode", Mode.class), "Overrides the file's mode for this rule.");
    static final Setting<Node> BREAKER = SETTINGS.optional(
            "breaker",
            BreakerKeys.SETTINGS.within("breaker-choice"),
            "auto or settings for a breaker of its own, or the name of one under breakers. Without it"
                    + " the rule has its own, which opens at 5 failures for 30s.");
    static final Setting<KeyPart> KEY = SETTINGS.optional(
            "key",
            TEXT.map(KeyPart::new).orList(),
            "A path such as args[0].host, or a list of them. Each value has its own breaker. Of paths"
                    + " joined by \"or\", the first with a value counts.");
    static final Setting<Node> RECORD_EXCEPTIONS = SETTINGS.optional(
            "record-exceptions",
            ExceptionSpec.SETTINGS.within("exception-entry").orListButNotNull(NEEDS_A_CLASS),
            "The exceptions that count as failures, subclasses and causes included. By default, all.");
    static final Setting<Node> IGNORE_EXCEPTIONS = SETTINGS.optional(
            "ignore-exceptions",
            ExceptionSpec.SETTINGS.within("exception-entry").orListButNotNull(NEEDS_A_CLASS),
            "The exceptions that count as neither failure nor success.");
    static final Setting<List<Condition>> RECORD_RESULTS = SETTINGS.optional(
            "record-results",
            ValueType.of("conditions", node -> Condition.allOf(node, ValuePath.Root.RESULT))
                    .orList(),
            "The results that count as failures, such as {result.statusCode: [429, 500..599]}.");
    static final Setting<MethodName> REJECT_WITH = SETTINGS.optional(
            "reject-with",
            TEXT.map(MethodName::constructorOrFactory),
            "The exception type that wraps rejections and timeouts, or a static factory as Type#method.");
    static final Setting<Duration> TIMEOUT =
            SETTINGS.optional("timeout", POSITIVE_DURATION, "How long one attempt may take.");
    static final Setting<TimeoutMode> TIMEOUT_MODE = SETTINGS.withDefault(
            "timeout-mode",
            Scalars.word("timeout-mode", TimeoutMode.class),
            "interrupt",
            "interrupt keeps the call on the caller's thread. abort does too, and also closes the socket"
                    + " that the call is blocked on. abandon runs it on a pool, and frees the caller on time.");
    static final Setting<Node> RETRY =
            SETTINGS.optional("retry", RetrySpec.SETTINGS.asType(), "Tries a failed call again.");
    static final Setting<Node> HEDGE = SETTINGS.optional(
            "hedge", HedgeSpec.SETTINGS.asType(), "Starts one more attempt of an async call that is slow to end.");
    static final Setting<Node> IDEMPOTENCY = SETTINGS.optional(
            "idempotency",
            CacheSpec.IDEMPOTENCY.settings.asType(),
            "Gives calls with an equal key the first one's result.");
    static final Setting<Node> INJECT = SETTINGS.optional(
            "inject", InjectSpec.SETTINGS.asType(), "Makes calls slow or fail on purpose, for a drill.");
    static final Setting<Node> FALLBACKS = SETTINGS.optional(
            "fallbacks",
            FallbackSpec.SETTINGS.asType().orList(),
            "What answers a failed or rejected call, tried in order.");
    static final Setting<Node> REQUIRES = SETTINGS.optional(
            "requires",
            RequiresSpec.SETTINGS.asType(),
            "What the rule needs of its library. Where any of it is missing, the rule stays off.");

    static final Setting<Boolean> OPTIONAL = SETTINGS.optional(
            "optional",
            Scalars.FLAG,
            "The app need not have the rule's classes. Until one loads, the rule is not shown.");

    /** The settings that mean the same for any client, and so may stand beside {@code preset: all}. */
    static final List<Setting<?>> FOR_ANY_CLIENT = Arrays.asList(MODE, BREAKER, TIMEOUT, TIMEOUT_MODE, INJECT);

    private RuleKeys() {}
}
