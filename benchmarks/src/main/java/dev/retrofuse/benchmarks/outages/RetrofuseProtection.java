package dev.retrofuse.benchmarks.outages;

import dev.retrofuse.agent.guard.breaker.Admission;
import dev.retrofuse.agent.guard.breaker.AdmissionMode;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.BreakerConfig;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.internal.DaemonThreads;
import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** The agent's own breaker and admission, as a rule's calls meet them. */
final class RetrofuseProtection implements Protection {
    private static final Failure FAILURE = Failure.of("outages", "the dependency failed");

    private final VirtualTime time;
    private final Gate gate;

    RetrofuseProtection(VirtualTime time, ThreadPool pool, boolean auto) {
        Settings.Draft settings = new Settings.Draft();
        settings.auto = auto;
        settings.resetTimeout = Duration.ofSeconds(30);
        Breaker breaker = new Breaker(
                "dependency",
                new BreakerConfig(new Settings(settings), Map.of()),
                new Scheduler(time, Runnable::run, Runnable::run),
                new AgentRegistry("", Path.of(""), () -> {}, DaemonThreads::new));
        this.time = time;
        this.gate = new Gate(breaker, new RuleStatus("dependency"), false, false);
        gate.callersPool = () -> pool;
    }

    @Override
    public void ask(Consumer<Consumer<Reply.Kind>> admitted, Runnable refused) {
        ask(new Admission(), admitted, refused);
    }

    private void ask(Admission admission, Consumer<Consumer<Reply.Kind>> admitted, Runnable refused) {
        switch (admission.acquire(gate, gate.breaker, AdmissionMode.NORMAL, true)) {
            case ADMITTED -> admitted.accept(kind -> end(admission, kind));
            case REFUSED -> refused.run();
            case DELAYED -> time.schedule(admission.turnNanos(), () -> ask(admission, admitted, refused));
            case QUEUED, GAVE_UP -> throw new IllegalStateException("no set-up has max-wait");
        }
    }

    private static void end(Admission admission, Reply.Kind kind) {
        switch (kind) {
            case SUCCESS -> admission.succeeded();
            case FAILURE -> admission.failed(FAILURE);
            case CANCELLED -> admission.ignored();
        }
    }
}
