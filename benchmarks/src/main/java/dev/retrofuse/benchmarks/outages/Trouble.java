package dev.retrofuse.benchmarks.outages;

import java.util.function.Consumer;

/** The ways in which a dependency goes wrong. */
enum Trouble implements Shape {
    REFUSED("connections refused", s -> s.inTrouble((request, now) -> refused(now))),
    FAILS_SLOWLY("fails after seconds", s -> {
        double after = s.between(2, 5);
        s.inTrouble((request, now) -> Reply.failure(now + after));
    }),
    FROZEN("frozen, then thaws", s -> frozen(s, Double.POSITIVE_INFINITY, Reply.Kind.FAILURE)),
    BLACK_HOLE("black hole: hung calls never return", s -> s.inTrouble((request, now) -> Reply.NEVER)),
    SLOWER("about fifty times slower", s -> {
        double factor = s.between(30, 80);
        s.inTrouble((request, now) ->
                Reply.success(Math.min(now + factor * request.work(), s.trouble.end() + request.work())));
    }),
    HALF_CAPACITY("capacity halved, with a queue", s -> {
        double share = s.between(0.35, 0.7);
        s.dependency = () -> Dependency.queued(time -> s.scale.rate() * (s.trouble.contains(time) ? share : 4));
    }),
    SOME_FAIL("about a third of calls fail", s -> {
        double share = s.between(0.2, 0.6);
        s.inTrouble((request, now) -> failsIf(request.luck() < share, request, now));
    }),
    BLIP("down for under a second", s -> {
        Interval down = new Interval(s.trouble.start(), s.trouble.start() + s.between(0.3, 0.9));
        s.inTrouble((request, now) -> down.contains(now) ? refused(now) : healthy(request, now));
    }),
    FLAPPING("flapping", s -> {
        double period = s.between(2, 8);
        s.inTrouble((request, now) ->
                (now - s.trouble.start()) % period < period / 2 ? refused(now) : healthy(request, now));
    }),
    OWN_TIMEOUT("a hang that the caller's timeout ends", s -> frozen(s, ownLimit(s), Reply.Kind.FAILURE)),
    CANCELLED("a hang that the caller cancels", s -> frozen(s, ownLimit(s), Reply.Kind.CANCELLED)),
    SOME_HANG(
            "one call in twenty hangs",
            s -> s.inTrouble((request, now) -> healthy(request, request.luck() < 0.05 ? s.trouble.end() : now))),
    CREEPING(
            "errors creep up",
            s -> s.inTrouble((request, now) ->
                    failsIf(request.luck() < (now - s.trouble.start()) / s.trouble.length(), request, now))),
    QUOTA("a 429 quota", s -> {
        double window = s.between(1, 5);
        double quota = Math.max(1, s.scale.rate() * window * s.between(0.3, 0.7));
        s.dependency = () -> Dependency.rationed(s.trouble, window, quota);
    }),
    COLD_RETURN("cold on its return", s -> downAndBack(s, 0.2, s.between(3, 10))),
    MANY_CLIENTS("100 clients of one dependency", s -> {
        s.clients = 100;
        s.scale = s.scale.withRate(Math.min(10, s.scale.rate()));
        downAndBack(s, 1.2, 10);
    }),
    FROM_THE_START("frozen from the first call", s -> {
        s.trouble = new Interval(0, s.trouble.length());
        frozen(s, Double.POSITIVE_INFINITY, Reply.Kind.FAILURE);
    });

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // None of them keeps state.
    private final Consumer<Scenario> shaping;

    Trouble(String title, Consumer<Scenario> shaping) {
        this.title = title;
        this.shaping = shaping;
    }

    @Override
    public String title() {
        return title;
    }

    @Override
    public void applyTo(Scenario scenario) {
        shaping.accept(scenario);
    }

    private static Reply healthy(Request request, double start) {
        return Reply.success(start + request.work());
    }

    private static Reply refused(double now) {
        return Reply.failure(now + 0.001);
    }

    private static Reply failsIf(boolean fails, Request request, double now) {
        return fails ? Reply.failure(now + request.work()) : healthy(request, now);
    }

    private static double ownLimit(Scenario s) {
        return Math.max(s.between(1, 10), 5 * s.scale.latency());
    }

    /** Calls that are running when it freezes are caught too. */
    private static void frozen(Scenario s, double limit, Reply.Kind atLimit) {
        s.dependency = () -> (request, now, deadline) -> {
            boolean caught = now + request.work() >= s.trouble.start() && now < s.trouble.end();
            Reply reply = healthy(request, caught ? s.trouble.end() : now);
            return reply.time() > now + limit ? new Reply(now + limit, atLimit) : reply;
        };
    }

    /** It refuses connections, and comes back with this share of the capacity that its load needs, which then grows. */
    private static void downAndBack(Scenario s, double firstCapacity, double warmUp) {
        s.dependency = () -> {
            Dependency server = Dependency.queued(time -> {
                double warmth = time < s.trouble.end() ? 1 : Math.min(1, (time - s.trouble.end()) / warmUp);
                return s.clients * s.scale.rate() * firstCapacity * Math.pow(4 / firstCapacity, warmth);
            });
            return (request, now, deadline) ->
                    s.trouble.contains(now) ? refused(now) : server.call(request, now, deadline);
        };
    }
}
