package dev.retrofuse.servers;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

class PayaraIT extends ServerPromises implements WarPromises, EjbPromises {
    private static final String LOOPBACK_ONLY =
            "set configs.config.server-config.network-config.network-listeners.network-listener.http-listener.address=127.0.0.1";

    @Override
    public boolean prefersTheWarsJars() {
        return false;
    }

    @Override
    void start(Deployment app) throws Exception {
        Path jar = Needs.fromTools("RETROFUSE_PAYARA", "Payara Micro");
        List<String> arguments = new ArrayList<>(List.of("-jar", jar.toString(), "--port", String.valueOf(app.port)));
        arguments.addAll(List.of("--nohazelcast", "--disablephonehome", "--prebootcommandfile", "preboot.txt"));
        Files.writeString(app.folder.resolve("preboot.txt"), LOOPBACK_ONLY);
        arguments.addAll(List.of("--postbootcommandfile", "postboot.txt"));
        Path password = Files.writeString(app.folder.resolve("password.txt"), "AS_ADMIN_USERPASSWORD=password");
        Files.writeString(
                app.folder.resolve("postboot.txt"),
                "create-file-user --groups=buyer --passwordfile=" + password + " buyer");
        arguments.addAll(List.of(
                "--deploy",
                Apps.shop(app.folder, "plain", "servlet", "cdi", "ejb").toString()));
        Apps.withOwnApi(app.folder).forEach(war -> arguments.addAll(List.of("--deploy", war.toString())));

        Jvm jvm = app.jvm().jdk(Needs.jdk(21)).options("-Djava.io.tmpdir=" + app.folder);
        app.await(jvm.start(arguments.toArray(String[]::new)), " ready in ");
    }
}
