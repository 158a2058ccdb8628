package dev.retrofuse.agent.guard.dispatch;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.guard.call.Invoker;
import org.jspecify.annotations.Nullable;

/** Has the advice skip the body, and runs other code in its place. */
public final class Detour extends Activation {
    private final Invoker instead;

    public Detour(Invoker instead) {
        this.instead = instead;
        this.skipsBody = true;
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
