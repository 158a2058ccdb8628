package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.CacheSpec;
import dev.retrofuse.agent.config.FallbackSpec;
import dev.retrofuse.agent.config.HedgeSpec;
import dev.retrofuse.agent.config.InjectSpec;
import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.RetrySpec;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.cache.Idempotency;
import dev.retrofuse.agent.guard.cache.LastGood;
import dev.retrofuse.agent.guard.cache.ResultCache;
import dev.retrofuse.agent.guard.call.AccessDenials;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.ProtectedMethod;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.guard.dispatch.ProxyLayer;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.guard.fallback.FallbackChain;
import dev.retrofuse.agent.guard.hedge.Hedge;
import dev.retrofuse.agent.guard.inject.Injection;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import dev.retrofuse.agent.guard.request.OncePerReceiver;
import dev.retrofuse.agent.guard.request.SetUp;
import dev.retrofuse.agent.guard.retry.Retry;
import dev.retrofuse.agent.guard.retry.RetryBudget;
import dev.retrofuse.agent.guard.timeout.Timeout;
import dev.retrofuse.agent.link.argument.UsedArguments;
import dev.retrofuse.agent.link.fallback.Constants;
import dev.retrofuse.agent.link.fallback.FallbackMethod;
import dev.retrofuse.agent.link.key.CallKeys;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.outcome.AppExceptions;
import dev.retrofuse.agent.link.outcome.Classifiers;
import dev.retrofuse.agent.link.outcome.ExceptionMaker;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.proxy.Interception;
import dev.retrofuse.agent.proxy.Placement;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Links each key of a rule to one method, and puts the method's pipeline together. */
final class Planner {
    private final Target target;
    private final LiveRule rule;
    private final RuleSpec spec;
    private final Placement placement;
    private final boolean observing;
    private final List<Policy<?>> policies = new ArrayList<>();

    /** @param live false for {@code check}, which must run none of the app's code */
    Planner(LiveRule rule, WovenMethod method, Class<?> subject, boolean live) throws ReflectiveOperationException {
        this.target = new Target(method, subject, rule.spec, rule.status, rule.classpath, live);
        this.rule = rule;
        this.spec = rule.spec;
        this.placement = new Placement(target.woven, target.method.type, target.subject, rule.status);
        this.observing = spec.mode == Mode.OBSERVE;
    }

    /** Null for {@code check}, which wants only the problems that linking finds. */
    @Nullable
    Guard plan() throws ReflectiveOperationException {
        ProtectedMethod method = new ProtectedMethod(
                target.woven,
                new Gate(rule.breaker(spec.breaker), rule.status, observing, spec.timeout != null),
                target.method.body(),
                new AppExceptions(target),
                rule.scheduler,
                rule.listeners);
        if (target.isAmong(spec.cleanUp)) {
            method.gate.cleansUp = true;
            method.gate.coversInnerCalls = true;
            return target.live ? new Guard(new Pipeline(method, policies)) : null;
        }
        boolean setsUp = target.isAmong(spec.setUp);
        method.gate.coversInnerCalls = spec.oncePer == RuleSpec.OncePer.OUTERMOST;
        method.classifier = Classifiers.link(target, !setsUp);
        method.adapter = target.returned.callback != null
                ? Callbacks.adapter(target.returned.callback, target)
                : target.returned.adapter(target);
        method.denials = denials();
        describeCaller(method.gate);
        Guard.KeyReader key = spec.key.isEmpty() ? null : CallKeys.forBreaker(spec.key, target);
        Guard.CallTest unless = ExemptCalls.link(target, method.gate.breaker);
        ProxyLayer proxy = proxyLayer();
        if (spec.oncePer == RuleSpec.OncePer.THIS && hasReceiver()) {
            policies.add(new OncePerReceiver(setsUp));
        }
        Timeout timeout = timeout();
        if (setsUp) {
            policies.add(new SetUp());
        } else {
            target.returned.warnIfLazy(target);
            linkAnswers(timeout, proxy != null);
        }
        if (!target.live) {
            return null;
        }
        if (proxy != null) {
            policies.add(Interception.REVIEW);
        }
        Guard guard = new Guard(new Pipeline(method, policies));
        guard.key = key;
        guard.unless = unless;
        guard.argumentsRead = Math.max(CallKeys.argumentsReadBy(spec.key), ExemptCalls.argumentsRead(target));
        guard.proxy = proxy;
        return guard;
    }

    private @Nullable ProxyLayer proxyLayer() {
        placement.hasStandIns = !spec.fallbacks.isEmpty() || spec.idempotency != null;
        placement.returnsAsync = target.returned.isAsync();
        if (!target.live || target.method.isStatic()) {
            return null;
        }
        return target.returned.callback != null
                ? Callbacks.layer(placement, target)
                : placement.layer(target.method.owner);
    }

    /** Links idempotency, fallbacks, retry, hedge and inject. None of them applies to a {@code set-up} method. */
    private void linkAnswers(@Nullable Timeout timeout, boolean behindProxy) {
        CacheSpec once = spec.idempotency;
        if (once != null) {
            enforce("idempotency", () -> new Idempotency(CallKeys.forCache(once, target), cache(once), timeout));
        }
        FallbackChain chain = new FallbackChain();
        for (FallbackSpec entry : spec.fallbacks) {
            Fallback fallback = target.optionally("fallback " + entry.position, () -> fallback(entry));
            if (fallback != null) {
                chain.add(
                        behindProxy ? Interception.intercepted(fallback) : fallback,
                        rule.fallbackCounts.get(entry.position - 1));
            }
        }
        RetrySpec retry = spec.retry;
        if (retry != null) {
            enforce("retry", () -> retry(retry));
        }
        if (retry != null || !chain.isEmpty()) {
            enforce("fallbacks", () -> chain);
        }
        HedgeSpec hedge = spec.hedge;
        if (hedge != null) {
            enforce("hedge", () -> hedge(hedge));
        }
        InjectSpec inject = spec.inject;
        if (inject != null) {
            enforce("inject", () -> injection(inject));
        }
    }

    /** Links a policy in observe mode too, so that its problems show before anybody relies on it. */
    private void enforce(String key, Supplier<Policy<?>> link) {
        Policy<?> policy = target.optionally(key, link);
        if (policy != null && !observing) {
            policies.add(policy);
        }
    }

    private void describeCaller(Gate gate) {
        if (target.returned.isAsync()) {
            gate.callersPool = () -> ThreadPool.UNLIMITED;
        }
        if (spec.timeout != null) {
            gate.longestDelayNanos = Math.min(gate.longestDelayNanos, spec.timeout.toNanos());
        }
    }

    private boolean hasReceiver() {
        if (target.method.isStatic()) {
            target.problem("once-per", target.woven + " is static, so each of its calls counts");
        }
        return !target.method.isStatic();
    }

    private AccessDenials denials() {
        AtomicBoolean seen = rule.lasting("denials of " + target.woven.nameAndDescriptor, AtomicBoolean::new);
        return new AccessDenials(seen, denial -> {
            if (placement.hasStandIns && !observing) {
                rule.status.problem(target.woven + " refused a caller with "
                        + denial.getClass().getName()
                        + ". Fallbacks and caches would bypass that check, so they are off for this method;"
                        + " protect the method that it calls after the check");
            }
        });
    }

    private @Nullable Timeout timeout() {
        if (spec.timeout == null) {
            return null;
        }
        Timeout timeout = new Timeout(spec.timeout, rule.scheduler);
        RuleSpec.TimeoutMode mode = timeoutMode();
        if (observing) {
            policies.add(timeout.observing());
        } else if (mode == RuleSpec.TimeoutMode.ABORT) {
            policies.add(timeout.aborting());
        } else if (mode == RuleSpec.TimeoutMode.ABANDON) {
            policies.add(timeout.abandoning(rule.lasting("bodies on workers", AtomicInteger::new)));
        } else {
            policies.add(timeout.interrupting());
        }
        return timeout;
    }

    /** The rule's mode, or {@code interrupt} if that does not fit the method. */
    private RuleSpec.TimeoutMode timeoutMode() {
        if (spec.timeoutMode == RuleSpec.TimeoutMode.ABANDON && Modifier.isSynchronized(target.woven.modifiers)) {
            target.problem(
                    "timeout-mode",
                    "abandon is refused on synchronized " + target.woven
                            + ", whose worker would wait for the caller's own lock; interrupt is used instead");
            return RuleSpec.TimeoutMode.INTERRUPT;
        }
        if (spec.timeoutMode == RuleSpec.TimeoutMode.ABORT
                && (target.returned.isAsync() || target.returned.isAsyncButNotFollowed())) {
            target.problem(
                    "timeout-mode",
                    "abort is refused on async " + target.woven
                            + ", whose sockets are used by other threads; interrupt is used instead");
            return RuleSpec.TimeoutMode.INTERRUPT;
        }
        return spec.timeoutMode;
    }

    private Retry retry(RetrySpec retry) {
        RetryBudget budget = retry.budget == null
                ? null
                : new RetryBudget(retry.budget, rule.lasting("retry budget", RetryBudget::newBalance));
        return new Retry(retry.attempts, retry.delay, retry.maxDelay, budget, UsedArguments.of(target));
    }

    private Hedge hedge(HedgeSpec hedge) {
        target.returned.requireReplaceable(target, "it is not hedged");
        if (!target.returned.isAsync() || target.returned.hasManyItems()) {
            throw new LinkException(target.woven + (target.returned.isAsync() ? " returns a stream" : " blocks")
                    + ", so it is not hedged; hedge a method that returns a future or one lazy value, such as a Mono");
        }
        RetryBudget budget = new RetryBudget(hedge.budget, rule.lasting("hedge budget", RetryBudget::newBalance));
        return new Hedge(hedge.delay, rule.scheduler, budget, UsedArguments.of(target));
    }

    private Fallback fallback(FallbackSpec entry) {
        if (entry.method != null) {
            FallbackMethod method = new FallbackMethod(entry.method, "fallback " + entry.position, target);
            Gate gate = new Gate(rule.breaker(entry.breaker), rule.status, false, false);
            describeCaller(gate);
            return Fallback.method(gate, method::choose);
        }
        if (entry.lastGood != null) {
            LastGood lastGood = new LastGood(CallKeys.forCache(entry.lastGood, target), cache(entry.lastGood));
            enforce("last-good", () -> lastGood);
            return lastGood;
        }
        return Fallback.value(Constants.link(requireNonNull(entry.value), target));
    }

    private ResultCache cache(CacheSpec settings) {
        target.returned.requireReplaceable(target, "nothing is kept");
        if (target.returned.isStream()) {
            throw new LinkException(target.woven + " returns a stream or an AutoCloseable, and those are never kept");
        }
        if (target.returned.isAsyncButNotFollowed()) {
            throw new LinkException(
                    "nothing is kept, since the agent cannot see how a call of " + target.woven + " ends");
        }
        if (placement.filtersResult()) {
            throw new LinkException("nothing is kept, since @PostFilter changes the result of " + target.woven
                    + " for each caller; protect the method that fetches it");
        }
        return rule.cache(settings, target.subject, target.woven);
    }

    private Injection injection(InjectSpec inject) {
        if (inject.exception == null) {
            return new Injection(inject.percent, inject.delay, null);
        }
        ExceptionMaker maker = ExceptionMaker.constructing(target.load(inject.exception), target, false);
        String message = "injected by Retrofuse rule " + spec.name;
        return new Injection(inject.percent, inject.delay, () -> maker.make(message, null));
    }
}
