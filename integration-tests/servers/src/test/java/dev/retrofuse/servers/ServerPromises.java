package dev.retrofuse.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retrofuse.testing.SkipEachTest;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What holds on every server. The server starts once for all of a class's tests. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(SkipEachTest.class)
abstract class ServerPromises {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private Deployment app;

    abstract void start(Deployment app) throws Exception;

    public Deployment app() {
        return app;
    }

    @BeforeAll
    void deploy(@TempDir Path folder) throws Exception {
        app = new Deployment(folder, "enforce");
        start(app);
    }

    @AfterEach
    void endTheOutage() {
        app.upstream.setDown(false);
    }

    @AfterAll
    void stop() {
        app.close();
    }

    @Test
    void isHealthyFailsOverAndRecovers() throws Exception {
        assertThat(app.get("shop/plain/price")).isEqualTo("live");
        assertThat(app.calls("brief")).isEqualTo("1 successful, 0 failed, 0 rejected");

        int before = app.upstream.requests();
        app.upstream.setDown(true);
        await().atMost(PATIENCE).until(() -> {
            assertThat(app.get("shop/plain/price")).isEqualTo("spare");
            return app.breaker("brief").get("rejectedCalls").asInt() > 0;
        });
        assertThat(app.upstream.requests() - before)
                .as("only the calls that failed reached the dependency")
                .isEqualTo(app.breaker("brief").get("failedCalls").asInt());

        app.upstream.setDown(false);
        await().atMost(PATIENCE).until(() -> app.get("shop/plain/price").equals("live"));
        assertThat(app.breaker("brief").get("state").asText()).isEqualTo("CLOSED");
        assertThat(app.rule("prices").get("status").asText()).isEqualTo("ACTIVE");
        assertThat(app.rule("prices").get("problems")).isEmpty();
    }

    @Test
    void aRetriedCallGivesTheAppsOwnExceptionAndThePresetCountsEachAttempt() throws Exception {
        String host = "patient[" + URI.create(app.upstream.url()).getAuthority() + "]";
        assertThat(app.get("shop/plain/stock")).isEqualTo("live");
        JsonNode before = app.breaker(host);

        app.upstream.setDown(true);
        assertThat(app.get("shop/plain/stock")).isEqualTo("threw java.io.UncheckedIOException");
        assertThat(app.breaker(host).get("failedCalls").asInt())
                .isEqualTo(before.get("failedCalls").asInt() + 2);
    }
}
