package dev.retrofuse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A process that a test has started. Its output goes to files, so it can be read at any time and never blocks. */
public final class Child implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Process process;
    private final Path out;
    private final Path err;

    private Child(Process process, Path out, Path err) {
        this.process = process;
        this.out = out;
        this.err = err;
    }

    public static Child start(List<String> command, Path folder, Map<String, String> environment) throws IOException {
        return start(command, folder, environment, false);
    }

    static Child start(List<String> command, Path folder, Map<String, String> environment, boolean stderrToPipe)
            throws IOException {
        Path out = Files.createTempFile(folder, "stdout", ".txt");
        Path err = Files.createTempFile(folder, "stderr", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(stderrToPipe ? Redirect.PIPE : Redirect.to(err.toFile()));
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().putAll(environment);
        return new Child(builder.start(), out, err);
    }

    public long pid() {
        return process.pid();
    }

    public String out() {
        return read(out);
    }

    /** While the process runs, the agent's latest lines may be missing: {@link #awaitLog} or {@link #terminate} first. */
    public String err() {
        return read(err);
    }

    /** See {@link Jvm#stderrToPipe}. */
    public InputStream stderrPipe() {
        return process.getErrorStream();
    }

    public int exitStatus() {
        return process.exitValue();
    }

    public Child awaitExit() throws InterruptedException {
        if (!process.waitFor(PATIENCE.toSeconds(), SECONDS)) {
            close();
            throw new AssertionError("did not exit\n" + this);
        }
        return this;
    }

    /** Fails, showing all its output, unless it exited with 0. */
    public Child assertSucceeded() {
        assertThat(exitStatus()).as("%s", this).isZero();
        return this;
    }

    public Child awaitOutput(String text) {
        return awaitOutput(text, PATIENCE);
    }

    public Child awaitOutput(String text, Duration patience) {
        awaitWhileAlive(() -> out().contains(text), patience);
        return this;
    }

    /** Waits for the text on stdout or stderr, since servers differ in where they log. */
    public Child awaitLog(String text) {
        awaitWhileAlive(() -> out().contains(text) || err().contains(text));
        return this;
    }

    /** Writes a line to its stdin, and returns the next line that it prints. */
    public String ask(String line) throws IOException {
        int before = out().length();
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        awaitWhileAlive(() -> out().indexOf('\n', before) >= 0);
        return out().substring(before).lines().findFirst().orElseThrow();
    }

    /** Ends its input, which the test apps take as the sign to return from {@code main}. */
    public Child finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        return awaitExit();
    }

    /** Ends it with SIGTERM, so that shutdown hooks run and the agent's log is complete. */
    public Child terminate() {
        process.toHandle().destroy();
        awaitWhileAlive(() -> !process.isAlive(), PATIENCE);
        return this;
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    @Override
    public String toString() {
        return "stdout:\n" + out() + "stderr:\n" + err();
    }

    private void awaitWhileAlive(BooleanSupplier condition) {
        awaitWhileAlive(condition, PATIENCE);
    }

    private void awaitWhileAlive(BooleanSupplier condition, Duration patience) {
        await().atMost(patience)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> !process.isAlive() || condition.getAsBoolean());
        assertThat(condition.getAsBoolean()).as("exited too early\n%s", this).isTrue();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
