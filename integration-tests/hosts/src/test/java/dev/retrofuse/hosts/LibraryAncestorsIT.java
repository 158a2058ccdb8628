package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Libraries whose packages look like the JDK's. */
class LibraryAncestorsIT {
    private static final String LIBRARY = """
            package com.sun.library;
            public class Base extends javax.naming.ldap.BasicControl {
                public Base() { super("the JDK's own"); }
                public String fetch() { return "unprotected"; }
            }
            """;
    private static final String APP = """
            package shop;
            public class Client extends com.sun.library.Base {}
            """;
    private static final String MAIN = """
            public class Main {
                public static void main(String[] arguments) {
                    System.out.println(new shop.Client().fetch());
                    System.out.println(new shop.Client().getID());
                }
            }
            """;

    @ParameterizedTest
    @ValueSource(strings = {"shop.Client", "com.sun.library.Base"})
    void aWildcardCoversALibrarysMethodsAndSparesThoseOfTheJdk(String type, @TempDir Path folder) throws Exception {
        Path classes = Sources.compile(folder.resolve("classes"), LIBRARY, APP, MAIN);
        Files.writeString(
                folder.resolve("retrofuse.yaml"),
                "protect: [{name: all, method: '" + type + "#*', inject: {rate: 100%}, fallbacks: [value: spare]}]");

        assertThat(Jvm.in(folder)
                        .options(Trial.AGENT)
                        .classPath(classes)
                        .start("Main")
                        .finish()
                        .assertSucceeded()
                        .out()
                        .lines())
                .containsExactly("spare", "the JDK's own");
    }
}
