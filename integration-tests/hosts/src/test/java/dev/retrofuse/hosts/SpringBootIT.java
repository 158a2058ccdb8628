package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;

/** One run of a Spring Boot fat jar, with transactions on H2 and its own API jar. */
class SpringBootIT {
    private static Trial trial;

    @BeforeAll
    static void runTheFatJar(@TempDir Path folder) throws Exception {
        List<Path> libraries = new ArrayList<>(Apps.libraries(
                "spring-", "micrometer-", "HikariCP", "h2-", "slf4j-", "logback-", "jakarta.annotation"));
        libraries.removeIf(jar -> jar.toString().contains("loader-tools"));
        libraries.add(Jvm.API_JAR);
        Path classes = Apps.compile("spring", folder, List.of("--release", "17", "-cp", Apps.path(libraries)));
        Path jar = Apps.jar(folder.resolve("app.jar"), classes, "Main-Class: spring.Main");
        new Repackager(jar.toFile()).repackage(into -> {
            for (Path library : libraries) {
                into.library(new Library(null, library.toFile(), LibraryScope.COMPILE, null, false, false, true));
            }
        });
        Jvm jvm = Jvm.in(folder).options("-Dlogging.level.root=warn", "-Dspring.main.banner-mode=off");

        trial = Trial.of(jvm, Trial.AGENT, "-jar", "app.jar");
    }

    @Test
    void theTransactionRollsBackBeforeAPrivateFallbackRunsOnTheRealBean() {
        assertThat(trial.seen()).contains("private: spare in eu [good] outside a transaction");
    }

    @Test
    void aCallThroughTheProxyCountsOnceUnderAKeyReadFromTheRealBean() {
        assertThat(trial.seen()).contains("counts: 1 ok 1 failed");
    }

    @Test
    void aPublicFallbackGetsATransactionOfItsOwn() {
        assertThat(trial.seen()).contains("public: parked [good] inside a transaction");
    }

    @Test
    void eachAttemptGetsATransactionOfItsOwn() {
        assertThat(trial.seen()).contains("retry: [attempt-2, good] inside a transaction");
    }

    @Test
    void theAppCatchesTheAgentsException() {
        assertThat(trial.seen()).contains("first: the outage", "second: once is open");
    }

    @Test
    void aRuleOnTheBeansClassRunsAtTheOutermostInterfaceProxy() {
        assertThat(trial.seen()).contains("interface: 0 booked", "interface counts: 0 ok 1 failed");
    }

    @Test
    void aSpringDataRepositoryIsProtectedAndServesAsAFallback() {
        assertThat(trial.seen())
                .contains("query: unnamed", "inherited query: -1 after 0 ok 1 failed", "to a repository: constant");
    }

    @Test
    void aBeanPathLooksInTheProtectedBeansContextAndItsParentsBeforeOthers() {
        assertThat(trial.seen())
                .filteredOn(line -> line.startsWith("beside"))
                .hasSize(6)
                .allMatch(line -> line.endsWith(": backup of parent"));
    }

    @Test
    void aBeanPathIsSkippedWhileNoContextRunsAndFindsTheNextOne() {
        assertThat(trial.seen()).contains("closed: no bean", "restarted: backup of restarted");
        assertThat(trial.warnings()).anyMatch(line -> line.contains("no Spring context is running"));
    }
}
