package dev.retrofuse.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts a JVM the way an operator would, with the packaged agent jar or without it. */
public final class Jvm {
    public static final Path CHECKOUT = Path.of(System.getProperty("checkout"));
    public static final Path AGENT_JAR = CHECKOUT.resolve("agent/target/retrofuse-agent.jar");
    public static final Path API_JAR = CHECKOUT.resolve("agent-api/target/retrofuse-api.jar");
    public static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

    private final Path folder;
    private final List<String> options = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    private final Map<String, String> environment = new HashMap<>();
    private Path jdk = THIS_JDK;
    private boolean stderrToPipe;

    private Jvm(Path folder) {
        this.folder = folder;
    }

    /** The folder is its working directory, and holds its config and output. */
    public static Jvm in(Path folder) {
        return new Jvm(folder);
    }

    /** The tests and their libraries, without the agent's unpackaged classes. */
    public static String testClassPath() {
        Path unpackaged = CHECKOUT.resolve("agent/target/classes");
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !Path.of(entry).equals(unpackaged))
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Saves the config as {@code retrofuse.yaml} and adds the flag. */
    public Jvm agent(String config) throws IOException {
        return agent(AGENT_JAR, config);
    }

    public Jvm agent(Path jar, String config) throws IOException {
        Files.writeString(folder.resolve("retrofuse.yaml"), config);
        return options("-javaagent:" + jar + "=retrofuse.yaml");
    }

    public Jvm jdk(Path home) {
        jdk = home;
        return this;
    }

    public Jvm options(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    public Jvm classPath(Object... entries) {
        return options("-cp", Stream.of(entries).map(String::valueOf).collect(Collectors.joining(File.pathSeparator)));
    }

    public Jvm env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Writes to stderr then block once the pipe is full, until the test reads {@link Child#stderrPipe}. */
    public Jvm stderrToPipe() {
        stderrToPipe = true;
        return this;
    }

    /** Runs to the end. The arguments are a main class, or {@code -jar} and a jar, and what follows. */
    public Child run(String... arguments) throws IOException, InterruptedException {
        return start(arguments).awaitExit();
    }

    public Child start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
        command.addAll(options);
        command.addAll(List.of(arguments));
        return Child.start(command, folder, environment, stderrToPipe);
    }
}
