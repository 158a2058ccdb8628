package dev.retrofuse.agent.jvm;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A bounded queue of log entries, and the thread that writes them.
 *
 * <p>The queue is a linked stack whose top node also holds the totals, so adding an entry is one compare-and-set. It takes
 * no lock, and a {@code StackOverflowError} or {@code OutOfMemoryError} cannot leave it half done, as it could with a JDK
 * queue beside a counter. The writer takes the whole stack at once, so at most twice the limits are in memory.
 */
final class LogWriter {
    static final int MAX_LINES = 10_000;
    static final int MAX_CHARS = 1_000_000;

    private static final long RETRY_NANOS = SECONDS.toNanos(1);

    private final Predicate<LogEntry> out;
    private final Thread thread;
    private final AtomicReference<@Nullable Node> newest = new AtomicReference<>();
    private final AtomicLong droppedLines = new AtomicLong();
    private final AtomicLong flushesRequested = new AtomicLong();
    private volatile boolean stopped;

    /** Guarded by this object's monitor, which {@link #offer} never takes and nobody holds while writing. */
    private long flushesDone;

    /** What the writer's thread has taken and not yet written, oldest first. */
    private @Nullable Node batch;

    /** @param out returns whether it has written the entry */
    LogWriter(Predicate<LogEntry> out, ThreadFactory threads) {
        this.out = out;
        this.thread = threads.newThread(this::writeUntilStopped);
    }

    void start() {
        // Loads the class here, so that the first offer does not read the jar.
        new Node(new LogEntry(Log.Level.DEBUG), null);
        thread.start();
    }

    /** Never waits. Returns false, and counts the entry's lines as dropped, if the queue is full. */
    boolean offer(LogEntry entry) {
        Node previous;
        Node node;
        do {
            previous = newest.get();
            node = new Node(entry, previous);
            if (node.lines > MAX_LINES || node.chars > MAX_CHARS) {
                droppedLines.addAndGet(entry.lineCount());
                return false;
            }
        } while (!newest.compareAndSet(previous, node));
        try {
            LockSupport.unpark(thread);
        } catch (VirtualMachineError noStackOrHeap) {
            // The entry is queued, and the writer wakes by itself within a second.
        }
        return true;
    }

    /** Waits until all that was offered before has been written. Returns false if the time ran out first. */
    synchronized boolean flush(Duration limit) {
        long request = flushesRequested.incrementAndGet();
        long deadline = System.nanoTime() + limit.toNanos();
        boolean interrupted = false;
        LockSupport.unpark(thread);
        while (flushesDone < request && deadline - System.nanoTime() > 0) {
            try {
                NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return flushesDone >= request;
    }

    /** The thread ends once it has written what is queued. */
    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    private void writeUntilStopped() {
        boolean lastRound = false;
        while (!lastRound) {
            try {
                // An interrupt from the app would make every park return at once.
                Thread.interrupted();
                LockSupport.parkNanos(RETRY_NANOS);
                lastRound = stopped;
                long requested = flushesRequested.get();
                writeQueued();
                finishFlushes(requested);
            } catch (Throwable fullHeap) {
                // The entry that failed is still first in the batch, so the next round tries it again.
            }
        }
    }

    private synchronized void finishFlushes(long requested) {
        flushesDone = requested;
        notifyAll();
    }

    private void writeQueued() {
        writeBatch();
        batch = reverse(newest.getAndSet(null));
        writeBatch();
        long dropped = droppedLines.get();
        if (dropped > 0) {
            String notice = "the log was blocked or too slow; lines dropped: " + dropped;
            if (out.test(new LogEntry(Log.Level.WARN, notice))) {
                droppedLines.addAndGet(-dropped);
            }
        }
    }

    private void writeBatch() {
        for (; batch != null; batch = batch.next) {
            if (!out.test(batch.entry)) {
                droppedLines.addAndGet(batch.entry.lineCount());
            }
        }
    }

    /** In place, since an allocation that failed here would lose the entries. */
    private static @Nullable Node reverse(@Nullable Node top) {
        Node reversed = null;
        while (top != null) {
            Node rest = top.next;
            top.next = reversed;
            reversed = top;
            top = rest;
        }
        return reversed;
    }

    private static final class Node {
        final LogEntry entry;

        /** Totals of this node and those that were queued before it. */
        final int lines;

        final int chars;

        @Nullable
        Node next;

        Node(LogEntry entry, @Nullable Node previous) {
            this.entry = entry;
            this.lines = entry.lineCount() + (previous == null ? 0 : previous.lines);
            this.chars = entry.chars + (previous == null ? 0 : previous.chars);
            this.next = previous;
        }
    }
}
