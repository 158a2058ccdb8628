package dev.retrofuse.demo;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Steady visits to two pages while the upstream hangs. Only one of the pages needs it. */
final class Hang {
    static final int SECONDS = 5;

    private static final int PAUSE_MILLIS = 100;
    private static final int PATIENCE_MILLIS = 1000;
    private static final int FIRST_HUNG_VISIT = 8;
    private static final int FIRST_WELL_VISIT = FIRST_HUNG_VISIT + SECONDS * 1000 / PAUSE_MILLIS;
    private static final int VISITS = FIRST_WELL_VISIT + 12;
    private static final String PRICES = "/prices/kettle";
    private static final String ABOUT = "/about";

    private Hang() {}

    /** Prints a line for the upstream and one for each page, with a mark for each visit. */
    static void play(Service service) throws IOException, InterruptedException, ExecutionException {
        // The first request loads classes, which can take longer than a visitor waits.
        service.askPrice();
        ExecutorService visitors = Executors.newCachedThreadPool();
        List<Future<Answer>> prices = new ArrayList<>();
        List<Future<Answer>> about = new ArrayList<>();
        try {
            startLine("upstream");
            for (int visit = 0; visit < VISITS; visit++) {
                if (visit == FIRST_HUNG_VISIT) {
                    service.hangUpstream();
                } else if (visit == FIRST_WELL_VISIT) {
                    service.setUpstreamSick(false);
                }
                prices.add(visitors.submit(() -> service.visit(PRICES, PATIENCE_MILLIS)));
                about.add(visitors.submit(() -> service.visit(ABOUT, PATIENCE_MILLIS)));
                System.out.print(
                        (visit >= FIRST_HUNG_VISIT && visit < FIRST_WELL_VISIT ? Answer.NONE : Answer.LIVE).mark);
                System.out.flush();
                Thread.sleep(PAUSE_MILLIS);
            }
            printLine("/prices", prices);
            printLine(ABOUT, about);
            System.out.println();
        } finally {
            visitors.shutdown();
        }
    }

    private static void printLine(String page, List<Future<Answer>> visits)
            throws InterruptedException, ExecutionException {
        startLine(page);
        for (Future<Answer> visit : visits) {
            System.out.print(visit.get().mark);
        }
    }

    private static void startLine(String name) {
        System.out.printf(Locale.ROOT, "%n  %-10s", name);
    }
}
