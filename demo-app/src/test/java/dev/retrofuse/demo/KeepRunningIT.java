package dev.retrofuse.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import java.net.URI;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A class of its own, so that it plays the demo at the same time as {@link RunScriptIT} and not after it. */
class KeepRunningIT {
    @TempDir
    Path folder;

    @Test
    void keptRunningItServesTheDashboard() throws Exception {
        try (Child demo = RunScriptIT.run(folder, "--keep-running").awaitOutput("until Ctrl-C")) {
            Matcher address = Pattern.compile("Dashboard +(\\S+)").matcher(demo.out());
            assertThat(address.find()).as("%s", demo).isTrue();
            URI dashboard = URI.create(address.group(1));

            assertThat(dashboard.toURL().openStream()).asString(UTF_8).contains("<title>Retrofuse");
            assertThat(dashboard.resolve("status").toURL().openStream())
                    .asString(UTF_8)
                    .contains("the upstream answered 503");
        }
    }
}
