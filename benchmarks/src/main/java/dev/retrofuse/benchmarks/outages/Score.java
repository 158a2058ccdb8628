package dev.retrofuse.benchmarks.outages;

/** What became of one scenario's requests. */
final class Score {
    final Scenario scenario;

    private final Interval scored;

    /** A copy of the dependency, which an ideal client calls the moment that each request arrives. */
    private final Dependency ideal;

    private long answerable;
    private long answered;
    private long bystanders;
    private long bystandersAnswered;
    private long calls;
    private long refusals;
    private long callsInTrouble;
    private long sentInTrouble;
    private double lastRefusal;
    private double delays;

    Score(Scenario scenario) {
        this.scenario = scenario;
        this.scored = scenario.scored();
        this.ideal = scenario.dependency.get();
    }

    synchronized void arrived(Request request) {
        int counted = scored.contains(request.arrival()) ? 1 : 0;
        if (request.bystander()) {
            bystanders += counted;
            return;
        }
        calls++;
        callsInTrouble += scenario.trouble.contains(request.arrival()) ? 1 : 0;
        double deadline = scenario.deadline(request);
        answerable += ideal.call(request, request.arrival(), deadline).succeedsBy(deadline) ? counted : 0;
    }

    /** @param delay for how long the protection made the call wait */
    synchronized void sent(double now, double delay) {
        delays += delay;
        sentInTrouble += scenario.trouble.contains(now) ? 1 : 0;
    }

    synchronized void refused(double now) {
        refusals++;
        lastRefusal = now;
    }

    synchronized void answered(Request request, double now) {
        if (scored.contains(request.arrival()) && now <= scenario.deadline(request)) {
            answered += request.bystander() ? 0 : 1;
            bystandersAnswered += request.bystander() ? 1 : 0;
        }
    }

    /** Percent of the requests that could have had a real answer in time, and did not. */
    synchronized double lost() {
        return percent(Math.max(0, answerable - answered) + bystanders - bystandersAnswered, answerable + bystanders);
    }

    synchronized double bystandersLost() {
        return percent(bystanders - bystandersAnswered, bystanders);
    }

    /** Percent of all calls, from the app's start. */
    synchronized double refused() {
        return percent(refusals, calls);
    }

    /** The mean wait to be let in, as a percentage of a healthy call's time. */
    synchronized double delayed() {
        return calls == 0 ? 0 : 100 * delays / calls / scenario.scale.latency();
    }

    synchronized double sentInTrouble() {
        return percent(sentInTrouble, callsInTrouble);
    }

    /** Seconds from the end of the trouble to the last refusal. */
    synchronized double recovery() {
        return Math.max(0, lastRefusal - scenario.trouble.end());
    }

    private static double percent(long part, long whole) {
        return whole == 0 ? 0 : 100.0 * part / whole;
    }
}
