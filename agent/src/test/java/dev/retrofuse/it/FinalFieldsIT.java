package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Sources;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copying a key and making a {@code value} both write final fields, which each JDK guards in its own way. */
class FinalFieldsIT {
    private static final String APP = """
            import java.util.*;

            public class App {
                static final class Team {
                    final List<Team> parts = new ArrayList<>();
                    public boolean equals(Object other) { return other instanceof Team && ((Team) other).parts.equals(parts); }
                    public int hashCode() { return 0; }
                }
                static final class Holder { final Team team = new Team(); }

                static int runs;
                static int count(Team team) { return ++runs; }
                static Holder load() { throw new IllegalStateException("down"); }

                public static void main(String[] none) {
                    Team team = new Team();
                    count(team);
                    team.parts.add(new Team());
                    System.out.println(count(team) + " " + count(new Team()) + " " + count(load().team));
                }
            }
            """;

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void areWrittenWithoutAWarning(int release, @TempDir Path folder) throws Exception {
        Child app = Jvm.in(folder)
                .jdk(Needs.jdk(release))
                .classPath(Sources.compile(folder.resolve("app"), APP))
                .agent("""
                        protect:
                          - {method: App#count, idempotency: {key: args}}
                          - {method: App#load, fallbacks: [value: {team: {parts: [{}]}}]}
                        """)
                .run("App");

        assertThat(app.assertSucceeded().out().lines()).containsExactly("2 1 2");
        assertThat(app.err()).doesNotContain("WARN", "ERROR");
    }
}
