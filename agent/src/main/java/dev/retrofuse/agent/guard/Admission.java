package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.status.Observations;
import dev.retrofuse.internal.Clock;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Ticket;

/** A ticket that also holds its call's place among the breaker's calls in flight. */
class Admission extends Ticket {
    /** For a run that no breaker counts, such as one that observe mode would have rejected. */
    static final Permit UNCOUNTED = new Permit() {
        @Override
        public void succeeded() {}

        @Override
        public void failed(Failure failure) {}

        @Override
        public void ignored() {}

        @Override
        public void release() {}
    };

    private final Slots slots;
    final boolean refused;

    Admission(Permit permit, Slots slots) {
        super(permit);
        this.slots = slots;
        this.refused = permit == UNCOUNTED;
    }

    @Override
    protected void ended(boolean failed, boolean succeeded) {
        if (refused) {
            slots.refusedCallEnded();
        } else {
            slots.release();
        }
    }

    /** One whose call is measured. */
    static final class Timed extends Admission {
        private final Observations observations;
        private final Clock clock;
        private final long start;

        Timed(Permit permit, Slots slots, Observations observations, Clock clock, long start) {
            super(permit, slots);
            this.observations = observations;
            this.clock = clock;
            this.start = start;
        }

        @Override
        protected void ended(boolean failed, boolean succeeded) {
            super.ended(failed, succeeded);
            observations.ended(clock.nanos() - start, failed, succeeded);
        }
    }
}
