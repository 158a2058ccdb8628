package dev.retrofuse.benchmarks.outages;

import dev.retrofuse.agent.guard.pool.PoolLoad;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Plays one scenario against one set-up, in virtual time. */
final class Simulation {
    private final VirtualTime time;
    private final Score score;
    private final Dependency dependency;
    private final Supplier<Request> traffic;
    private final List<App> apps = new ArrayList<>();

    private Simulation(Scenario scenario, SetUp setUp) {
        time = new VirtualTime(scenario.pause);
        score = new Score(scenario);
        dependency = scenario.dependency.get();
        traffic = scenario.traffic();
        for (int i = 0; i < scenario.clients; i++) {
            apps.add(new App(scenario.scale.threads(), setUp));
        }
    }

    static Score play(Scenario scenario, SetUp setUp) {
        Simulation simulation = new Simulation(scenario, setUp);
        simulation.awaitRequest();
        simulation.time.runUntil(scenario.end());
        return simulation.score;
    }

    private void awaitRequest() {
        Request next = traffic.get();
        time.at(next.arrival(), () -> {
            score.arrived(next);
            apps.get(next.client()).accept(next);
            awaitRequest();
        });
    }

    /** A fixed pool of threads, with an unbounded queue. */
    private final class App {
        /** What it costs a thread to turn a refusal into an error page. */
        private static final double REFUSAL_SECONDS = 0.0001;

        private final int threads;
        private final Protection protection;
        private final Queue<Request> queue = new ArrayDeque<>();
        private int busy;

        App(int threads, SetUp setUp) {
            this.threads = threads;
            ThreadPool pool = threads == Scale.NO_POOL
                    ? ThreadPool.UNLIMITED
                    : new ThreadPool(() -> new PoolLoad(threads, busy, queue.size()));
            this.protection = setUp.protect(time, pool);
        }

        void accept(Request request) {
            if (busy == threads) {
                queue.add(request);
            } else {
                busy++;
                serve(request);
            }
        }

        private void serve(Request request) {
            if (request.bystander()) {
                time.at(time.now() + request.work(), () -> finish(request, true));
                return;
            }
            double asked = time.now();
            protection.ask(ended -> call(request, asked, ended), () -> {
                score.refused(time.now());
                time.at(time.now() + REFUSAL_SECONDS, () -> finish(request, false));
            });
        }

        private void call(Request request, double asked, Consumer<Reply.Kind> ended) {
            score.sent(time.now(), time.now() - asked);
            Reply reply = dependency.call(request, time.now(), Double.POSITIVE_INFINITY);
            time.at(reply.time(), () -> {
                ended.accept(reply.kind());
                finish(request, reply.kind() == Reply.Kind.SUCCESS);
            });
        }

        private void finish(Request request, boolean answered) {
            if (answered) {
                score.answered(request, time.now());
            }
            if (queue.isEmpty()) {
                busy--;
            } else {
                serve(queue.remove());
            }
        }
    }
}
