package dev.retrofuse.suites;

import static org.junit.platform.engine.discovery.ClassNameFilter.excludeClassNamePatterns;
import static org.junit.platform.engine.discovery.ClassNameFilter.includeClassNamePatterns;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClasspathRoots;
import static org.junit.platform.launcher.EngineFilter.excludeEngines;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests in a jar, and writes a line for each. It then stays, so that the agent can be asked what it saw. */
final class SuiteRunner {
    static final String FINISHED = "the suite has finished";

    private SuiteRunner() {}

    /** Takes the jar, a pattern for the classes to leave out, and the file to write. */
    public static void main(String[] arguments) throws IOException {
        LauncherDiscoveryRequest request = LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClasspathRoots(Set.of(Path.of(arguments[0]))))
                .filters(
                        includeClassNamePatterns(".*\\.Test\\w+", ".*Test"),
                        excludeClassNamePatterns(arguments[1]),
                        excludeEngines("jqwik"))
                .build();
        try (PrintWriter results = new PrintWriter(Files.newBufferedWriter(Path.of(arguments[2])))) {
            LauncherFactory.create().execute(request, new TestExecutionListener() {
                @Override
                public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                    String thrown = result.getThrowable()
                            .map(e -> " " + e.getClass().getName())
                            .orElse("");
                    if (test.isTest() || !thrown.isEmpty()) {
                        results.println(result.getStatus() + " " + test.getUniqueId() + thrown);
                    }
                }
            });
        }
        System.out.println(FINISHED);
        System.in.read();
    }
}
