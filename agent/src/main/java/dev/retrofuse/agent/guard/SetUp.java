package dev.retrofuse.agent.guard;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.internal.Ticket;

/**
 * A {@code set-up} method, such as the one that connects. Its failure counts. Its success does not, or a server that
 * accepts every connection and fails every request would never fail twice in a row.
 */
final class SetUp {
    private SetUp() {}

    static Step<Attempt> around(Step<Attempt> run) {
        return attempt -> {
            boolean wouldBeRefused = attempt.permit instanceof Admission && ((Admission) attempt.permit).refused;
            return run.run(attempt).then(outcome -> {
                if (outcome.kind == Outcome.Kind.SUCCESS) {
                    requireNonNull(attempt.permit).release();
                    attempt.permit = new Ticket(Admission.UNCOUNTED);
                    attempt.call.admitted = !wouldBeRefused;
                }
                return outcome;
            });
        };
    }
}
