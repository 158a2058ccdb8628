package dev.retrofuse.servers;

import dev.retrofuse.testing.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

class WildFlyIT extends ServerPromises implements WarPromises, EjbPromises {
    @Override
    void start(Deployment app) throws Exception {
        List<Path> wars = new ArrayList<>(Apps.withOwnApi(app.folder));
        wars.add(Apps.shop(app.folder, "plain", "servlet", "cdi", "ejb"));
        WildFly.start(app, Jvm.THIS_JDK, app.agentFlag(), wars);
    }
}
