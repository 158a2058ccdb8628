package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.CacheSpec;
import dev.retrofuse.agent.config.FallbackSpec;
import dev.retrofuse.agent.config.InjectSpec;
import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.RetrySpec;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.guard.Fallback;
import dev.retrofuse.agent.guard.Idempotency;
import dev.retrofuse.agent.guard.Injection;
import dev.retrofuse.agent.guard.LastGood;
import dev.retrofuse.agent.guard.Plan;
import dev.retrofuse.agent.guard.ResultCache;
import dev.retrofuse.agent.guard.Retry;
import dev.retrofuse.agent.guard.Timeout;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.proxy.Placement;
import dev.retrofuse.agent.status.FallbackCounts;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Links each key of a rule to one method. */
final class Planner {
    private final Target target;
    private final LiveRule rule;
    private final RuleSpec spec;
    private final Placement placement;

    Planner(Target target) {
        this.target = target;
        this.rule = target.rule;
        this.spec = rule.spec;
        this.placement = new Placement(target.woven, target.method.type, target.subject, rule.status);
    }

    Plan plan() throws ReflectiveOperationException {
        boolean setsUp = spec.setUp.stream().anyMatch(this::names);
        UsedArguments used = spec.retry == null || setsUp ? null : new UsedArguments(target);
        Plan plan = new Plan(
                rule.rule,
                rule.breaker(spec.breaker),
                target.woven,
                target.method.body(),
                rule.scheduler,
                new AppExceptions(target));
        if (used != null) {
            plan.watchingBody = used::watching;
        }
        plan.observing = spec.mode == Mode.OBSERVE;
        plan.setsUp = setsUp;
        plan.oncePerReceiver = spec.oncePerReceiver && hasReceiver();
        plan.judge = Verdicts.judge(target, !plan.setsUp);
        plan.style = target.returned.style(target);
        plan.key = spec.key.isEmpty() ? null : CallKeys.forBreaker(spec.key, target);
        plan.timeout = spec.timeout == null ? null : new Timeout(spec.timeout, abandons(), rule.scheduler);

        if (!plan.setsUp) {
            target.returned.warnIfLazy(target);
            linkAnswers(plan, used);
        }
        placement.hasStandIns = !spec.fallbacks.isEmpty() || spec.idempotency != null;
        placement.returnsAsync = plan.style != null;
        plan.proxy = target.method.isStatic() ? null : placement.layer(target.method.owner);
        return plan;
    }

    /** What repeats a call or stands in for it, none of which suits a method that only prepares one. */
    private void linkAnswers(Plan plan, @Nullable UsedArguments used) {
        // Linked in observe mode too, so that their problems show before anybody relies on them.
        List<Fallback> fallbacks = fallbacks();
        CacheSpec once = spec.idempotency;
        Idempotency idempotency = once == null
                ? null
                : target.optionally("idempotency", () -> new Idempotency(CallKeys.forCache(once, target), cache(once)));
        InjectSpec inject = spec.inject;
        Injection injection = inject == null ? null : target.optionally("inject", () -> injection(inject));
        if (!plan.observing) {
            plan.fallbacks.addAll(fallbacks);
            plan.idempotency = idempotency;
            plan.injection = injection;
            RetrySpec retry = spec.retry;
            plan.retry = retry == null || used == null
                    ? null
                    : new Retry(retry.attempts, retry.delay, retry.maxDelay, retry.budget, used::areUnused);
        }
    }

    private boolean names(MethodPattern pattern) {
        return pattern.matches(target.woven.name, target.method.type.parameterList())
                && ClassFiles.isA(target.subject, pattern.type::matches);
    }

    private boolean hasReceiver() {
        if (target.method.isStatic()) {
            target.problem("once-per", target.woven + " is static, so each of its calls counts");
        }
        return !target.method.isStatic();
    }

    private boolean abandons() {
        boolean asked = spec.timeoutMode == RuleSpec.TimeoutMode.ABANDON;
        if (asked && Modifier.isSynchronized(target.woven.modifiers)) {
            target.problem(
                    "timeout-mode",
                    "abandon is refused on synchronized " + target.woven
                            + ", whose worker would wait for the caller's own lock; interrupt is used instead");
            return false;
        }
        return asked;
    }

    private List<Fallback> fallbacks() {
        List<Fallback> linked = new ArrayList<>();
        for (FallbackSpec entry : spec.fallbacks) {
            Fallback fallback = target.optionally("fallback " + entry.position, () -> fallback(entry));
            if (fallback != null) {
                linked.add(fallback);
            }
        }
        return linked;
    }

    private Fallback fallback(FallbackSpec entry) {
        FallbackCounts counts = rule.fallbackCounts.get(entry.position - 1);
        if (entry.method != null) {
            FallbackMethod method = new FallbackMethod(entry.method, "fallback " + entry.position, target);
            return Fallback.method(counts, rule.breaker(entry.breaker), method::choose);
        }
        if (entry.lastGood != null) {
            return new LastGood(counts, CallKeys.forCache(entry.lastGood, target), cache(entry.lastGood));
        }
        return Fallback.value(counts, Constants.link(requireNonNull(entry.valueJson), target));
    }

    private ResultCache cache(CacheSpec settings) {
        if (target.returned.isStream()) {
            throw new Unfit(target.woven + " returns a stream or an AutoCloseable, and those are never kept");
        }
        if (target.returned.isAsyncButNotFollowed()) {
            throw new Unfit("nothing is kept, since the agent cannot see how a call of " + target.woven + " ends");
        }
        if (placement.filtersResult()) {
            throw new Unfit("nothing is kept, since @PostFilter changes the result of " + target.woven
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
