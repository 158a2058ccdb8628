package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.Outcome.Kind;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.internal.Causes;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One call whose rule has some of the app's interceptors between itself and the bean. The call is judged by what the
 * bean did, and whatever answers in the bean's place, a fallback or a cache, passes the same interceptors.
 */
public final class Interception {
    /** What an interceptor throws when the database or the network fails it, as at the start or end of a transaction. */
    private static final Pattern INFRASTRUCTURE = Pattern.compile("java\\.io\\.IOException|java\\.sql\\..*"
            + "|org\\.springframework\\.(transaction|dao)\\..*|(javax|jakarta)\\.(transaction|persistence)\\..*"
            + "|.*(Timeout|TransactionRolledback(Local)?)Exception");

    private final Interceptors interceptors;
    private final StandIns standIns;
    private @Nullable BeanCall lastAttempt;
    private @Nullable BeanCall lastStandIn;

    public Interception(Interceptors interceptors, StandIns standIns) {
        this.interceptors = interceptors;
        this.standIns = standIns;
    }

    /** Whether this is what the last run of the body gave, and not a fallback's or a cache's answer. */
    public boolean cameFromBody(@Nullable Object answer) {
        return lastAttempt != null && lastAttempt.hasDelivered && lastAttempt.delivered == answer;
    }

    @Nullable
    Object delivered() {
        return requireNonNull(lastAttempt).delivered;
    }

    boolean allowsStandIns() {
        return standIns != StandIns.OFF;
    }

    /** Whether the bean's own code, rather than an interceptor, threw in the last attempt. */
    boolean beanThrew() {
        return lastAttempt != null && lastAttempt.thrown != null;
    }

    /** Runs the body. The caches keep the bean's own result, since the interceptors see it again when it is served. */
    @Nullable
    Object attempt(Call call) throws Throwable {
        BeanCall bean = new BeanCall(call.guard, null);
        lastAttempt = bean;
        travel(call, bean);
        return standIns == StandIns.INTERCEPTED ? bean.result : bean.delivered;
    }

    /** Corrects the outcome of an attempt in which an interceptor, and not the bean, had the last word. */
    Outcome review(Attempt attempt, Outcome ran) {
        BeanCall bean = requireNonNull(lastAttempt);
        if (!interceptors.reachBean()) {
            return ran;
        }
        Throwable thrown = ran.thrown();
        if (thrown != null) {
            return bean.thrown != null || isInfrastructure(thrown) ? ran : ran.countedAs(Kind.CANCELLED);
        }
        if (bean.thrown != null) {
            attempt.countIfFailure(bean.thrown);
        }
        return bean.reached && bean.thrown == null ? ran : Outcome.standIn(Kind.CANCELLED, ran.value());
    }

    /** Gets the answer where the bean would run, with the real bean as the call's receiver. */
    Pending standIn(Call call, Supplier<Pending> answer) {
        if (standIns != StandIns.INTERCEPTED) {
            return answer.get();
        }
        StandIn standIn = new StandIn(call, answer);
        BeanCall bean = new BeanCall(call.guard, standIn);
        lastStandIn = bean;
        Outcome ending;
        try {
            travel(call, bean);
            ending = standIn.outcome != null ? standIn.outcome : Outcome.standIn(Kind.CANCELLED, bean.delivered);
        } catch (Throwable thrown) {
            boolean callerWasLetIn = lastAttempt != null && lastAttempt.reached;
            boolean refusesCaller = Denials.isDenial(thrown) || !(callerWasLetIn || isInfrastructure(thrown));
            ending = Outcome.threw(refusesCaller ? Kind.CANCELLED : Kind.FAILURE, thrown);
        }
        return standIn.hasNoValue() ? requireNonNull(standIn.outcome) : ending;
    }

    /** The call's value as the interceptors left it. One that they have not seen, from another call, passes them now. */
    Outcome deliver(Call call, Outcome outcome) {
        if (standIns != StandIns.INTERCEPTED || !outcome.isValue()) {
            return outcome;
        }
        for (BeanCall trip : new BeanCall[] {lastStandIn, lastAttempt}) {
            if (trip != null && trip.hasDelivered && trip.result == outcome.value()) {
                return Outcome.standIn(outcome.kind, trip.delivered);
            }
        }
        return deliver(call, requireNonNull(standIn(call, () -> outcome).now()));
    }

    private void travel(Call call, BeanCall bean) throws Throwable {
        bean.delivered = interceptors.proceed(call, bean);
        bean.hasDelivered = true;
        if (!bean.reached || bean.thrown != null) {
            bean.result = bean.delivered;
        }
    }

    private static boolean isInfrastructure(Throwable thrown) {
        return Causes.find(
                        thrown,
                        cause -> ClassFiles.isA(
                                cause.getClass(),
                                name -> INFRASTRUCTURE.matcher(name).matches()))
                != null;
    }

    /** The part of a proxy that lies inside the rule. */
    public interface Interceptors {
        @Nullable
        Object proceed(Call call, BeanCall bean) throws Throwable;

        /** False if they may do the method's work themselves, or later, so that not reaching the bean says nothing. */
        boolean reachBean();
    }

    /** How fallbacks and caches may answer. */
    public enum StandIns {
        /** No interceptor inside the rule can be an access check. */
        DIRECT,
        INTERCEPTED,
        /** An access check may be inside the rule, and cannot be applied to them. */
        OFF
    }

    private static final class StandIn implements Invoker {
        private final Call call;
        private final Supplier<Pending> answer;

        @Nullable
        Outcome outcome;

        StandIn(Call call, Supplier<Pending> answer) {
            this.call = call;
            this.answer = answer;
        }

        boolean hasNoValue() {
            return outcome != null && (outcome == Outcome.SKIPPED || !outcome.isValue());
        }

        /** It runs once, though a retrying interceptor may ask again. What it threw rolls a transaction back. */
        @Override
        public @Nullable Object invoke(@Nullable Object bean, @Nullable Object[] arguments) throws Throwable {
            Object proxy = call.self;
            call.self = bean;
            try {
                outcome =
                        outcome != null ? outcome : requireNonNull(answer.get().now());
            } finally {
                call.self = proxy;
            }
            Throwable thrown = outcome.thrown();
            if (thrown != null) {
                throw thrown;
            }
            return outcome.value();
        }
    }
}
