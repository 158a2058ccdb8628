package dev.retrofuse.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.ConfigException;
import dev.retrofuse.agent.config.ConfigFile;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.jvm.Mailbox.Kind;
import dev.retrofuse.internal.Causes;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code java -jar retrofuse-agent.jar} can do. */
@Command(
        name = "java -jar retrofuse-agent.jar",
        description = "Circuit breakers and fallbacks for a Java app that you cannot rebuild.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = CommandLine.HelpCommand.class,
        footer = "%nExit status: 0 done, 1 failed, 2 bad usage or bad config.")
public final class Commands {
    private static final String APP = "A jar, Spring Boot fat jar, WAR or folder. None of its code is run.";
    private static final String PID = "The JVM's process id, as jps or ps shows it.";
    private static final String BREAKER = "Its name, as status shows it. A parent stands for all its keys.";
    private static final long WATCH_MILLIS = 1000;

    private final PrintWriter out = writerTo(FileDescriptor.out);
    private final PrintWriter err = writerTo(FileDescriptor.err);
    private final File agentJar;

    private Commands(File agentJar) {
        this.agentJar = agentJar;
    }

    /** Returns the exit status. */
    public static int run(String[] arguments, File agentJar, String version) {
        // What the agent would log, the commands report in their own order.
        Log.setLevel(Log.Level.OFF);
        Commands commands = new Commands(agentJar);
        CommandLine parser = new CommandLine(commands)
                .setOut(commands.out)
                .setErr(commands.err)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((thrown, command, parsed) -> commands.report(thrown));
        parser.getCommandSpec().version("Retrofuse " + version);
        return parser.execute(arguments);
    }

    @Command(description = "Validate a config and print the settings that it comes to.")
    int check(
            @Parameters(paramLabel = "CONFIG", description = "A YAML or JSON file, or auto.") Path file,
            @Option(
                            names = "--app",
                            paramLabel = "JAR_OR_DIR",
                            description = {"Also try the rules on this app; may be repeated.", APP})
                    @Nullable
                    List<Path> appPaths)
            throws ConfigException, CommandFailure, IOException {
        Config config = ConfigFile.named(file).parse();
        config.warnings.forEach(err::println);
        String settings = SettingsYaml.of(config);
        if (appPaths == null) {
            out.printf("%s", settings);
            return 0;
        }
        try (App app = App.open(appPaths)) {
            out.printf("%s", settings);
            return print(file, new AppCheck(app, config).run());
        }
    }

    @Command(description = "Print a starter config for an app, on auto and in observe mode.")
    void suggest(@Parameters(paramLabel = "JAR_OR_DIR", description = APP) Path appPath)
            throws CommandFailure, ConfigException, IOException {
        try (App app = App.open(Collections.singletonList(appPath))) {
            out.printf("%s", new StarterConfig(app).write());
        }
    }

    @Command(description = "Start the agent in a running JVM.")
    void attach(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Parameters(
                            paramLabel = "CONFIG",
                            description =
                                    "A file, which that JVM reads and then follows; or auto, for every preset on auto.")
                    Path file)
            throws CommandFailure, ConfigException, IOException, InterruptedException {
        StatusTable status =
                new StatusTable(ask(pid, Kind.ATTACH, ConfigFile.absolute(file).toString()));
        out.println("attached to process " + pid);
        status.printRules(out);
    }

    @Command(description = "Stop the agent in a running JVM, and restore the app's bytecode.")
    void detach(@Parameters(paramLabel = "PID", description = PID) long pid)
            throws CommandFailure, ConfigException, IOException, InterruptedException {
        out.println(ask(pid, Kind.DETACH, ""));
    }

    @Command(description = "Show the breakers and rules of a running JVM.")
    void status(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Option(names = "--json", description = "Print JSON, one line for each reading.") boolean json,
            @Option(names = "--watch", description = "Read again every second, until interrupted.") boolean watch)
            throws CommandFailure, ConfigException, IOException, InterruptedException {
        try (AgentLink agent = AgentLink.to(pid, agentJar)) {
            while (true) {
                String report = agent.ask(watch ? Kind.WATCH : Kind.STATUS, "");
                if (json) {
                    out.println(report.trim());
                } else {
                    if (watch) {
                        out.println(CommandLine.Help.Ansi.AUTO.enabled() ? "\033[H\033[2J" : "");
                    }
                    new StatusTable(report).print(out);
                }
                if (!watch || out.checkError()) {
                    return;
                }
                Thread.sleep(WATCH_MILLIS);
            }
        }
    }

    @Command(description = "Force a breaker open, until it is reset.")
    void open(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Parameters(paramLabel = "BREAKER", description = BREAKER) String breaker)
            throws CommandFailure, ConfigException, IOException, InterruptedException {
        out.println(Log.oneLine(ask(pid, Kind.OPEN, breaker)));
    }

    @Command(description = "Force a breaker closed, until it is reset.")
    void close(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Parameters(paramLabel = "BREAKER", description = BREAKER) String breaker)
            throws CommandFailure, ConfigException, IOException, InterruptedException {
        out.println(Log.oneLine(ask(pid, Kind.CLOSE, breaker)));
    }

    @Command(description = "Close a breaker and let it follow its calls again.")
    void reset(
            @Parameters(paramLabel = "PID", description = PID) long pid,
            @Parameters(paramLabel = "BREAKER", description = BREAKER) String breaker)
            throws CommandFailure, ConfigException, IOException, InterruptedException {
        out.println(Log.oneLine(ask(pid, Kind.RESET, breaker)));
    }

    private String ask(long pid, Kind request, String argument)
            throws CommandFailure, ConfigException, IOException, InterruptedException {
        try (AgentLink agent = AgentLink.to(pid, agentJar)) {
            return agent.ask(request, argument);
        }
    }

    /** The methods go out as comments, so that stdout stays one YAML document. */
    private int print(Path file, List<Findings> all) {
        for (Findings findings : all) {
            findings.methods.forEach(
                    method -> out.println(Log.oneLine("# " + findings.subject + " matches " + method)));
        }
        int errors = 0;
        for (Findings findings : all) {
            String where = file + ": " + findings.subject + ": ";
            findings.warnings.forEach(warning -> err.println(Log.oneLine(where + "warning: " + warning)));
            findings.errors.forEach(error -> err.println(Log.oneLine(where + error)));
            errors += findings.errors.size();
        }
        if (errors > 0) {
            err.println(file + " does not fit the app: " + errors + (errors == 1 ? " error" : " errors"));
            return CommandFailure.FAILED;
        }
        out.println("# The config fits the app.");
        return 0;
    }

    private int report(Exception thrown) throws Exception {
        if (thrown instanceof ConfigException) {
            err.println(thrown.getMessage());
            return CommandFailure.BAD_INPUT;
        }
        if (thrown instanceof CommandFailure) {
            err.println("retrofuse: " + Log.oneLine(String.valueOf(thrown.getMessage())));
            return ((CommandFailure) thrown).exitStatus;
        }
        if (thrown instanceof IOException || thrown instanceof UncheckedIOException) {
            err.println("retrofuse: " + Log.oneLine(Causes.describe(thrown)));
            return CommandFailure.FAILED;
        }
        throw thrown;
    }

    /** JSON and YAML are UTF-8 whatever the locale, and a container often has none. */
    private static PrintWriter writerTo(FileDescriptor stream) {
        return new PrintWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8), true);
    }
}
