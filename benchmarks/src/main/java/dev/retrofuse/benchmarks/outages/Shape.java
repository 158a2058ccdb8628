package dev.retrofuse.benchmarks.outages;

/** A kind of trouble or of health. */
interface Shape {
    String title();

    void applyTo(Scenario scenario);

    default Scenario at(Scale scale, double troubleSeconds, long seed) {
        Scenario scenario = new Scenario(scale, troubleSeconds, seed);
        applyTo(scenario);
        return scenario;
    }
}
