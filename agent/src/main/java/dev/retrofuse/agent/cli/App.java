package dev.retrofuse.agent.cli;

import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.jvm.ClassFiles;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** An app's classes as they lie on disk, with the libraries nested in it. They can be read and loaded, never run. */
final class App implements Closeable {
    private static final List<String> OWN_FOLDERS = Arrays.asList("BOOT-INF/classes/", "WEB-INF/classes/");

    private final Set<Path> visited = new HashSet<>();
    private final List<Path> unpacked = new ArrayList<>();
    private final Set<String> classNames = new TreeSet<>();

    /** Those that the packaging marks as the app's own, or else its main class. */
    private final Set<String> landmarks = new TreeSet<>();

    private final Loader loader = new Loader();

    private App() {}

    static App open(List<Path> paths) throws CommandFailure, IOException {
        App app = new App();
        try {
            for (Path path : paths) {
                app.add(path);
            }
            if (app.classNames.isEmpty()) {
                throw new CommandFailure(CommandFailure.BAD_INPUT, paths.get(0) + ": there are no classes in it");
            }
            return app;
        } catch (CommandFailure | IOException e) {
            app.close();
            throw e;
        }
    }

    ClassLoader loader() {
        return loader;
    }

    Set<String> classNames() {
        return classNames;
    }

    Set<String> landmarks() {
        return landmarks;
    }

    /** Null if the file is not where its name says, or not there at all. */
    byte @Nullable [] read(String className) throws IOException {
        return ClassFiles.read(loader, className);
    }

    /** Loads an app's or the JDK's class without initialising it; null if there is none. */
    @Nullable
    Class<?> find(String typeName) {
        for (String name : NamePattern.binaryNames(typeName)) {
            try {
                return Class.forName(name, false, loader);
            } catch (ClassNotFoundException notThisOne) {
                // It may be a nested class.
            } catch (SecurityException sealedOrSigned) {
                throw new LinkageError(sealedOrSigned.getMessage(), sealedOrSigned);
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        loader.close();
        for (Path file : unpacked) {
            Files.deleteIfExists(file);
        }
    }

    /** Null for any other file, and for the alternatives in a multi-release jar. */
    static @Nullable String classNameOf(String entry) {
        return entry.endsWith(".class") && !entry.contains("-")
                ? entry.substring(0, entry.length() - ".class".length()).replace('/', '.')
                : null;
    }

    private void add(Path path) throws CommandFailure, IOException {
        if (!Files.exists(path)) {
            throw new CommandFailure(CommandFailure.BAD_INPUT, path + ": no such file or folder");
        }
        try {
            if (Files.isDirectory(path)) {
                addFolder(path.toRealPath());
            } else {
                addArchive(path.toRealPath(), true);
                noteMainClass(path);
            }
        } catch (ZipException e) {
            throw new CommandFailure(
                    CommandFailure.BAD_INPUT, path + ": not a jar, WAR or folder of them: " + e.getMessage());
        }
    }

    private void addFolder(Path folder) throws IOException {
        List<String> entries;
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            entries = files.filter(Files::isRegularFile)
                    .map(file -> folder.relativize(file).toString().replace(File.separatorChar, '/'))
                    .sorted()
                    .collect(Collectors.toList());
        }
        String own = ownFolder(entries);
        landmarks.addAll(addClasses(folder.resolve(own).toUri().toURL(), entries, own));
        for (String entry : entries) {
            if (isArchive(entry)) {
                addArchive(folder.resolve(entry).toRealPath(), own.isEmpty());
            }
        }
    }

    private void addArchive(Path file, boolean mayBeTheApp) throws IOException {
        if (!visited.add(file)) {
            return;
        }
        try (JarFile jar = new JarFile(file.toFile(), false)) {
            List<String> entries = jar.stream().map(JarEntry::getName).collect(Collectors.toList());
            String own = ownFolder(entries);
            if (own.isEmpty()) {
                addClasses(file.toUri().toURL(), entries, own);
            } else {
                landmarks.addAll(addClasses(
                        URI.create("jar:" + file.toUri() + "!/" + own).toURL(), entries, own));
            }
            for (String entry : entries) {
                if (mayBeTheApp && isArchive(entry)) {
                    addArchive(unpack(jar, entry), entry.endsWith(".war"));
                }
            }
            if (!unpacked.contains(file)) {
                addClassPath(file, attribute(jar, Attributes.Name.CLASS_PATH));
            }
        }
    }

    private void noteMainClass(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile(), false)) {
            String mainClass = attribute(jar, Attributes.Name.MAIN_CLASS);
            if (landmarks.isEmpty() && classNames.contains(mainClass)) {
                landmarks.add(mainClass);
            }
        }
    }

    /** Empty if the manifest does not have it. */
    private static String attribute(JarFile jar, Attributes.Name name) throws IOException {
        Manifest manifest = jar.getManifest();
        return manifest == null
                ? ""
                : Objects.toString(manifest.getMainAttributes().getValue(name), "");
    }

    private void addClassPath(Path jar, String classPath) throws IOException {
        for (StringTokenizer entries = new StringTokenizer(classPath); entries.hasMoreTokens(); ) {
            Path library;
            try {
                library = Paths.get(jar.toUri().resolve(entries.nextToken()));
            } catch (IllegalArgumentException | FileSystemNotFoundException notAFile) {
                continue;
            }
            if (Files.isRegularFile(library)) {
                addArchive(library.toRealPath(), false);
            }
        }
    }

    private List<String> addClasses(URL root, List<String> entries, String prefix) {
        loader.addURL(root);
        List<String> names = entries.stream()
                .filter(entry -> entry.startsWith(prefix))
                .map(entry -> classNameOf(entry.substring(prefix.length())))
                .filter(Objects::nonNull)
                .collect(Collectors.toList());
        classNames.addAll(names);
        return names;
    }

    private Path unpack(JarFile jar, String entry) throws IOException {
        Path copy = Files.createTempFile("retrofuse", ".jar").toRealPath();
        unpacked.add(copy);
        copy.toFile().deleteOnExit();
        try (InputStream in = jar.getInputStream(jar.getEntry(entry));
                OutputStream out = Files.newOutputStream(copy)) {
            byte[] chunk = new byte[1 << 16];
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                out.write(chunk, 0, length);
            }
        }
        return copy;
    }

    private static String ownFolder(List<String> entries) {
        return OWN_FOLDERS.stream()
                .filter(folder -> entries.stream().anyMatch(entry -> entry.startsWith(folder)))
                .findFirst()
                .orElse("");
    }

    private static boolean isArchive(String entry) {
        return entry.endsWith(".jar") || entry.endsWith(".war");
    }

    /** Its parent has the JDK and the API, as under the agent. */
    private static final class Loader extends URLClassLoader {
        Loader() {
            super(new URL[0], ClassLoader.getSystemClassLoader());
        }

        @Override
        protected void addURL(URL root) {
            super.addURL(root);
        }

        /** Asking the parent first would search every module of the JDK for each of the app's classes. */
        @Override
        public @Nullable URL getResource(String name) {
            URL own = ClassFiles.isJdkName(name.replace('/', '.')) ? null : findResource(name);
            return own != null ? own : super.getResource(name);
        }
    }
}
