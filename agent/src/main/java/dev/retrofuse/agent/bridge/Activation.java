package dev.retrofuse.agent.bridge;

import org.jspecify.annotations.Nullable;

/** A guarded call in progress, which the advice keeps in a local variable from entry to exit. */
public class Activation {
    public static final Activation NEEDS_LEADING_ARGUMENTS = new Activation();
    public static final Activation NEEDS_ARGUMENTS = new Activation();

    /** From {@link #finish}: the caller gets whatever the body returned or threw. */
    public static final Object UNTOUCHED = new Object();

    /**
     * A field, cleared by the advice itself, because that needs no stack. Were it a call, a stack overflow could leave
     * the thread inside this rule, and so unprotected, for good.
     */
    public boolean running;

    /** The body must not run in place: the call was rejected, or {@link #finish} will run it. */
    public boolean skipsBody;

    /** Stands for what the call holds while {@link #holdsLease}. If that is still so at the end, the advice lists it. */
    public @Nullable Orphan orphan;

    public boolean holdsLease;

    protected Activation() {}

    /** Ends a call whose body returned, if that needs no look at its arguments or result. */
    public boolean trySucceed() {
        return true;
    }

    /** Tried when {@link #trySucceed()} returns false. Ends the call if its result alone shows that it succeeded. */
    public boolean trySucceed(@Nullable Object self, @Nullable Object result) {
        return false;
    }

    /** Returns or throws what the caller is to get. */
    public @Nullable Object finish(
            @Nullable Object self, @Nullable Object[] arguments, @Nullable Object result, @Nullable Throwable thrown)
            throws Throwable {
        return UNTOUCHED;
    }
}
