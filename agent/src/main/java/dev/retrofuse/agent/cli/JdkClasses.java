package dev.retrofuse.agent.cli;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** The classes of the JDK that runs the command, which stands in for the app's. */
final class JdkClasses {
    private JdkClasses() {}

    static Set<String> names() throws IOException {
        Set<String> names = new TreeSet<>();
        String java8Path = System.getProperty("sun.boot.class.path");
        if (java8Path == null) {
            try (Stream<Path> files =
                    Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
                files.filter(file -> file.getNameCount() > 2)
                        .forEach(
                                file -> add(file.subpath(2, file.getNameCount()).toString(), names));
            }
            return names;
        }
        for (String entry : java8Path.split(File.pathSeparator, -1)) {
            if (new File(entry).isFile()) {
                try (ZipFile jar = new ZipFile(entry)) {
                    jar.stream().forEach(file -> add(file.getName(), names));
                }
            }
        }
        return names;
    }

    private static void add(String entry, Set<String> names) {
        String name = App.classNameOf(entry);
        if (name != null) {
            names.add(name);
        }
    }
}
