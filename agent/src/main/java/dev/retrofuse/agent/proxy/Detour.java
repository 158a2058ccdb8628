package dev.retrofuse.agent.proxy;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.guard.BeanCall;
import dev.retrofuse.agent.guard.Call;
import dev.retrofuse.agent.guard.Guard;
import dev.retrofuse.agent.guard.Interception;
import dev.retrofuse.agent.guard.Invoker;
import org.jspecify.annotations.Nullable;

/** Runs other code in place of a proxy's method. */
final class Detour extends Activation {
    private final Invoker instead;

    Detour(Invoker instead) {
        this.instead = instead;
        this.skipsBody = true;
    }

    /**
     * Guards the call outside all the proxy's interceptors. With {@code Detour} as the return type, verifying a caller
     * would load the bridge, which {@code check} runs without.
     */
    static Activation aroundProxy(Guard guard, Interception.StandIns standIns, boolean reachesBean) {
        Interception.Interceptors all = new Interception.Interceptors() {
            @Override
            public @Nullable Object proceed(Call call, BeanCall bean) throws Throwable {
                return bean.throughProxy(call);
            }

            @Override
            public boolean reachBean() {
                return reachesBean;
            }
        };
        return new Detour((proxy, arguments) ->
                guard.callThrough(new Interception(all, standIns), requireNonNull(proxy), arguments));
    }

    @Override
    public boolean trySucceed() {
        return false;
    }

    @Override
    public @Nullable Object finish(
            @Nullable Object self, @Nullable Object[] arguments, @Nullable Object result, @Nullable Throwable thrown)
            throws Throwable {
        return instead.invoke(self, arguments);
    }
}
