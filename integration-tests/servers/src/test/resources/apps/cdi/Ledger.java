package shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.*;
import jakarta.inject.Inject;

/** Stands in for a database: it hears how the transaction of each write ends. */
@ApplicationScoped
public class Ledger {
    public record Write() {}

    @Inject Event<Write> writes;
    private volatile String last;

    public void write() {
        last = "unfinished";
        writes.fire(new Write());
    }

    public String last() { return last; }

    void committed(@Observes(during = TransactionPhase.AFTER_SUCCESS) Write write) { last = "committed"; }
    void rolledBack(@Observes(during = TransactionPhase.AFTER_FAILURE) Write write) { last = "rolled back"; }
}
