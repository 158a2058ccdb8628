package dev.retrofuse.benchmarks.outages;

import dev.retrofuse.CircuitOpenException;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** One scenario on real threads and the real clock. A rule on {@link #call} is all that protects it. */
public final class RealTimeApp {
    private final long started = System.nanoTime();
    private final Score score;
    private final Dependency dependency;

    private RealTimeApp(Scenario scenario) {
        score = new Score(scenario);
        dependency = scenario.dependency.get();
    }

    /** The argument is an index in {@link RealTimeSample#CASES}. */
    public static void main(String[] arguments) {
        Scenario scenario =
                RealTimeSample.CASES.get(Integer.parseInt(arguments[0])).scenario();
        RealTimeApp app = new RealTimeApp(scenario);
        ExecutorService pool = Executors.newFixedThreadPool(scenario.scale.threads());
        Supplier<Request> traffic = scenario.traffic();
        while (app.now() < scenario.end()) {
            Request request = traffic.get();
            app.sleepUntil(request.arrival());
            app.score.arrived(request);
            pool.execute(() -> app.serve(request));
        }
        System.out.println(RealTimeSample.describe(app.score));
        // Calls into a black hole are still running.
        System.exit(0);
    }

    private void serve(Request request) {
        try {
            if (request.bystander()) {
                sleepUntil(now() + request.work());
            } else {
                call(request, now());
            }
            score.answered(request, now());
        } catch (CircuitOpenException refused) {
            score.refused(now());
        } catch (IOException failed) {
            // It stays unanswered.
        }
    }

    void call(Request request, double asked) throws IOException {
        Reply reply;
        synchronized (this) {
            score.sent(now(), now() - asked);
            reply = dependency.call(request, now(), Double.POSITIVE_INFINITY);
        }
        sleepUntil(reply.time());
        if (reply.kind() != Reply.Kind.SUCCESS) {
            throw new IOException("the dependency failed");
        }
    }

    private double now() {
        return (System.nanoTime() - started) / 1e9;
    }

    private void sleepUntil(double time) {
        while (now() < time) {
            LockSupport.parkNanos((long) (Math.min(1, time - now()) * 1e9));
        }
    }
}
