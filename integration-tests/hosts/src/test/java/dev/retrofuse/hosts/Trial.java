package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An app, run once without the agent and once with it. The two runs must have the same stdout and exit status, and the
 * agent may add nothing to stderr but its log. What is meant to differ, the app writes to stderr after "seen ".
 */
final class Trial {
    static final String AGENT = flag(Jvm.AGENT_JAR);

    private static final String SEEN = "seen ";
    private static final Pattern LOG_LINE = Pattern.compile("[-0-9]+T[0-9:.]+Z retrofuse (INFO|WARN) .*");

    private final Child run;

    private Trial(Child run) {
        this.run = run;
    }

    static String flag(Path agentJar) {
        return "-javaagent:" + agentJar + "=retrofuse.yaml";
    }

    /** @param command all that follows {@code java}, with the agent's flag in its place */
    static Trial of(Jvm jvm, String... command) throws IOException, InterruptedException {
        Child without = jvm.run(Stream.of(command)
                .filter(argument -> !argument.endsWith("=retrofuse.yaml"))
                .toArray(String[]::new));
        Child with = jvm.run(command);

        assertThat(without.out()).as("%s", without).isNotEmpty();
        assertThat(with.out()).as("%s", with).isEqualTo(without.out());
        assertThat(with.exitStatus()).as("%s", with).isEqualTo(without.exitStatus());
        assertThat(otherErrors(with)).as("%s", with).isEqualTo(otherErrors(without));
        return new Trial(with);
    }

    String out() {
        return run.out();
    }

    int exitStatus() {
        return run.exitStatus();
    }

    List<String> seen() {
        return run.err()
                .lines()
                .filter(line -> line.startsWith(SEEN))
                .map(line -> line.substring(SEEN.length()))
                .toList();
    }

    List<String> warnings() {
        return run.err()
                .lines()
                .filter(line -> line.contains(" retrofuse WARN "))
                .toList();
    }

    String err() {
        return run.err();
    }

    /** For an app whose rules should all link. */
    Trial withoutWarnings() {
        assertThat(warnings()).isEmpty();
        return this;
    }

    /** Without digits, since other logs have times in them. */
    private static List<String> otherErrors(Child run) {
        return run.err()
                .lines()
                .filter(line ->
                        !line.startsWith(SEEN) && !LOG_LINE.matcher(line).matches())
                .map(line -> line.replaceAll("[0-9]", ""))
                .toList();
    }
}
