package dev.retrofuse.presets;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A key store with a certificate for 127.0.0.1, which every JDK can read. It serves as the trust store too. */
final class Keys {
    static final String PASSWORD = "changeit";

    private Keys() {}

    static Path create(Path folder) throws IOException, InterruptedException {
        Path keys = folder.resolve("keys.jks");
        List<String> command =
                new ArrayList<>(List.of(Jvm.THIS_JDK.resolve("bin/keytool").toString()));
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "SAN=ip:127.0.0.1"));
        command.addAll(List.of(
                "-storetype", "JKS", "-keystore", keys.toString(), "-storepass", PASSWORD, "-keypass", PASSWORD));
        Child.start(command, folder, Map.of()).awaitExit().assertSucceeded();
        return keys;
    }
}
