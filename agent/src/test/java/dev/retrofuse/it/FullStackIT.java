package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With no stack left, the JVM defines a class without the transformer's help. */
class FullStackIT {
    private static final String APP = """
            import java.util.Scanner;

            public class Main {
                public static void main(String[] arguments) {
                    for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
                        String line = lines.nextLine();
                        try {
                            System.out.println(line.equals("first") ? descendToFirst() : line.equals("second") ? descendToSecond()
                                    : line.equals("ask first") ? First.ask() : Second.ask());
                        } catch (UnsupportedOperationException unprotected) {
                            System.out.println("thrown");
                        }
                    }
                }

                // Each tries to load its class at every depth on the way back, so does it with the least stack that will do.
                static Object descendToFirst() {
                    try { return descendToFirst(); } catch (StackOverflowError full) { return First.class; }
                }

                static Object descendToSecond() {
                    try { return descendToSecond(); } catch (StackOverflowError full) { return Second.class; }
                }
            }

            class First { static String ask() { throw new UnsupportedOperationException(); } }
            class Second { static String ask() { throw new UnsupportedOperationException(); } }
            """;

    @TempDir
    Path folder;

    /** The first class may owe its weaving to the sweep that follows start-up. The second comes after that. */
    @ParameterizedTest
    @ValueSource(ints = {8, 17})
    void aClassThatLoadsThereIsWovenSoonAfter(int release) throws Exception {
        Jvm jvm = Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .agent("protect: [{name: ask, method: ['First#ask', 'Second#ask'], fallbacks: [value: spare]}]")
                .classPath(Sources.compile(folder.resolve("classes"), APP));

        try (Child app = jvm.start("Main")) {
            for (String which : new String[] {"first", "second"}) {
                assertThat(app.ask(which)).isEqualToIgnoringCase("class " + which);
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(() -> assertThat(app.ask("ask " + which))
                                .as("%s", app)
                                .isEqualTo("spare"));
            }
        }
    }
}
