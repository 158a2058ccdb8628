package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.internal.Ending;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.SharedPermit;
import org.jspecify.annotations.Nullable;

/** One admission's hold on a permit that others can end too. If ending it throws, it can be ended again. */
final class Share {
    final SharedPermit permit;
    private boolean hasLeft;
    private boolean leftLast;

    Share(SharedPermit permit) {
        this.permit = permit;
    }

    void end(Ending ending, @Nullable Failure failure) {
        if (failure != null) {
            permit.failNow(failure);
        }
        if (!hasLeft) {
            leftLast = permit.leave(ending == Ending.SUCCEEDED, ending == Ending.IGNORED);
            hasLeft = true;
        }
        if (leftLast) {
            permit.finish();
            leftLast = false;
        }
    }
}
