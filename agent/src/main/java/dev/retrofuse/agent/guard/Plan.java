package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.status.WovenMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The parts of a {@link Guard}, as the linker finds them. What is left null, the rule does not set or pay for. */
public final class Plan {
    final Rule rule;
    final Breaker breaker;
    final WovenMethod method;
    final Invoker body;
    final Scheduler scheduler;
    final OwnExceptions exceptions;

    public Judge judge = new Judge(null, null, null);
    public boolean observing;
    public boolean setsUp;
    public boolean oncePerReceiver;

    /** False if the method is woven for the sake of some of its receivers only. */
    public boolean coversEveryReceiver = true;

    /** Lets a policy see the arguments just before the body runs. */
    public UnaryOperator<Invoker> watchingBody = UnaryOperator.identity();

    public @Nullable ProxyLayer proxy;
    public @Nullable AsyncStyle style;
    public Guard.@Nullable KeyReader key;
    public @Nullable Idempotency idempotency;
    public final List<Fallback> fallbacks = new ArrayList<>();
    public @Nullable Retry retry;
    public @Nullable Timeout timeout;
    public @Nullable Injection injection;

    public Plan(
            Rule rule,
            Breaker breaker,
            WovenMethod method,
            Invoker body,
            Scheduler scheduler,
            OwnExceptions exceptions) {
        this.rule = rule;
        this.breaker = breaker;
        this.method = method;
        this.body = body;
        this.scheduler = scheduler;
        this.exceptions = exceptions;
    }

    /** Whether some step must be on the stack while the body runs, or decides whether and where it runs. */
    boolean wrapsTheBody() {
        return setsUp
                || oncePerReceiver
                || idempotency != null
                || retry != null
                || injection != null
                || (timeout != null && !observing)
                || fallbacks.stream().anyMatch(LastGood.class::isInstance);
    }

    /** Whether a body that returns a publisher may run before anything subscribes, and reads its keys if so. */
    boolean prepareAssembly(Call call) {
        if (injection != null || oncePerReceiver || setsUp || (timeout != null && timeout.abandons && !observing)) {
            return false;
        }
        for (Fallback entry : fallbacks) {
            if (entry instanceof LastGood) {
                call.cacheKey(((LastGood) entry).key);
            }
        }
        return idempotency == null || idempotency.isFirstOfItsKey(call);
    }

    /** From the inside out. */
    Step<Call> assemble(Fallbacks chain) {
        Step<Attempt> run = attempt -> attempt.invoke(attempt.call.body);
        if (injection != null) {
            run = injection.around(run);
        }
        if (timeout != null) {
            run = timeout.around(run, observing);
        }
        Step<Call> call = onPermit(breaker, setsUp ? SetUp.around(run) : run);
        if (retry != null) {
            call = retry.around(call);
        }
        for (Fallback entry : fallbacks) {
            if (entry instanceof LastGood) {
                call = ((LastGood) entry).remembering(call);
            }
        }
        call = chain.around(call);
        if (oncePerReceiver) {
            call = OncePerReceiver.around(call, setsUp);
        }
        return idempotency == null ? call : idempotency.around(call, chain, timeout);
    }

    private static Step<Call> onPermit(Breaker breaker, Step<Attempt> run) {
        Step<Call> attempt = call -> new Attempt(call, true).runOn(breaker, run);
        return call -> {
            Assembly assembly = call.assembly;
            call.assembly = null;
            Pending first = assembly == null ? null : assembly.firstAttempt(call, attempt);
            return first != null ? first : attempt.run(call);
        };
    }
}
