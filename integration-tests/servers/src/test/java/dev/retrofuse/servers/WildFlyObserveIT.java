package dev.retrofuse.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Needs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WildFlyObserveIT {
    @Test
    void everyCallRunsOnceUntouchedAndIsCounted(@TempDir Path folder) throws Exception {
        try (Deployment app = new Deployment(folder, "observe")) {
            WildFly.start(app, Needs.jdk(25), app.agentFlag(), List.of(Apps.shop(folder, "plain", "servlet")));
            assertThat(app.get("shop/plain/price")).isEqualTo("live");

            app.upstream.setDown(true);
            for (int i = 0; i < 2; i++) {
                assertThat(app.get("shop/plain/price")).isEqualTo("threw java.io.UncheckedIOException");
            }
            assertThat(app.calls("brief")).isEqualTo("1 successful, 2 failed, 0 rejected");
            assertThat(app.breaker("brief").at("/transitions/0/to").asText()).isEqualTo("OPEN");

            app.upstream.setDown(false);
            assertThat(app.get("shop/plain/price")).isEqualTo("live");
            assertThat(app.upstream.requests()).isEqualTo(4);
        }
    }
}
