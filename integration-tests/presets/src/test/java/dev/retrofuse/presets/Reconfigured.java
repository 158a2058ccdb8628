package dev.retrofuse.presets;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CircuitState;
import dev.retrofuse.testing.Seen;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;

/** Another config for the length of a {@code try} block. Breakers keep their state by name. */
final class Reconfigured {
    private static final Path FILE = Path.of("retrofuse.yaml");

    private Reconfigured() {}

    static void with(String config, Steps steps) throws Exception {
        String before = Files.readString(FILE);
        load(config);
        try {
            steps.run();
        } finally {
            load(before);
        }
    }

    static void adding(String topLevelKey, Steps steps) throws Exception {
        with(Files.readString(FILE) + topLevelKey, steps);
    }

    /** Ends the wait of these presets' open breakers, so that no test has to sit through it or race it. */
    static void afterResetTimeout(List<String> presets, Steps steps) throws Exception {
        with(
                presets.stream()
                                .map(name -> name + ": {reset-timeout: 1ms}")
                                .collect(joining(", ", "breakers: {", "}\n"))
                        + presets.stream()
                                .map(name -> "{preset: " + name + ", breaker: " + name + "}")
                                .collect(joining(", ", "protect: [", "]\n")),
                () -> {
                    await().until(() -> BreakerRegistry.global().all().stream()
                            .noneMatch(breaker -> breaker.state() == CircuitState.OPEN));
                    steps.run();
                });
    }

    private static void load(String config) throws IOException, JMException {
        Files.move(Files.writeString(Path.of("next.yaml"), config), FILE, StandardCopyOption.ATOMIC_MOVE);
        ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("dev.retrofuse:type=Agent"), "reload", null, null);
        assertThat((String) Seen.attribute("type=Agent", "LastReloadError")).isNullOrEmpty();
    }

    interface Steps {
        void run() throws Exception;
    }
}
