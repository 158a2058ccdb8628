package dev.retrofuse.benchmarks.outages;

import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;

/** One shape at one scale, with its parameters drawn. A shape fills in what differs from steady health. */
final class Scenario {
    /** Requests count from the start of the trouble until this long after its end. */
    static final double AFTERMATH = 20;

    /** How long a caller waits, where that is much longer than a healthy call. */
    static final double PATIENCE = 2;

    private static final double BYSTANDERS_PER_CALL = 2.0 / 3;

    final SplittableRandom random;
    private final long trafficSeed;

    Scale scale;
    Interval trouble;
    Interval pause = Interval.NEVER;
    int clients = 1;

    /** How far calls' times spread: the sigma of a log-normal distribution. */
    double spread = 0.3;

    /** The rate at a time, as a multiple of the scale's. It is never above {@link #peakLoad}. */
    DoubleUnaryOperator load = time -> 1;

    double peakLoad = 1;

    Supplier<Dependency> dependency = () -> (request, now, deadline) -> Reply.success(now + request.work());

    Scenario(Scale scale, double troubleSeconds, long seed) {
        this.random = new SplittableRandom(seed);
        this.trafficSeed = random.nextLong();
        this.scale = scale;
        double start = Math.max(40, 10 * scale.latency()) + random.nextDouble();
        this.trouble = new Interval(start, start + troubleSeconds);
    }

    double between(double least, double most) {
        return Scale.logUniform(random, least, most);
    }

    /** The dependency behaves in this way during the trouble, and is healthy otherwise. */
    void inTrouble(BiFunction<Request, Double, Reply> behaviour) {
        dependency = () -> (request, now, deadline) ->
                trouble.contains(now) ? behaviour.apply(request, now) : Reply.success(now + request.work());
    }

    Interval scored() {
        return new Interval(trouble.start(), trouble.end() + AFTERMATH);
    }

    double deadline(Request request) {
        return request.arrival() + (request.bystander() ? PATIENCE : Math.max(PATIENCE, 4 * scale.latency()));
    }

    /** When the last scored request has had its chance. */
    double end() {
        return scored().end() + Math.max(PATIENCE, 4 * scale.latency());
    }

    /** Poisson arrivals, which do not wait for each other's answers. Each supplier gives the same ones. */
    Supplier<Request> traffic() {
        SplittableRandom draws = new SplittableRandom(trafficSeed);
        double peak = clients * scale.rate() * peakLoad * (1 + BYSTANDERS_PER_CALL);
        double[] time = {0};
        return () -> {
            do {
                time[0] += draws.nextExponential() / peak;
            } while (draws.nextDouble(peakLoad) > load.applyAsDouble(time[0]));
            boolean bystander = draws.nextDouble(1 + BYSTANDERS_PER_CALL) > 1;
            double mean = bystander ? Math.min(0.005, scale.latency() / 2) : scale.latency();
            double work = mean * Math.exp(spread * draws.nextGaussian() - spread * spread / 2);
            return new Request(time[0], draws.nextInt(clients), bystander, work, draws.nextDouble());
        };
    }
}
