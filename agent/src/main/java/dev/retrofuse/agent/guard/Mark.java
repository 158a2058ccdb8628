package dev.retrofuse.agent.guard;

import dev.retrofuse.internal.Permit;
import dev.retrofuse.internal.Ticket;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says that code runs inside a call of some rule and key, and perhaps on a permit. Marks form a chain, innermost first,
 * which follows a call onto workers and into Reactor subscriptions. It is how one call counts once.
 */
public class Mark {
    final Rule rule;
    final @Nullable String key;
    final @Nullable Mark outer;

    @Nullable
    Breaker breaker;

    @Nullable
    Permit permit;

    Mark(Rule rule, @Nullable String key, @Nullable Mark outer) {
        this.rule = rule;
        this.key = key;
        this.outer = outer;
    }

    final void hold(Breaker on, @Nullable Permit granted) {
        breaker = on;
        permit = granted;
    }

    /** Called on the owner's thread before any nested call sees this mark, so only that thread ever writes it. */
    final void makeShareable() {
        if (permit != null && !(permit instanceof Ticket)) {
            permit = new Ticket(permit);
        }
    }

    /** Whether an outer call has the same rule and key, so that this one goes straight to the body. */
    public final boolean isNested() {
        for (Mark mark = outer; mark != null; mark = mark.outer) {
            if (mark.rule == rule && Objects.equals(mark.key, key)) {
                return true;
            }
        }
        return false;
    }

    final boolean involves(Rule otherRule, Breaker otherBreaker) {
        for (Mark mark = this; mark != null; mark = mark.outer) {
            if (mark.rule == otherRule || mark.breaker == otherBreaker) {
                return true;
            }
        }
        return false;
    }

    /** Takes a share in the permit that an outer call holds on this breaker; null if none does. */
    final @Nullable Ticket joinOuterCall(Breaker wanted) {
        for (Mark mark = outer; mark != null; mark = mark.outer) {
            if (mark.breaker == wanted && mark.permit instanceof Ticket && ((Ticket) mark.permit).join()) {
                return (Ticket) mark.permit;
            }
        }
        return null;
    }
}
