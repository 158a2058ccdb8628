package dev.retrofuse.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code Shop} under one version's agent, with one version's API jar, connected to its fleet. */
final class RunningShop implements AutoCloseable {
    private final Child jvm;

    RunningShop(Path classes, Version agent, Version api, String fleet) throws IOException {
        jvm = Jvm.in(Files.createTempDirectory(classes.getParent(), "shop"))
                .agent(agent.agentJar(), Fixtures.text("shop.yaml") + fleet)
                .classPath(classes, api.apiJar())
                .start("Shop");
        try {
            awaitAnswer("get type=Agent FleetConnected", "true");
        } catch (RuntimeException | AssertionError e) {
            jvm.close();
            throw e;
        }
    }

    String ask(String command) throws IOException {
        return jvm.ask(command);
    }

    void awaitAnswer(String command, String start) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(ask(command)).as("%s", jvm).startsWith(start));
    }

    String page(String path) throws IOException {
        Matcher address =
                await().until(() -> Pattern.compile("dashboard at (\\S+)").matcher(jvm.err()), Matcher::find);
        try (InputStream page =
                URI.create(address.group(1)).resolve(path).toURL().openStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }

    @Override
    public void close() {
        jvm.close();
    }
}
