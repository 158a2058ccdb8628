package dev.retrofuse.agent.proxy;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.dispatch.ExpectedCall;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The far end of one trip through a proxy's interceptors. It notes whether they reached the bean and how that ended,
 * and it can answer in the bean's place.
 */
final class BeanCall extends ExpectedCall {
    boolean reached;

    @Nullable
    Object result;

    @Nullable
    Throwable thrown;

    /** What came back out of the interceptors, which may have replaced the result. */
    @Nullable
    Object delivered;

    boolean hasDelivered;

    private final @Nullable Invoker standIn;
    private final Consumer<@Nullable Object[]> onArrival;

    BeanCall(Call call, @Nullable Invoker standIn, Consumer<@Nullable Object[]> onArrival) {
        super(call);
        this.onArrival = onArrival;
        this.standIn = standIn;
        this.skipsBody = standIn != null;
    }

    /** The interceptors have let the call through. */
    @Nullable
    Object arrive(@Nullable Object self, @Nullable Object[] arguments, Invoker bean) throws Throwable {
        reached = true;
        thrown = null;
        onArrival.accept(arguments);
        try {
            result = (standIn != null ? standIn : bean).invoke(self, arguments);
            return result;
        } catch (Throwable e) {
            thrown = e;
            throw e;
        }
    }

    boolean isStandIn() {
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
