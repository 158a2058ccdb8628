package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnnotatedWithIT {
    private static final String ALL =
            "api.inherited api.own marked.hidden marked.shown heir.shown whole.fromBase whole.open";

    @TempDir
    static Path shared;

    private static Path classes;

    @TempDir
    Path folder;

    /** Each method fails, so the app names those for which a fallback has answered. */
    @BeforeAll
    static void compile() throws IOException {
        classes = Sources.compile(shared, """
                import java.lang.reflect.Proxy;
                import java.util.*;
                import java.util.function.Supplier;
                public class Main {
                    @interface Remote {}
                    @interface Unused {}
                    interface Common { String inherited(); }
                    @Remote interface Api extends Common { String own(); }
                    static class Marked {
                        @Remote private String hidden() { return fail(); }
                        @Remote public String shown() { return fail(); }
                        public String plain() { return fail(); }
                    }
                    static class Heir extends Marked { @Override public String shown() { return fail(); } }
                    static class Base { public String fromBase() { return fail(); } }
                    @Remote static class Whole extends Base {
                        public String open() { return fail(); }
                        String closed() { return fail(); }
                        @Override public String toString() { return fail(); }
                    }

                    static String fail() { throw new IllegalStateException(); }

                    public static void main(String[] arguments) throws Exception {
                        Api api = (Api) Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Api.class}, (p, m, a) -> fail());
                        Map<String, Supplier<String>> calls = new LinkedHashMap<>();
                        calls.put("api.inherited", api::inherited);
                        calls.put("api.own", api::own);
                        Heir heir = new Heir();
                        Marked marked = new Marked();
                        calls.put("marked.hidden", () -> marked.hidden());
                        calls.put("marked.shown", marked::shown);
                        calls.put("marked.plain", marked::plain);
                        calls.put("heir.shown", heir::shown);
                        calls.put("base.fromBase", new Base()::fromBase);
                        calls.put("whole.fromBase", new Whole()::fromBase);
                        calls.put("whole.open", new Whole()::open);
                        calls.put("whole.closed", new Whole()::closed);
                        calls.put("whole.toString", new Whole()::toString);
                        do {
                            StringJoiner answered = new StringJoiner(" ");
                            calls.forEach((name, call) -> {
                                try {
                                    call.get();
                                    answered.add(name);
                                } catch (IllegalStateException unprotected) {}
                            });
                            System.out.println("[" + answered + "]");
                        } while (arguments.length > 0 && new Scanner(System.in).hasNextLine());
                    }
                }
                """);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "annotated-with: Main.Remote | " + ALL,
                "annotated-with: Main$Remote, method: Main.Marked#*, name: a | marked.shown heir.shown",
                "annotated-with: Main.Remote, method: '*#o*', name: a | api.own whole.open",
                "annotated-with: Main.Remote, unless: {'this.h?': null} | api.inherited api.own",
                "annotated-with: Main.Remote, method: Main.Base#fromBase | whole.fromBase"
            })
    void coversAnnotatedMethodsAndThePublicMethodsOfAnnotatedTypes(String rule, String covered) throws Exception {
        Child run = Jvm.in(folder)
                .agent(config(rule))
                .classPath(classes)
                .run("Main")
                .assertSucceeded();

        assertThat(run.out().trim()).isEqualTo("[" + covered + "]");
        assertThat(run.err()).doesNotContain(" WARN rule ", " ERROR ");
    }

    @Test
    void findsThemAmongTheLoadedClassesAndCanGiveEachTypeItsBreaker() throws Exception {
        Files.writeString(
                folder.resolve("late.yaml"), config("annotated-with: Main.Remote, key: this.class.unproxiedName"));
        try (Child app =
                Jvm.in(folder).classPath(classes).start("Main", "again").awaitOutput("[]")) {
            command("attach", "" + app.pid(), "late.yaml").assertSucceeded();

            assertThat(app.ask("")).isEqualTo("[" + ALL + "]");
            assertThat(command("status", "" + app.pid()).out()).contains("Remote[Main$Api]", "Remote[Main$Whole]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            annotated-with: Main.Remote                  | 0 | matches Main$Common#inherited()
            annotated-with: Main.Unused                  | 1 | no method that is left to it has the annotation Main.Unused
            annotated-with: Main$Remot                   | 1 | did you mean "Main$Remote"?
            annotated-with: Remote, optional: true       | 0 | did you mean "Main$Remote"?
            annotated-with: Main$Remot, optional: true   | 0 | The config fits the app
            """)
    void checkListsThemOrSaysWhyThereAreNone(String rule, int status, String said) throws Exception {
        Files.writeString(folder.resolve("retrofuse.yaml"), config(rule));

        Child check = command("check", "retrofuse.yaml", "--app", classes.toString());

        assertThat(check.exitStatus()).as("%s", check).isEqualTo(status);
        assertThat(check.out() + check.err()).contains(said).doesNotContain("#plain", "#closed");
    }

    private static String config(String rule) {
        return "protect: [{" + rule + ", breaker: {threshold: 100}, fallbacks: [value: spare]}]";
    }

    private Child command(String... words) throws Exception {
        return Jvm.in(folder).options("-jar", Jvm.AGENT_JAR.toString()).run(words);
    }
}
