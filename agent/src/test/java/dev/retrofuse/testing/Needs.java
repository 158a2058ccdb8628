package dev.retrofuse.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Finds what a test needs beyond a JDK and Maven. Without it the test is skipped and says why; in CI it fails. */
public final class Needs {
    private Needs() {}

    /** The JDK that runs the tests if it is this release, or else the one that {@code JDK<release>_HOME} names. */
    public static Path jdk(int release) {
        if (Runtime.version().feature() == release) {
            return Jvm.THIS_JDK;
        }
        String variable = "JDK" + release + "_HOME";
        return orSkip(
                Optional.ofNullable(System.getenv(variable)).map(Path::of), "JDK " + release + "; set " + variable);
    }

    public static Path program(String name) {
        return orSkip(
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(folder -> Path.of(folder, name))
                        .filter(Files::isExecutable)
                        .findFirst(),
                name + " on the PATH");
    }

    /** The folder with the agent and API jars of the first release. */
    public static Path release() {
        return fromTools("RETROFUSE_RELEASE", "the jars of release 0.1.0");
    }

    /** What {@code .ci/tools} has built or downloaded, and named in this environment variable. */
    public static Path fromTools(String variable, String what) {
        return orSkip(
                Optional.ofNullable(System.getenv(variable)).map(Path::of),
                what + "; source .ci/tools, which sets " + variable);
    }

    /** For the few tests that would make a first {@code mvn verify} too long to wait for. */
    public static void minutes() {
        orSkip(
                Optional.ofNullable(System.getenv("RETROFUSE_SLOW_TESTS")),
                "a minute or more; set RETROFUSE_SLOW_TESTS, as .ci/tools does");
    }

    private static <T> T orSkip(Optional<T> found, String what) {
        if (found.isEmpty() && System.getenv("RETROFUSE_NO_SKIPS") != null) {
            throw new AssertionError("needs " + what + ", and RETROFUSE_NO_SKIPS is set");
        }
        Assumptions.assumeTrue(found.isPresent(), "needs " + what);
        return found.orElseThrow();
    }
}
