package dev.retrofuse.servers;

import dev.retrofuse.testing.Jvm;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;

class JettyIT extends ServerPromises implements WarPromises {
    @Override
    void start(Deployment app) throws Exception {
        Apps.withOwnApi(app.folder);
        Apps.shop(app.folder, "plain", "servlet");
        Stream<Path> jetty = Stream.of(Jvm.testClassPath().split(File.pathSeparator))
                .map(Path::of)
                .filter(jar -> jar.getFileName().toString().matches("(jetty|jakarta\\.(?!jakartaee)|asm|slf4j).*"));
        Path main = Apps.compile(app.folder.resolve("jetty"), "jetty");

        Jvm jvm = app.jvm()
                .options("-Djava.io.tmpdir=" + app.folder)
                .classPath(Stream.concat(jetty, Stream.of(main)).toArray());
        app.await(
                jvm.start("jetty.Main", String.valueOf(app.port), "shop.war", "api.war", "released-api.war"),
                "started");
    }
}
