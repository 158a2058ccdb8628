package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.agent.guard.auto.AutoBreaker;
import dev.retrofuse.agent.guard.auto.AutoCall;
import dev.retrofuse.agent.guard.auto.Verdict;
import dev.retrofuse.agent.guard.pool.ThreadPools;
import dev.retrofuse.internal.Ending;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Refusal;
import dev.retrofuse.internal.SharedPermit;
import org.jspecify.annotations.Nullable;

/** Admits a call that the app makes through the API, which no rule's limits apply to, on an auto breaker. */
final class ApiAdmission {
    private ApiAdmission() {}

    static @Nullable Permit admit(Breaker breaker) {
        Permit permit = breaker.machine.tryAcquire();
        AutoBreaker auto = breaker.auto;
        if (permit == null || auto == null) {
            return permit;
        }
        AutoCall call = new AutoCall();
        if (call.ask(auto, ThreadPools::ofCurrentThread, 0, breaker.scheduler) == Verdict.REFUSE) {
            breaker.countRejection(Refusal.OPEN, false);
            return null;
        }
        Permit followed = new SharedPermit(permit) {
            @Override
            protected void ended(Ending ending) {
                call.end(ending);
            }
        };
        call.begin(auto);
        return followed;
    }
}
