package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Ticket;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A rule linked to one method of one class: its steps, and the ways into them. */
public final class Guard {
    final Rule rule;
    final Breaker breaker;
    final WovenMethod method;
    final Invoker body;
    final Scheduler scheduler;
    final Judge judge;
    final OwnExceptions exceptions;
    final boolean observing;
    final boolean hasTimeout;
    final boolean recovers;

    /** Null for a blocking method. */
    final @Nullable AsyncStyle style;

    /** Set once the first fallback has shown that it qualifies. Its fields are final, so a race is harmless. */
    @Nullable
    Shortcut shortcut;

    final @Nullable ProxyLayer proxy;

    private final UnaryOperator<Invoker> watchingBody;
    private final boolean hasStandIns;
    private final Predicate<Call> mayAssemble;
    private final @Nullable KeyReader key;
    private final Fallbacks fallbacks;
    private final Step<Call> steps;
    private final @Nullable Timeout timeout;

    /** The body runs where it stands, between the two halves of the advice, and is never called again. */
    private final boolean inPlace;

    private final boolean plain;
    private final boolean light;

    public Guard(Plan plan) {
        rule = plan.rule;
        breaker = plan.breaker;
        method = plan.method;
        body = plan.body;
        watchingBody = plan.watchingBody;
        proxy = plan.proxy;
        mayAssemble = plan::prepareAssembly;
        recovers = !plan.fallbacks.isEmpty() || plan.retry != null;
        hasStandIns = !plan.fallbacks.isEmpty() || plan.idempotency != null;
        scheduler = plan.scheduler;
        judge = plan.judge;
        exceptions = plan.exceptions;
        observing = plan.observing;
        style = plan.style;
        key = plan.key;
        timeout = plan.timeout;
        hasTimeout = timeout != null;
        fallbacks = new Fallbacks(plan.fallbacks);
        steps = plan.assemble(fallbacks);
        inPlace = style == null && !plan.wrapsTheBody();
        boolean onlyCounts =
                inPlace && proxy == null && plan.coversEveryReceiver && !hasTimeout && !judge.readsResults();
        plain = onlyCounts && key == null && breaker.isBare();
        light = onlyCounts && !plain && breaker.gate.tuning().suitsStopwatch();
    }

    /** Guards a call at a place among its proxy's interceptors. */
    public @Nullable Object callThrough(Interception interception, Object self, @Nullable Object[] arguments)
            throws Throwable {
        Call call = new Call(
                this,
                self,
                arguments,
                Exemption.<@Nullable String>asAgent(() -> keyOf(self, arguments)),
                Frame.firstFree().outerMarks());
        call.interception = interception;
        call.body = watchingBody.apply((proxy, given) -> interception.attempt(call));
        if (!call.isNested()) {
            return answer(call);
        }
        call.invokeBody();
        return interception.delivered();
    }

    public boolean isClosedFor(Object self, @Nullable Object[] arguments) {
        return breaker.forKey(Exemption.<@Nullable String>asAgent(() -> keyOf(self, arguments)))
                .machine
                .isClosed();
    }

    Invoker watchedBody() {
        return watchingBody.apply(body);
    }

    /** Whether the method has shown that it checks access itself, where no fallback or cache would pass the check. */
    boolean deniesInBody() {
        return !rule.methodsThatDeny.isEmpty() && rule.methodsThatDeny.contains(method.nameAndDescriptor);
    }

    void noteDenialInBody(Throwable denial) {
        rule.methodsThatDeny.add(method.nameAndDescriptor);
        if (hasStandIns) {
            rule.status.problem(method + " refused a caller with "
                    + denial.getClass().getName()
                    + ". Fallbacks and caches would bypass that check, so they are off for this method;"
                    + " protect the method that it calls after the check");
        }
    }

    /** Whether a healthy call needs only its breaker's count. */
    boolean isPlain() {
        return plain;
    }

    /** Whether it would be plain, but for a key or a slow-call limit. */
    boolean isLight() {
        return light;
    }

    @Nullable
    String keyOf(@Nullable Object self, @Nullable Object[] arguments) {
        return key == null ? null : key.read(self, arguments);
    }

    /** Null if the body is not to run in place, and {@link #answer} takes over. */
    @Nullable
    Attempt startInPlace(Call call) {
        if (!inPlace) {
            return null;
        }
        Attempt attempt = new Attempt(call, true);
        Outcome admitted = requireNonNull(attempt.admit(breaker).now());
        if (admitted != Outcome.GO_AHEAD) {
            call.refusal = admitted;
            return null;
        }
        if (timeout != null) {
            timeout.observe(attempt);
        }
        return attempt;
    }

    @Nullable
    Object finishInPlace(Attempt attempt, @Nullable Object result, @Nullable Throwable thrown) throws Throwable {
        Outcome ran;
        Outcome answer;
        try {
            if (attempt.watch != null) {
                attempt.watch.stop();
            }
            ran = attempt.settle(thrown == null ? attempt.returned(result) : attempt.threw(thrown));
            answer = requireNonNull(fallbacks.recover(attempt.call, ran).now());
        } catch (Throwable fault) {
            Log.fault("ending a call", fault);
            return Activation.UNTOUCHED;
        }
        return answer == ran ? Activation.UNTOUCHED : deliver(attempt.call, answer);
    }

    /** Answers a call whose body has not run. */
    @Nullable
    Object answer(Call call) throws Throwable {
        return style != null
                ? style.present(call)
                : deliver(call, requireNonNull(run(call).now()));
    }

    @Nullable
    Assembly assemble(Call call) {
        return mayAssemble.test(call) ? Assembly.of(call, timeout) : null;
    }

    Pending run(Call call) {
        try {
            return call.refusal != null ? fallbacks.recover(call, call.refusal) : steps.run(call);
        } catch (Throwable fault) {
            Log.fault("guarding a call", fault);
            return call.lastRun != null ? call.lastRun : runUnguarded(call);
        }
    }

    /** Entries are separate per breaker key, so a call whose key could not be read shares with nobody. */
    @Nullable
    EntryKey cacheKey(Call call, CacheKey source) {
        return key != null && call.key == null ? null : source.of(call);
    }

    Pending runUnguarded(Call call) {
        Attempt attempt = new Attempt(call, true);
        attempt.hold(breaker, new Ticket(Admission.UNCOUNTED));
        return attempt.invoke(call.body);
    }

    private @Nullable Object deliver(Call call, Outcome outcome) throws Throwable {
        Outcome given = call.interception == null ? outcome : call.interception.deliver(call, outcome);
        if (given.isValue()) {
            return given.value();
        }
        throw call.exceptionOf(given);
    }

    /** Reads a rule's {@code key}; null sends the call to the parent breaker. */
    public interface KeyReader {
        @Nullable
        String read(@Nullable Object self, @Nullable Object[] arguments);
    }
}
