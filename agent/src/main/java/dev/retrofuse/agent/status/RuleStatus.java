package dev.retrofuse.agent.status;

import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.internal.Credentials;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one rule protects, and what is wrong with it. It lasts as long as the config has a rule of this name. */
public final class RuleStatus {
    /** {@code WAITING} means that no matching class has loaded yet. */
    public enum Status {
        WAITING,
        ACTIVE,
        FAILED
    }

    /** A rule on an interface such as JDBC's has hundreds of methods, which would bury the app's own start-up lines. */
    private static final int METHODS_LOGGED = 25;

    private final String name;
    private final Set<WovenMethod> methods = ConcurrentHashMap.newKeySet();
    private final Problems weavingProblems = new Problems();
    private final Problems linkProblems = new Problems();
    private final Problems warnings = new Problems();
    private final LongAdder retries = new LongAdder();
    private final LongAdder hedges = new LongAdder();
    private final LongAdder timeouts = new LongAdder();
    private volatile boolean everMatched;
    private volatile boolean failed;
    private volatile boolean linkFailed;
    private volatile boolean optional;
    private volatile boolean hadProblem;
    private volatile Runnable onAwake = () -> {};
    private volatile String mode = "";
    private volatile String breaker = "";
    private volatile boolean injecting;
    private volatile List<FallbackCounts> fallbacks = Collections.emptyList();

    public RuleStatus(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public Status status() {
        return methods.stream().anyMatch(WovenMethod::isLoaded)
                ? Status.ACTIVE
                : failed || linkFailed ? Status.FAILED : Status.WAITING;
    }

    /** {@code enforce}, {@code observe} or {@code off}. */
    public String mode() {
        return mode;
    }

    public String breaker() {
        return breaker;
    }

    /** Whether {@code inject} is making its calls slow or fail on purpose. */
    public boolean isInjecting() {
        return injecting;
    }

    public List<String> methods() {
        return methods.stream()
                .filter(WovenMethod::isLoaded)
                .map(WovenMethod::toString)
                .distinct()
                .sorted()
                .collect(Collectors.toList());
    }

    public List<String> problems() {
        return Stream.of(weavingProblems, linkProblems, warnings)
                .flatMap(Problems::stream)
                .collect(Collectors.toList());
    }

    /** Whether this one of {@link #problems} was noted as a {@link #warning}. */
    public boolean isWarning(String problem) {
        return warnings.contains(problem);
    }

    public boolean protectsAny(Predicate<WovenMethod> test) {
        return methods.stream().anyMatch(test);
    }

    public boolean hasEverMatched() {
        return everMatched;
    }

    /** An optional rule of which the app has shown no sign. No report lists it, so no alert fires for it. */
    boolean isDormant() {
        return optional && !everMatched && !hadProblem;
    }

    public void setOptional(boolean optional) {
        this.optional = optional;
    }

    void onAwake(Runnable listener) {
        onAwake = listener;
    }

    public List<FallbackCounts> fallbacks() {
        return fallbacks;
    }

    public long retries() {
        return retries.sum();
    }

    public long hedges() {
        return hedges.sum();
    }

    public long timeouts() {
        return timeouts.sum();
    }

    /** Rejections are their breaker's to count, and answers their fallback's. */
    public void count(CallEvent.Kind event) {
        if (event == CallEvent.Kind.RETRIED) {
            retries.increment();
        } else if (event == CallEvent.Kind.HEDGED) {
            hedges.increment();
        } else if (event == CallEvent.Kind.TIMED_OUT) {
            timeouts.increment();
        }
    }

    /** Takes the rule's settings. A fallback entry that is still in its place keeps its counts. */
    public void configure(String mode, String breaker, boolean injecting, List<String> fallbackLabels) {
        this.mode = mode;
        this.breaker = breaker;
        this.injecting = injecting;
        List<FallbackCounts> next = new ArrayList<>();
        for (String label : fallbackLabels) {
            boolean kept = next.size() < fallbacks.size()
                    && fallbacks.get(next.size()).label.equals(label);
            next.add(kept ? fallbacks.get(next.size()) : new FallbackCounts(label));
        }
        fallbacks = Collections.unmodifiableList(next);
    }

    public void protects(WovenMethod method) {
        boolean wasDormant = isDormant();
        everMatched = true;
        if (methods.add(method)) {
            String line = "rule " + name + (mode.equals("observe") ? " observes " : " protects ") + method;
            int count = methods.size();
            if (count > METHODS_LOGGED) {
                Log.debug(line);
            } else {
                Log.info(count < METHODS_LOGGED ? line : line + "; any more are logged at debug level");
            }
        }
        if (wasDormant) {
            onAwake.run();
        }
    }

    public void releases(WovenMethod method) {
        methods.remove(method);
    }

    /** Notes and logs, once, a part of the rule that does not link or cannot be followed. */
    public void problem(String problem) {
        note(problem, linkProblems);
    }

    /** A link problem that leaves the rule working. It is listed like any other, but does not fail {@code check}. */
    public void warning(String problem) {
        note(problem, warnings);
    }

    /** Notes and logs, once, what is found when a class is woven. */
    public void weavingProblem(String problem) {
        note(problem, weavingProblems);
    }

    /** A problem that leaves a method unprotected. The rule has failed, unless it protects some other method. */
    public void failure(String problem) {
        failed = true;
        weavingProblem(problem);
    }

    /** A {@link #failure} that linking found, so that a change to the rule's settings may mend it. */
    public void linkFailure(String problem) {
        linkFailed = true;
        problem(problem);
    }

    /** For a rule that is about to link again, which finds whatever is still wrong. */
    public void forgetLinkProblems() {
        linkProblems.clear();
        warnings.clear();
        linkFailed = false;
    }

    public void forgetWeavingProblems() {
        weavingProblems.clear();
        failed = false;
    }

    private void note(String problem, Problems problems) {
        boolean wasDormant = isDormant();
        hadProblem = true;
        String added = problems.add(Credentials.hide(problem));
        if (added != null) {
            Log.warn("rule " + name + ": " + added);
        }
        if (wasDormant) {
            onAwake.run();
        }
    }
}
