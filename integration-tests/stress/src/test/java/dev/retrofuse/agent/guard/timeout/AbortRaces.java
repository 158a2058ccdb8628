package dev.retrofuse.agent.guard.timeout;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.retrofuse.agent.bridge.SocketOperation;
import dev.retrofuse.agent.guard.ManualClock;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** The deadline of {@code timeout-mode: abort}, and the thread that is leaving a socket operation. */
public final class AbortRaces {
    private AbortRaces() {}

    @JCStressTest
    @Outcome(id = "true, true, false", expect = ACCEPTABLE, desc = "the operation fails, and its socket is closed")
    @Outcome(id = "false, false, false", expect = ACCEPTABLE, desc = "it has ended, and its socket is left alone")
    @State
    public static class AnOperationEndsAtTheDeadline {
        private volatile SocketAbort abort;
        private volatile boolean closes;
        private volatile boolean due;

        /** The only task that an abort gives to a worker is to close the socket. */
        private final Scheduler scheduler = new Scheduler(new ManualClock(), close -> closes = true, Runnable::run);

        @Actor
        public void read(ZZZ_Result result) {
            // An abort belongs to the thread that makes it, so the state's constructor cannot.
            SocketAbort mine = new SocketAbort(scheduler);
            mine.begin();
            SocketOperation operation = SocketWatch.begin(new Object(), SocketOperation.TRANSFER);
            abort = mine;
            // Or the operation would nearly always be over before the other thread came.
            for (int spins = 0; spins < 50 && !due; spins++) {
                Thread.onSpinWait();
            }
            // As SocketAdvice does, which runs only once it has been copied into the JDK.
            synchronized (operation) {
                operation.ended = true;
                result.r1 = operation.aborted;
            }
            mine.withdraw();
            result.r3 = Thread.interrupted();
        }

        @Actor
        public void expire(ZZZ_Result result) {
            while (abort == null) {
                Thread.onSpinWait();
            }
            due = true;
            abort.send();
            result.r2 = closes;
        }
    }
}
