package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.bridge.Activation;
import org.jspecify.annotations.Nullable;

/**
 * The far end of one trip through a proxy's interceptors. It notes whether they reached the bean and how that ended,
 * and it can answer in the bean's place.
 */
public final class BeanCall extends Activation {
    private static final ThreadLocal<@Nullable BeanCall> EXPECTED = new ThreadLocal<>();

    boolean reached;

    @Nullable
    Object result;

    @Nullable
    Throwable thrown;

    /** What came back out of the interceptors, which may have replaced the result. */
    @Nullable
    Object delivered;

    boolean hasDelivered;

    private final Guard guard;
    private final @Nullable Invoker standIn;

    BeanCall(Guard guard, @Nullable Invoker standIn) {
        this.guard = guard;
        this.standIn = standIn;
        this.skipsBody = standIn != null;
    }

    /** The trip that this thread is on, if a call of this guard's method is its arrival at the bean. */
    static @Nullable BeanCall expectedBy(Guard atBean) {
        BeanCall expected = EXPECTED.get();
        boolean arrives = expected != null
                && !expected.running
                && expected.guard.rule == atBean.rule
                && expected.guard.method.name.equals(atBean.method.name);
        return arrives ? expected : null;
    }

    /** For interceptors that the agent cannot list: runs the proxy's own code, and the bean's advice reports here. */
    public @Nullable Object throughProxy(Call call) throws Throwable {
        BeanCall outer = EXPECTED.get();
        EXPECTED.set(this);
        try {
            return call.invoke(Frame.innermostMarkOr(call), guard.body, guard.method);
        } finally {
            EXPECTED.set(outer);
        }
    }

    /** For interceptors that the agent runs itself: this is the last of them. */
    public @Nullable Object arrive(@Nullable Object self, @Nullable Object[] arguments, Invoker bean) throws Throwable {
        reached = true;
        thrown = null;
        try {
            result = (standIn != null ? standIn : bean).invoke(self, arguments);
            return result;
        } catch (Throwable e) {
            thrown = e;
            throw e;
        }
    }

    public boolean isStandIn() {
        return standIn != null;
    }

    @Override
    public boolean trySucceed() {
        return false;
    }

    @Override
    public @Nullable Object finish(
            @Nullable Object self, @Nullable Object[] arguments, @Nullable Object returned, @Nullable Throwable failure)
            throws Throwable {
        return arrive(self, arguments, (bean, given) -> {
            if (failure != null) {
                throw failure;
            }
            return returned;
        });
    }
}
