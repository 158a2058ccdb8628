package dev.retrofuse.servers;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An app in Quarkus's default packaging, which has a class loader of its own. */
class QuarkusIT extends ServerPromises implements BeanPromises {
    @Override
    public List<String> beans() {
        return List.of("cdi");
    }

    @Override
    public Map<String, String> denials() {
        return Map.of("cdi", "io.quarkus.security.UnauthorizedException");
    }

    @Override
    void start(Deployment app) throws Exception {
        Needs.fromTools("RETROFUSE_BUILD_QUARKUS", "time to download Quarkus and build an app with it");
        Path jar = build(app.folder.resolve("project"));
        app.await(app.jvm().options("-Dquarkus.http.port=" + app.port).start("-jar", jar.toString()), "Listening on");
    }

    private static Path build(Path project) throws Exception {
        Path sources = Files.createDirectories(project.resolve("src/main/java/shop"));
        for (Path source : Apps.sources("plain", "cdi", "quarkus")) {
            Files.copy(source, sources.resolve(source.getFileName()));
        }
        Path given = Apps.RESOURCES.resolve("apps/quarkus");
        Path resources = Files.createDirectories(project.resolve("src/main/resources"));
        Files.copy(given.resolve("application.properties"), resources.resolve("application.properties"));
        Files.copy(given.resolve("pom.xml"), project.resolve("pom.xml"));

        List<String> maven = List.of(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "--quiet",
                "-Dmaven.repo.local=" + System.getProperty("local.repository"),
                "compile",
                "quarkus:build");
        Map<String, String> environment =
                Map.of("JAVA_HOME", Jvm.THIS_JDK.toString(), "MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
        Child.start(maven, project, environment).awaitExit().assertSucceeded();
        return project.resolve("target/quarkus-app/quarkus-run.jar");
    }
}
