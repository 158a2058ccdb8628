package dev.retrofuse.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.clients.Libraries;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedeployIT {
    @TempDir
    Path folder;

    @BeforeEach
    void isSlow() {
        Needs.minutes();
    }

    @ParameterizedTest(name = "the container has the libraries: {0}")
    @ValueSource(booleans = {false, true})
    void eachDeploymentGetsItsTelemetryAndIsThenCollected(boolean shared) throws Exception {
        String jars = Libraries.classPath(
                "io.opentelemetry:opentelemetry-sdk:1.68.0",
                "io.opentelemetry:opentelemetry-sdk-testing:1.68.0",
                "io.micrometer:micrometer-core:1.18.0",
                "org.springframework:spring-context:6.2.12",
                "org.slf4j:slf4j-simple:2.0.20");
        Path container = Host.compile(folder, 17, "Container", "");
        Files.delete(container.resolve("Prices.class"));
        Path app = Host.compile(folder, 17, "Deployment", jars);

        Child run = Jvm.in(folder)
                .agent(Host.RULES + "telemetry: [opentelemetry, micrometer]")
                .options("-Dretrofuse.log-to=slf4j", "-XX:SoftRefLRUPolicyMSPerMB=0")
                .classPath(shared ? container + File.pathSeparator + jars : container)
                .run("Container", shared ? app.toString() : app + File.pathSeparator + jars)
                .assertSucceeded();

        assertThat(run.out().lines().filter(line -> line.contains("retrofuse.fallback")))
                .hasSize(3);
        assertThat(run.out()).contains("0 loaders are alive");
        assertThat(run.err())
                .contains("WARN dev.retrofuse - breaker prices[down]")
                .doesNotContain("fault while");
    }
}
