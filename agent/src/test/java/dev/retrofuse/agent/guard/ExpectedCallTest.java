package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.dispatch.ExpectedCall;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that is guarded at a proxy must be recognised when it reaches the bean. */
class ExpectedCallTest extends GuardFixture {
    Call atProxy;
    Runnable body = () -> {
        throw new IllegalStateException();
    };
    int arrivals;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void alsoAfterTheBeanHasBeenCalledDirectly(boolean keyed) throws Throwable {
        Woven method = blocking(plan -> {
            plan.key = keyed ? Woven.BY_KEY : null;
            plan.fallback(counts(), request -> {
                atProxy = request.call;
                return null;
            });
        });
        method.call(() -> {
            body.run();
            return "ok";
        });

        body = () -> method.call(works);
        new ExpectedCall(atProxy) {
            @Override
            public boolean trySucceed() {
                arrivals++;
                return true;
            }
        }.runProxy();

        assertThat(arrivals).isEqualTo(1);
        assertBreaker("CLOSED 1 failed");
    }
}
