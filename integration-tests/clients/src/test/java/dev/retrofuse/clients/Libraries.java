package dev.retrofuse.clients;

import java.io.File;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.resolver.api.maven.Maven;

/** Finds libraries as the build does, with its settings and its local repository. */
public final class Libraries {
    private Libraries() {}

    /**
     * The jars of each {@code group:artifact:version}, and of all that they need to run. One test resolves at a time,
     * since two would download to the same file.
     */
    public static synchronized String classPath(String... coordinates) {
        if (coordinates.length == 0) {
            return "";
        }
        File[] jars = Maven.configureResolver()
                .withClassPathResolution(false)
                .resolve(coordinates)
                .withTransitivity()
                .asFile();
        return Stream.of(jars).map(File::getPath).collect(Collectors.joining(File.pathSeparator));
    }
}
