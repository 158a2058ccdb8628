package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each policy does the same on each library's async types. A shape's name ends in what it gives: Value, Stream or Done. */
class AsyncResultsIT {
    private static final Path APP = Jvm.CHECKOUT.resolve("integration-tests/clients/src/test/resources/apps/results");
    private static final Pattern SHAPE = Pattern.compile("public static class (\\w+(Value|Stream|Done)) ");

    @TempDir
    Path folder;

    private final List<String> shapes = new ArrayList<>();
    private App app;

    @ParameterizedTest(name = "JDK {0}: Guava {1}, Spring {2}, RxJava {3} and {4}, Mutiny {5}, Reactor {6}")
    @CsvSource({
        "8,  16.0.1,     4.3.0.RELEASE, 2.0.0,  3.0.0,  1.0.0, 3.2.0.RELEASE",
        "8,  25.1-jre,   5.3.39,        2.2.21, 3.1.12, 1.9.0, 3.3.22.RELEASE",
        "11, 31.1-jre,   5.3.39,        2.2.21, 3.1.12, 2.0.0, 3.4.41",
        "17, 33.8.0-jre, 6.2.19,        2.2.21, 3.1.12, 3.3.0, 3.9.0",
    })
    void everyPolicyWorksOnEveryType(
            int jdk, String guava, String spring, String rx2, String rx3, String mutiny, String reactor)
            throws Exception {
        List<Path> sources =
                new ArrayList<>(Stream.of("Results", "Shape", "Guava", "Spring", "Rx3", "Mutiny", "Reactor")
                        .map(name -> APP.resolve(name + ".java"))
                        .toList());
        sources.add(Files.writeString(
                folder.resolve("Rx2.java"),
                Files.readString(APP.resolve("Rx3.java"))
                        .replaceAll("rxjava3\\.(core\\.)?", "")
                        .replace("Rx3", "Rx2")));
        if (!mutiny.equals("1.0.0")) {
            sources.addAll(List.of(APP.resolve("Fluent.java"), APP.resolve("MutinyContext.java")));
        }
        for (Path source : sources) {
            Matcher shape = SHAPE.matcher(Files.readString(source));
            while (shape.find()) {
                shapes.add(source.getFileName().toString().replace(".java", "$" + shape.group(1)));
            }
        }
        assertThat(shapes).hasSizeGreaterThanOrEqualTo(18);

        try (App started = App.of(sources.stream().map(Path::toString).toArray(String[]::new))
                .libraries(
                        "com.google.guava:guava:" + guava,
                        "org.springframework:spring-core:" + spring,
                        "io.reactivex.rxjava2:rxjava:" + rx2,
                        "io.reactivex.rxjava3:rxjava:" + rx3,
                        "io.smallrye.reactive:mutiny:" + mutiny,
                        "io.projectreactor:reactor-core:" + reactor)
                .options("-Dshapes=" + String.join(",", shapes))
                .jdk(jdk)
                .inEveryBuild(jdk == 17)
                .start()) {
            app = started;
            countsAndRejects();
            recovers();
            observes();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.0.7.RELEASE", "3.1.9.RELEASE"})
    void anOlderReactorIsLeftAlone(String version) throws Exception {
        try (App old = App.of("results/OldReactor.java")
                .libraries("io.projectreactor:reactor-core:" + version)
                .start()) {
            old.configure("protect: [{name: old, method: OldReactor#fetch, fallbacks: [value: spare]}]");

            assertThat(old.assertCounts("call", 0, "old", Counts.NONE).text()).isEqualTo("java.io.IOException: down");
            assertThat(old.status().problems()).singleElement().asString().contains("older than 3.2");
        }
    }

    private void countsAndRejects() throws Exception {
        configure(gives -> "");
        each("succeeds", Counts.successful(1), "fresh");
        each("fails", Counts.failed(1), "java.io.IOException: down");
        each("cancelsItsSource", Counts.ignored(1), "true");
        app.operate("all", "forceOpen");
        each("onlyCalls", Counts.rejected(1), "dev.retrofuse.CircuitOpenException.*");
        app.operate("all", "reset");

        configure(gives -> "timeout: 20ms");
        each("timesOut", Counts.failed(1), "true");
    }

    private void recovers() throws Exception {
        configure(gives -> "retry: {attempts: 2, delay: 1ms}");
        each("failsOnce", Counts.failed(1).plus(Counts.successful(1)), "fresh");
        each("cancelsItsSource", Counts.ignored(1), "true");

        configure(gives -> "fallbacks: [method: replica]");
        each("fails", Counts.failed(1), "replica");

        configure(gives -> "fallbacks: [value: %s]"
                .formatted(gives.equals("Value") ? "spare" : gives.equals("Stream") ? "[a, b]" : "null"));
        each("fails", Counts.failed(1), "spare|a,b");
        for (int i = 0; i < shapes.size(); i++) {
            assertThat(app.call("keepsItsOwnPromise", i)).as(shapes.get(i)).hasToString("RETURNED true");
        }
    }

    private void observes() throws Exception {
        configure(gives -> "mode: observe, retry: {attempts: 2}, fallbacks: [method: replica]");
        each("fails", Counts.failed(1), "java.io.IOException: down");
        app.operate("all", "forceOpen");
        each("succeeds", Counts.rejected(1), "fresh");
    }

    private void configure(Function<String, String> policies) throws Exception {
        StringBuilder config = new StringBuilder("breakers: {all: {threshold: 1000}}\nprotect:\n");
        for (String gives : List.of("Value", "Stream", "Done")) {
            config.append("  - {name: %1$s, method: '*%1$s#fetch', breaker: all, %2$s}\n"
                    .formatted(gives, policies.apply(gives)));
        }
        app.configure(config.toString());
    }

    /** @param expected a pattern for the value, or for the exception */
    private void each(String method, Counts eachAdds, String expected) throws Exception {
        Counts before = app.status().total("all");
        Counts added = Counts.NONE;
        for (int i = 0; i < shapes.size(); i++) {
            Outcome outcome = app.call(method, i);
            boolean hasNoValue = shapes.get(i).endsWith("Done") && !expected.matches("true|.*Exception.*");
            assertThat(outcome.kind()).as("%s on %s", method, shapes.get(i)).isNotEqualTo(Outcome.Kind.THREW_AT_ONCE);
            assertThat(outcome.text()).as("%s on %s", method, shapes.get(i)).matches(hasNoValue ? "" : expected);
            added = added.plus(eachAdds);
        }
        app.await(
                method + " to count as " + added,
                () -> app.status().total("all").minus(before),
                added::equals);
        assertThat(app.status().problems()).isEmpty();
    }
}
