package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** {@code check}, on a config alone and against an app whose every class tells if it is initialised. */
class CheckIT {
    private static final String TRIPWIRE = "static { Tripwire.trip(); }";

    private static final String GOOD = """
            protect:
              - method: com.acme.Prices#fetch
                key: args[0].host
                record-exceptions: [java.io.IOException, {type: org.lib.Refused, when: {exception.code: 503}}]
                reject-with: org.lib.Refused
                timeout: 1s
                retry: {attempts: 2}
                idempotency: {key: args}
                inject: {rate: 1%, exception: org.lib.Refused}
                fallbacks:
                  - method: cached
                  - method: com.acme.Estimates#estimate
                  - last-good: {key: args}
                  - value: {amount: 0, currency: EUR}
              - {method: com.acme.Stock#send, fallbacks: [method: offline]}
              - {method: com.acme.Prices#currency, fallbacks: [value: EUR]}
              - {method: com.acme.Prices#later, fallbacks: [value: soon]}
            """;

    @TempDir
    static Path shared;

    static Path classes;
    static Path library;

    @TempDir
    Path folder;

    @BeforeAll
    static void buildTheApp() throws IOException {
        Path libraryClasses = Sources.compile(
                shared.resolve("library"), """
                package org.lib;
                public class Tripwire { public static void trip() { Runtime.getRuntime().halt(99); } }
                """, """
                package org.lib;
                public class Refused extends RuntimeException { TRIPWIRE int code; public Refused(String m) {} }
                """.replace("TRIPWIRE", TRIPWIRE), """
                package org.lib;
                public class Transport { TRIPWIRE public String send(String what) { return what; } }
                """.replace("TRIPWIRE", TRIPWIRE));
        library = zip(shared.resolve("library.jar"), Map.of("", libraryClasses));
        String[] sources = Stream.of(
                        "public enum Currency { EUR; TRIPWIRE }",
                        """
                        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
                        @interface Priced { Currency value(); }
                        public class Price { TRIPWIRE @Priced(Currency.EUR) int amount; Currency currency; }
                        """,
                        "public class Estimates { TRIPWIRE Price estimate() { return null; } }",
                        "public class Stock extends Transport { TRIPWIRE String offline() { return null; } }",
                        "public interface Remote { String call(int id); }",
                        "public class Tasks extends java.util.ArrayList<String> { TRIPWIRE }",
                        """
                        public class Prices {
                            TRIPWIRE
                            Price fetch(java.net.URI where) throws java.io.IOException { return null; }
                            private Price cached(java.net.URI where) { return null; }
                            String wrongType(java.net.URI where) { return null; }
                            Currency currency() { return null; }
                            java.util.concurrent.CompletableFuture<String> later() { return null; }
                            synchronized void locked() {}
                            java.util.concurrent.Future<String> plainFuture() { return null; }
                            native void outside();
                        }
                        """)
                .map(source -> "package com.acme;\nimport org.lib.*;\n" + source.replace("TRIPWIRE", TRIPWIRE))
                .toArray(String[]::new);
        classes = Sources.compile(
                shared.resolve("classes"), List.of("--release", "8", "-cp", library.toString()), sources);
    }

    @Test
    void printsTheSettingsWithTheirDefaults() throws Exception {
        Child check = check("protect: [{method: com.acme.Prices#fetch}]").assertSucceeded();

        Map<String, Object> settings = new Yaml().load(check.out());
        assertThat(settings).containsEntry("mode", "enforce");
        assertThat(settings.get("breakers").toString()).contains("Prices.fetch", "threshold=5", "reset-timeout=30s");
        assertThat(check.err()).isEmpty();
    }

    @Test
    void aBadConfigOrBadUsageExitsWithTwo() throws Exception {
        Files.writeString(folder.resolve("notes.txt"), "no jar");

        assertFails(check("breakers: {a: {treshold: 1}}\nprotect: []"), 2, "did you mean \"threshold\"?");
        assertFails(check("protect: []", "absent.jar"), 2, "absent.jar: no such file or folder");
        assertFails(check("protect: []", "notes.txt"), 2, "notes.txt: not a jar");
        assertFails(run(Jvm.in(folder)), 2, "Usage:");
        assertFails(run(Jvm.in(folder), "status", "shop"), 2, "'shop' is not a long");
        assertThat(run(Jvm.in(folder), "--version").assertSucceeded().out()).matches("Retrofuse \\d\\S+\\s+");
    }

    @ParameterizedTest
    @ValueSource(strings = {"folder and jar", "boot", "war", "exploded war", "folder of jars"})
    void aConfigThatFitsPassesWithoutRunningTheApp(String packaging) throws Exception {
        Path app = folder.resolve("app");
        Object[] paths = {app};
        switch (packaging) {
            case "boot" -> zip(app, Map.of("BOOT-INF/classes/", classes, "BOOT-INF/lib/library.jar", library));
            case "war" -> zip(app, Map.of("WEB-INF/classes/", classes, "WEB-INF/lib/library.jar", library));
            case "exploded war" -> {
                Files.copy(
                        library,
                        Files.createDirectories(app.resolve("WEB-INF/lib")).resolve("library.jar"));
                Files.createSymbolicLink(app.resolve("WEB-INF/classes"), classes);
            }
            case "folder of jars" -> {
                Files.copy(library, Files.createDirectories(app.resolve("lib")).resolve("library.jar"));
                zip(app.resolve("shop.jar"), Map.of("", classes));
            }
            default -> paths = new Object[] {classes, library};
        }

        assertThat(check(GOOD, paths).assertSucceeded().out())
                .contains("rule Prices.fetch matches com.acme.Prices#fetch(URI)")
                .contains("rule Stock.send matches org.lib.Transport#send(String)");
    }

    @Test
    void everyMisfitIsNamedWithTheNearestName() throws Exception {
        Child check = check("""
                fallback-classpath: absent.jar
                protect:
                  - {method: com.acme.Prises#fetch}
                  - {method: com.other.Stock#send}
                  - {method: com.acme.Prices#fetc}
                  - {method: com.acme.Prices#outside}
                  - {name: wild, method: com.acme.*Client#*}
                  - method: com.acme.Prices#fetch
                    key: args[0].hots
                    record-exceptions: java.io.IOExeption
                    fallbacks: [method: wrongType, method: cachd, value: {amuont: 0}]
                  - {name: shadowed, method: com.acme.Prices#fetch}
                  - {name: resting, method: com.acme.Gone#fetch, mode: off}
                """, classes, library);

        assertFails(check, 1, "does not fit the app: 12 errors");
        assertThat(check.err())
                .contains(
                        "no class com.acme.Prises; did you mean \"com.acme.Prices\"?",
                        "no class com.other.Stock; did you mean \"com.acme.Stock\"?",
                        "did you mean \"fetch\"?",
                        "it is native",
                        "rule wild: the app has no class",
                        "did you mean \"host\"?",
                        "java.io.IOExeption not found",
                        "fallback 1: ",
                        "did you mean \"cached\"?",
                        "did you mean \"amount\"?",
                        "rule shadowed: ",
                        "absent.jar does not exist")
                .doesNotContain("resting");
    }

    @Test
    void warningsDoNotStopADeployment() throws Exception {
        Child check = check("""
                protect:
                  - {method: com.acme.Prices#locked}
                  - {method: com.acme.Prices#plainFuture}
                  - {method: com.acme.Remote#call, fallbacks: [value: none]}
                """, classes, library);

        assertThat(check.assertSucceeded().err().lines())
                .allMatch(line -> line.contains(": warning: "))
                .satisfiesExactly(
                        line -> assertThat(line).contains("synchronized"),
                        line -> assertThat(line).contains("async type"),
                        line -> assertThat(line).contains("only a proxy"));
    }

    @Test
    void aClassWhoseSuperclassIsMissingDoesNotPass() throws Exception {
        assertFails(check("protect: [method: com.acme.Stock#offline]", classes), 1, "another --app");
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 17, 25})
    void rulesOnJdkClassesAreChecked(int release) throws Exception {
        Files.writeString(folder.resolve("app.yaml"), """
                protect:
                  - {method: java.sql.DriverManager#getConnection, reject-with: org.lib.Refused}
                  - {method: java.net.URLConnection#connect, key: this.getURL.hots}
                  - {method: com.acme.Tasks#trimToSize}
                """);
        Child check =
                run(Jvm.in(folder).jdk(Needs.jdk(release)), "check", "app.yaml", "--app", classes, "--app", library);

        assertFails(check, 1, "did you mean \"host\"?");
        assertThat(check.err()).doesNotContain("rule DriverManager", "rule Tasks");
        assertThat(check.out())
                .contains(
                        "matches java.sql.DriverManager#getConnection(String)",
                        "matches sun.net.www.protocol.http.HttpURLConnection#connect()",
                        "matches java.util.ArrayList#trimToSize()");
    }

    private Child check(String config, Object... apps) throws Exception {
        Files.writeString(folder.resolve("app.yaml"), config);
        Stream<Object> options = Stream.of(apps).flatMap(app -> Stream.of("--app", app));
        return run(
                Jvm.in(folder),
                Stream.concat(Stream.of("check", "app.yaml"), options).toArray());
    }

    private static Child run(Jvm jvm, Object... command) throws Exception {
        return jvm.options("-jar", Jvm.AGENT_JAR.toString())
                .run(Stream.of(command).map(String::valueOf).toArray(String[]::new));
    }

    private static void assertFails(Child command, int exitStatus, String reason) {
        assertThat(command.err()).contains(reason).doesNotContain("\tat ");
        assertThat(command.exitStatus()).isEqualTo(exitStatus);
    }

    /** Each file goes in under its key, and each folder's files below theirs. */
    private static Path zip(Path archive, Map<String, Path> contents) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (Map.Entry<String, Path> content : contents.entrySet()) {
                try (Stream<Path> files = Files.walk(content.getValue())) {
                    for (Path file : files.filter(Files::isRegularFile).toList()) {
                        String name = content.getKey() + content.getValue().relativize(file);
                        out.putNextEntry(new ZipEntry(name.replace(File.separatorChar, '/')));
                        Files.copy(file, out);
                    }
                }
            }
        }
        return archive;
    }
}
