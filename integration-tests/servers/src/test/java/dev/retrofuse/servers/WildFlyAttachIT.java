package dev.retrofuse.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The agent comes after the server has started and the app has served a request. */
class WildFlyAttachIT extends ServerPromises implements WarPromises, EjbPromises {
    @Override
    void start(Deployment app) throws Exception {
        List<Path> wars = new ArrayList<>(Apps.withOwnApi(app.folder));
        wars.add(Apps.shop(app.folder, "plain", "servlet", "cdi", "ejb"));
        WildFly.start(app, Needs.jdk(21), "", wars);
        assertThat(app.get("shop/plain/price")).isEqualTo("live");

        long jvm = ProcessHandle.of(app.server().pid())
                .orElseThrow()
                .children()
                .findFirst()
                .orElseThrow()
                .pid();
        Jvm.in(app.folder)
                .run(
                        "-jar",
                        Jvm.AGENT_JAR.toString(),
                        "attach",
                        String.valueOf(jvm),
                        app.config().toString())
                .assertSucceeded();
    }
}
