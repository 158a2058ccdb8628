package dev.retrofuse.agent.status;

import dev.retrofuse.internal.Reading;

/** A breaker with its state and totals read once, so that the measurements of one report agree with each other. */
public final class BreakerSample {
    final BreakerView breaker;
    final Reading reading;

    public BreakerSample(BreakerView breaker) {
        this.breaker = breaker;
        this.reading = breaker.read();
    }
}
