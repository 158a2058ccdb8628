package dev.retrofuse.agent;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.jvm.Mailbox;
import dev.retrofuse.agent.jvm.Mailbox.Kind;
import dev.retrofuse.agent.jvm.Mailbox.Message;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.StatusReport;
import dev.retrofuse.internal.Causes;
import dev.retrofuse.internal.DaemonThreads;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The agent's end of the command line: carries out what is asked in a mailbox. */
final class RemoteControl {
    /** How long a watch outlives a command line that was killed before it could delete its mailbox. */
    private static final Duration WATCH_PATIENCE = Duration.ofSeconds(30);

    private final Mailbox mailbox;
    private final Instrumentation instrumentation;

    private RemoteControl(Mailbox mailbox, Instrumentation instrumentation) {
        this.mailbox = mailbox;
        this.instrumentation = instrumentation;
    }

    /** Has replied when it returns. A watch goes on in a thread, since the JVM's attach thread serves other tools too. */
    static void serve(String mailboxPath, Instrumentation instrumentation) {
        try {
            RemoteControl control = new RemoteControl(Mailbox.ofAgent(Paths.get(mailboxPath)), instrumentation);
            if (control.answer(Duration.ZERO)) {
                new DaemonThreads("retrofuse-watch").newThread(control::watch).start();
            }
        } catch (IOException e) {
            Log.warn("a request from the command line cannot be read: " + Causes.describe(e));
        }
    }

    private void watch() {
        try {
            boolean watching = true;
            while (watching) {
                watching = answer(WATCH_PATIENCE);
            }
        } catch (Throwable fault) {
            Log.fault("serving status --watch", fault);
        }
    }

    /** Returns whether another request will follow, and closes the mailbox if not. */
    private boolean answer(Duration patience) throws IOException {
        boolean more = false;
        try {
            Message request = mailbox.receive(patience);
            if (request != null) {
                Message reply = replyTo(request);
                mailbox.send(reply);
                more = request.kind == Kind.WATCH && reply.kind == Kind.DONE;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (!more) {
                mailbox.close();
            }
        }
        return more;
    }

    private Message replyTo(Message request) {
        try {
            return carryOut(request, Entrance.registry());
        } catch (ConfigException invalid) {
            return new Message(Kind.BAD_CONFIG, String.valueOf(invalid.getMessage()));
        } catch (Throwable fault) {
            Log.fault("serving the command line", fault);
            return new Message(Kind.FAILED, "the agent failed: " + Causes.describe(fault));
        }
    }

    /** The JVM loads one agent at a time and a watch only reads, so no other request changes the registry meanwhile. */
    private Message carryOut(Message request, @Nullable AgentRegistry registry)
            throws ConfigException, ReflectiveOperationException, IOException {
        if (request.kind == Kind.ATTACH) {
            return registry == null
                    ? new Message(
                            Kind.DONE,
                            StatusReport.json(requireNonNull(Entrance.attach(request.text, instrumentation))))
                    : new Message(
                            Kind.FAILED,
                            "the agent already runs there with " + registry.configPath()
                                    + (registry.configPath().isAbsolute()
                                            ? "; edit that file, or detach first"
                                            : "; detach first"));
        }
        if (registry == null) {
            return new Message(Kind.FAILED, "the agent is not running there; attach it first");
        }
        switch (request.kind) {
            case DETACH:
                Entrance.detach();
                return new Message(Kind.DONE, "detached; no method is protected any more");
            case OPEN:
                return command(registry, request.text, BreakerView::forceOpen, "is forced OPEN until it is reset");
            case CLOSE:
                return command(registry, request.text, BreakerView::forceClosed, "is forced CLOSED until it is reset");
            case RESET:
                return command(registry, request.text, BreakerView::reset, "is CLOSED, and follows its calls again");
            default:
                return new Message(Kind.DONE, StatusReport.json(registry));
        }
    }

    private static Message command(AgentRegistry registry, String name, Consumer<BreakerView> command, String result) {
        BreakerView breaker = registry.breaker(name);
        if (breaker == null) {
            List<String> names =
                    registry.breakers().stream().map(BreakerView::name).collect(Collectors.toList());
            String suggestion = Spelling.suggestion(name, names);
            return new Message(
                    Kind.FAILED,
                    "no breaker \"" + name + "\"" + (suggestion.isEmpty() ? "; status lists them" : suggestion));
        }
        command.accept(breaker);
        String caveat = breaker.isObserved() ? "; it only observes, so every call still runs" : "";
        return new Message(Kind.DONE, "breaker " + name + " " + result + caveat);
    }
}
