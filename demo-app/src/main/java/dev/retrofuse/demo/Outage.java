package dev.retrofuse.demo;

import java.io.IOException;
import java.util.function.BiConsumer;

/** Steady requests, during some of which the upstream fails. Every phase and count is read from the running service. */
final class Outage {
    static final int REQUESTS = 50;
    static final int SICK_REQUESTS = 24;

    private static final int FIRST_SICK_REQUEST = 8;
    private static final int PAUSE_MILLIS = 100;

    int answered;
    int errors;
    int callsToSickUpstream;

    private boolean everTripped;

    private Outage() {}

    /** Tells the audience of each request's phase and answer. */
    static Outage play(Service service, BiConsumer<String, Answer> audience) throws IOException, InterruptedException {
        Outage outage = new Outage();
        for (int request = 0; request < REQUESTS; request++) {
            boolean sick = request >= FIRST_SICK_REQUEST && request < FIRST_SICK_REQUEST + SICK_REQUESTS;
            outage.request(service, sick, audience);
            Thread.sleep(PAUSE_MILLIS);
        }
        return outage;
    }

    private void request(Service service, boolean sick, BiConsumer<String, Answer> audience) throws IOException {
        service.setUpstreamSick(sick);
        boolean tripped = service.isBreakerTripped();
        int callsBefore = service.upstreamCalls();
        Answer answer = service.askPrice();
        int calls = service.upstreamCalls() - callsBefore;

        everTripped |= tripped;
        if (answer == Answer.ERROR) {
            errors++;
        } else {
            answered++;
        }
        if (sick) {
            callsToSickUpstream += calls;
        }
        audience.accept(phase(sick, tripped, calls > 0), answer);
    }

    private String phase(boolean sick, boolean tripped, boolean reachedUpstream) {
        if (tripped) {
            return reachedUpstream ? "probing" : "open";
        }
        if (sick) {
            return "failing";
        }
        return everTripped ? "closed" : "healthy";
    }
}
