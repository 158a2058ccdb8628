package dev.retrofuse.benchmarks.outages;

import java.util.Locale;
import java.util.SplittableRandom;

/**
 * The size of an app.
 *
 * @param rate calls to the dependency a second; two thirds as many bystanders come beside them
 * @param latency of a healthy call, in seconds
 */
record Scale(int threads, double rate, double latency) {
    static final int NO_POOL = Integer.MAX_VALUE;

    static final Scale SMALL = new Scale(10, 30, 0.025);
    static final Scale MEDIUM = new Scale(50, 50, 0.025);
    static final Scale LARGE = new Scale(400, 1000, 0.05);

    /** Pools of 10 to 400 threads or none, 1 ms to 10 s a call, and a load that keeps 2 to 35% of the pool busy. */
    static Scale draw(SplittableRandom random) {
        int threads = (int) logUniform(random, 10, 401);
        double latency = logUniform(random, 0.001, 10);
        double rate = Math.max(0.1, Math.min(5000, threads * logUniform(random, 0.02, 0.35) / latency));
        return new Scale(random.nextInt(10) == 0 ? NO_POOL : threads, rate, latency);
    }

    static double logUniform(SplittableRandom random, double least, double most) {
        return least * Math.pow(most / least, random.nextDouble());
    }

    Scale withRate(double other) {
        return new Scale(threads, other, latency);
    }

    @Override
    public String toString() {
        String pool = threads == NO_POOL ? "no pool" : threads + " threads";
        return String.format(Locale.ROOT, "%s, %.1f calls/s, %.0f ms", pool, rate, latency * 1000);
    }
}
