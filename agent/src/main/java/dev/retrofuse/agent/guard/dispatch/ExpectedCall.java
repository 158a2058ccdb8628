package dev.retrofuse.agent.guard.dispatch;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Frame;
import dev.retrofuse.agent.guard.call.ProtectedMethod;
import org.jspecify.annotations.Nullable;

/** Takes the place of the rule at a bean, for a call that is being guarded at the bean's proxy. */
public abstract class ExpectedCall extends Activation {
    private static final ThreadLocal<@Nullable ExpectedCall> EXPECTED = new ThreadLocal<>();

    private final Call call;

    protected ExpectedCall(Call atProxy) {
        this.call = atProxy;
    }

    /** Whether this thread is in a proxy whose call has yet to reach its bean. */
    static boolean isAwaited() {
        ExpectedCall expected = EXPECTED.get();
        return expected != null && !expected.running;
    }

    /** Null unless a call of this method is the arrival that this thread expects. */
    static @Nullable ExpectedCall take(ProtectedMethod atBean) {
        ExpectedCall expected = EXPECTED.get();
        if (expected == null
                || expected.running
                || expected.call.method.gate.rule != atBean.gate.rule
                || !expected.call.method.woven.name.equals(atBean.woven.name)) {
            return null;
        }
        expected.running = true;
        return expected;
    }

    /** Runs the proxy's own code, and expects it to call the bean on this thread. */
    public final @Nullable Object runProxy() throws Throwable {
        ExpectedCall outer = EXPECTED.get();
        EXPECTED.set(this);
        try {
            return call.invokeWovenMethod(Frame.currentScope());
        } finally {
            EXPECTED.set(outer);
        }
    }
}
