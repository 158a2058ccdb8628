package dev.retrofuse.agent.proxy;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.guard.call.AccessDenials;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Outcome.Kind;
import dev.retrofuse.agent.guard.call.Policy;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.call.Step;
import dev.retrofuse.agent.guard.concurrent.Pending;
import dev.retrofuse.agent.guard.dispatch.Detour;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.guard.fallback.Fallback;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.internal.Causes;
import java.util.function.BiFunction;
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

    private static final Attribute<Interception> OF_CALL = new Attribute<>();

    /** Corrects the outcome of an attempt in which an interceptor, and not the bean, had the last word. */
    public static final Policy<Attempt> REVIEW = new Policy<Attempt>() {
        @Override
        public Stage<Attempt> stage() {
            return Stage.BODY;
        }

        @Override
        public boolean allowsInline() {
            return true;
        }

        @Override
        public Pending<Outcome> apply(Attempt attempt, Step<Attempt> next) {
            Interception interception = OF_CALL.get(attempt.call);
            return interception == null || !interception.reachesBean
                    ? next.run(attempt)
                    : next.run(attempt).then(ran -> interception.review(attempt, ran));
        }
    };

    private final Interceptors interceptors;
    private final StandIns standIns;
    private final boolean reachesBean;
    private @Nullable Call call;
    private @Nullable OriginalArguments original;
    private boolean argumentsChanged;
    private @Nullable BeanCall lastAttempt;
    private @Nullable BeanCall lastStandIn;

    /** @param reachesBean false if the interceptors may do the method's work themselves, or later */
    Interception(Interceptors interceptors, StandIns standIns, boolean reachesBean) {
        this.interceptors = interceptors;
        this.standIns = standIns;
        this.reachesBean = reachesBean;
    }

    /**
     * Guards the call outside all the proxy's interceptors. With {@code Detour} as the return type, verifying a caller
     * would load the bridge, which {@code check} runs without.
     */
    static Activation aroundProxy(Guard guard, StandIns standIns, boolean reachesBean) {
        return new Detour((proxy, arguments) -> new Interception((call, bean) -> bean.runProxy(), standIns, reachesBean)
                .call(guard, requireNonNull(proxy), arguments));
    }

    /** The entry, run where the bean would run and on the real bean, if its call is one that needs that. */
    public static Fallback intercepted(Fallback entry) {
        return request -> {
            Interception interception = OF_CALL.get(request.call);
            return interception == null || interception.standIns != StandIns.INTERCEPTED
                    ? entry.answer(request)
                    : interception.standIn((bean, arguments) -> entry.answer(request.on(bean, arguments)));
        };
    }

    /** Returns or throws what the proxy's caller is to get. */
    @Nullable
    Object call(Guard guard, Object proxy, @Nullable Object[] arguments) throws Throwable {
        original = standIns == StandIns.INTERCEPTED ? new OriginalArguments(arguments) : null;
        Object answer = guard.call(proxy, arguments, this::prepare);
        if (standIns != StandIns.INTERCEPTED) {
            return answer;
        }
        for (BeanCall trip : new BeanCall[] {lastStandIn, lastAttempt}) {
            if (trip != null && trip.hasDelivered && trip.result == answer) {
                return trip.delivered;
            }
        }
        // The interceptors have not seen it, so it is another call's.
        boolean servedFromCache = !argumentsChanged;
        BeanCall bean = new BeanCall(
                requireNonNull(call),
                (self, given) -> servedFromCache && argumentsChanged ? null : answer,
                this::arrived);
        try {
            travel(bean);
        } catch (Throwable thrown) {
            if (!(servedFromCache && argumentsChanged)) {
                throw thrown;
            }
        }
        return servedFromCache && argumentsChanged ? call(guard, proxy, arguments) : bean.delivered;
    }

    /** Whether this is what the last run of the body gave, and not a fallback's or a cache's answer. */
    boolean cameFromBody(@Nullable Object answer) {
        return lastAttempt != null && lastAttempt.hasDelivered && lastAttempt.delivered == answer;
    }

    /** The caches keep the bean's own result, since the interceptors see it again when it is served. */
    private @Nullable Object attempt(Call started) throws Throwable {
        BeanCall bean = new BeanCall(started, null, this::arrived);
        lastAttempt = bean;
        travel(bean);
        return standIns == StandIns.INTERCEPTED ? bean.result : bean.delivered;
    }

    private Outcome review(Attempt attempt, Outcome ran) {
        BeanCall bean = requireNonNull(lastAttempt);
        Throwable thrown = ran.thrown();
        if (thrown != null) {
            return bean.thrown != null || isInfrastructure(thrown) ? ran : ran.countedAs(Kind.CANCELLED);
        }
        if (bean.thrown != null) {
            attempt.countIfFailure(bean.thrown);
        }
        return bean.reached && bean.thrown == null ? ran : Outcome.of(Kind.CANCELLED, ran.value());
    }

    private @Nullable Outcome standIn(
            BiFunction<@Nullable Object, @Nullable Object[], @Nullable Pending<Outcome>> answer) {
        StandIn standIn = new StandIn(answer);
        BeanCall bean = new BeanCall(requireNonNull(call), standIn, this::arrived);
        Outcome ending;
        try {
            lastStandIn = bean;
            travel(bean);
            ending = standIn.asked ? standIn.outcome : Outcome.of(Kind.CANCELLED, bean.delivered);
        } catch (Throwable thrown) {
            boolean callerWasLetIn = lastAttempt != null && lastAttempt.reached;
            boolean refusesCaller = AccessDenials.isDenial(thrown) || !(callerWasLetIn || isInfrastructure(thrown));
            ending = Outcome.threw(refusesCaller ? Kind.CANCELLED : Kind.FAILURE, thrown);
        }
        return standIn.asked && (standIn.outcome == null || !standIn.outcome.isValue()) ? standIn.outcome : ending;
    }

    private void prepare(Call started) {
        call = started;
        OF_CALL.set(started, this);
        started.replaceBody((self, given) -> attempt(started));
        if (standIns == StandIns.OFF) {
            started.forbidStandIns();
        }
        if (argumentsChanged) {
            started.forbidCaches();
        }
    }

    /** An interceptor that narrows the arguments for this caller makes it another call than its cache key says. */
    private void arrived(@Nullable Object[] arguments) {
        if (original != null && !original.areStill(arguments)) {
            argumentsChanged = true;
            requireNonNull(call).forbidCaches();
        }
    }

    private void travel(BeanCall bean) throws Throwable {
        bean.delivered = interceptors.proceed(requireNonNull(call), bean);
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
    interface Interceptors {
        @Nullable
        Object proceed(Call call, BeanCall bean) throws Throwable;
    }

    /** How fallbacks and caches may answer. */
    enum StandIns {
        /** No interceptor inside the rule can be an access check. */
        DIRECT,
        INTERCEPTED,
        /** An access check may be inside the rule, and cannot be applied to them. */
        OFF
    }

    /** A fallback in the bean's place. It runs once, though a retrying interceptor may ask again. */
    private static final class StandIn implements Invoker {
        private final BiFunction<@Nullable Object, @Nullable Object[], @Nullable Pending<Outcome>> answer;
        boolean asked;

        /** Null if the entry does not apply. */
        @Nullable
        Outcome outcome;

        StandIn(BiFunction<@Nullable Object, @Nullable Object[], @Nullable Pending<Outcome>> answer) {
            this.answer = answer;
        }

        /** What the fallback threw goes on through the interceptors, and so rolls a transaction back. */
        @Override
        public @Nullable Object invoke(@Nullable Object bean, @Nullable Object[] arguments) throws Throwable {
            if (!asked) {
                asked = true;
                Pending<Outcome> answered =
                        Exemption.<@Nullable Pending<Outcome>>asAgent(() -> answer.apply(bean, arguments));
                outcome = answered == null ? null : answered.now();
            }
            Throwable thrown = outcome == null ? null : outcome.thrown();
            if (thrown != null) {
                throw thrown;
            }
            return outcome == null ? null : outcome.value();
        }
    }
}
