package dev.retrofuse.agent.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.jvm.Mailbox;
import dev.retrofuse.agent.jvm.Mailbox.Kind;
import dev.retrofuse.agent.jvm.Mailbox.Message;
import dev.retrofuse.internal.Durations;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import net.bytebuddy.agent.ByteBuddyAgent;

/** A conversation with the agent in another JVM. It loads the jar there once, since Java 21 and later warn each time. */
final class AgentLink implements Closeable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final TargetProcess process;
    private final File agentJar;

    /** As the other JVM knows it. */
    private final Path path;

    private final Mailbox mailbox;
    private boolean loaded;

    private AgentLink(TargetProcess process, File agentJar) throws IOException {
        this.process = process;
        this.agentJar = agentJar;
        Path folder = process.temporaryFolder();
        Path file = Files.createTempFile(process.reach(folder), "retrofuse", ".mailbox");
        path = folder.resolve(file.getFileName());
        // The way through the process is gone once that has exited.
        (Files.exists(path) ? path : file).toFile().deleteOnExit();
        mailbox = Mailbox.ofCommandLine(file);
        process.handOver(file);
    }

    static AgentLink to(long pid, File agentJar) throws CommandFailure, IOException {
        TargetProcess process = TargetProcess.find(pid);
        TargetProcess.attachApi();
        return new AgentLink(process, agentJar);
    }

    /** The agent's answer, if it has done what was asked. */
    String ask(Kind request, String argument)
            throws CommandFailure, ConfigException, IOException, InterruptedException {
        mailbox.send(new Message(request, argument));
        Message reply = loaded ? mailbox.receive(PATIENCE) : load();
        if (reply == null) {
            throw process.failure("it has exited, or no longer answers");
        }
        if (reply.kind == Kind.BAD_CONFIG) {
            throw new ConfigException(reply.text);
        }
        if (reply.kind != Kind.DONE) {
            throw process.failure(reply.text);
        }
        return reply.text;
    }

    @Override
    public void close() throws IOException {
        mailbox.close();
    }

    /** Only the reply counts: between Java 8 and later releases, the attach API takes success for an error. */
    private Message load() throws CommandFailure, IOException, InterruptedException {
        loaded = true;
        String trouble = "the agent was loaded but did not answer; the JVM's stderr may say why";
        try {
            CompletableFuture.runAsync(
                            () -> ByteBuddyAgent.attach(agentJar, Long.toString(process.pid), Mailbox.PREFIX + path))
                    .get(PATIENCE.toMillis(), MILLISECONDS);
        } catch (ExecutionException refused) {
            trouble = "cannot attach: " + reason(refused);
        } catch (TimeoutException e) {
            trouble = "it did not answer within " + Durations.format(PATIENCE);
        }
        Message reply = mailbox.receive(Duration.ZERO);
        if (reply == null) {
            throw process.failure(trouble);
        }
        return reply;
    }

    private String reason(Throwable thrown) {
        if (thrown.getCause() != null) {
            return reason(thrown.getCause());
        }
        String message = String.valueOf(thrown.getMessage()).trim();
        return message.contains("JAR not found")
                ? "it cannot read " + agentJar + "; put the jar where that JVM's user and file system have it"
                : message;
    }
}
