package dev.retrofuse.agent.bridge;

import org.jspecify.annotations.Nullable;

/**
 * A connect, read or write that a deadline may abort. Either the operation ends first and its socket is left alone, or
 * the deadline comes first and the operation fails. So no socket is closed after the app may have given it to a pool.
 *
 * <p>This object's monitor guards its fields. The advice uses them directly, because that needs no stack.
 */
public abstract class SocketOperation {
    /** A read or a write. On a channel it counts only in blocking mode. */
    public static final int TRANSFER = 0;

    /** Likewise, a connect. */
    public static final int CONNECT = 1;

    /** How a channel's socket adaptor waits under {@code SO_TIMEOUT}. It blocks whatever the channel's mode. */
    public static final int POLL = 2;

    public boolean ended;
    public boolean aborted;

    protected SocketOperation() {}

    /** Makes sure that an aborted operation's socket is closed, and returns what the operation is to throw. */
    public abstract Throwable failure(@Nullable Throwable thrown);
}
