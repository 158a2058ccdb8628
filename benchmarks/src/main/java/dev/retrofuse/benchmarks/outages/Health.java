package dev.retrofuse.benchmarks.outages;

import java.util.function.Consumer;

/** What a healthy dependency and its traffic may do. Each is sized so that the pool can keep up on average. */
enum Health implements Shape {
    BACKGROUND_ERRORS(
            "1% of calls fail",
            s -> s.dependency = () -> (request, now, deadline) ->
                    new Reply(now + request.work(), request.luck() < 0.01 ? Reply.Kind.FAILURE : Reply.Kind.SUCCESS)),
    LONG_TAIL("a long tail", s -> s.spread = s.between(1, 1.5)),
    MIXED("fast and slow calls through one method", s -> {
        double slowShare = s.between(0.02, 0.5);
        double ratio = s.between(20, 200);
        double fast = 1 / (1 - slowShare + slowShare * ratio);
        double slow = Math.min(fast * ratio, 10 / s.scale.latency());
        s.dependency = () -> (request, now, deadline) ->
                Reply.success(now + request.work() * (request.luck() < slowShare ? slow : fast));
    }),
    BURSTS("twentyfold bursts", s -> {
        double length = s.between(0.2, 2);
        s.scale = s.scale.withRate(s.scale.rate() / 5);
        s.peakLoad = 20;
        s.load = time -> time >= s.trouble.start() && (time - s.trouble.start()) % 15 < length ? 20 : 1;
    }),
    GROWTH("twentyfold growth", s -> {
        double over = s.between(1, 30);
        s.scale = s.scale.withRate(s.scale.rate() / 10);
        s.peakLoad = 20;
        s.load = time -> 1 + 19 * Math.max(0, Math.min(1, (time - s.trouble.start()) / over));
    }),
    SLOWER_FOR_GOOD("a lasting rise in latency, up to tenfold", s -> {
        double factor = Math.min(s.between(2, 10), Math.max(1.5, 10 / s.scale.latency()));
        s.scale = s.scale.withRate(s.scale.rate() * Math.min(1, 2 / factor));
        s.dependency = () -> (request, now, deadline) ->
                Reply.success(now + request.work() * (now < s.trouble.start() ? 1 : factor));
    }),
    ALWAYS_SLOW("calls that always take seconds", s -> {
        double latency = s.between(2, 10);
        s.scale = new Scale(s.scale.threads(), s.scale.rate() * s.scale.latency() / latency, latency);
    }),
    RARE("a call every ten seconds", s -> {
        s.scale = s.scale.withRate(0.1);
        s.trouble = new Interval(0, 3600);
    }),
    PAUSE(
            "a pause of the whole JVM",
            s -> s.pause = new Interval(s.trouble.start(), s.trouble.start() + s.between(0.5, 10))),
    COLD_START("a cold start", s -> {
        double ready = s.between(0.3, 2.5);
        s.dependency = () -> (request, now, deadline) ->
                Reply.success(Math.max(now, ready) + request.work() * (1 + 2 * Math.exp(-now / 5)));
    });

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // None of them keeps state.
    private final Consumer<Scenario> shaping;

    Health(String title, Consumer<Scenario> shaping) {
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
}
