package dev.retrofuse.benchmarks.outages;

import dev.retrofuse.internal.Clock;
import java.util.PriorityQueue;
import java.util.Queue;

/** A clock that jumps from one event to the next, so that minutes of traffic take a moment. Times are in seconds. */
final class VirtualTime implements Clock {
    private final Queue<Event> events = new PriorityQueue<>();
    private final Interval pause;
    private double now;
    private long order;

    /** @param pause when the whole JVM stands still; what was due meanwhile happens at its end */
    VirtualTime(Interval pause) {
        this.pause = pause;
    }

    double now() {
        return now;
    }

    @Override
    public long nanos() {
        return (long) (now * 1e9);
    }

    @Override
    public Alarm schedule(long delayNanos, Runnable task) {
        Event event = new Event(now + delayNanos / 1e9, order++, task);
        events.add(event);
        return () -> events.remove(event);
    }

    void at(double time, Runnable task) {
        events.add(new Event(time, order++, task));
    }

    void runUntil(double end) {
        while (!events.isEmpty() && events.peek().time <= end) {
            Event next = events.remove();
            now = Math.max(now, pause.contains(next.time) ? pause.end() : next.time);
            next.task.run();
        }
    }

    private record Event(double time, long order, Runnable task) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time != other.time ? Double.compare(time, other.time) : Long.compare(order, other.order);
        }
    }
}
