package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loaders that do not show the agent what a plain class path would. */
class UnusualLoadersIT {
    private static final String CALLER = """
            public class Caller {
                static void fetch(ClassLoader loader, String className) throws Exception {
                    Class<?> type = loader.loadClass(className);
                    try {
                        System.out.println(type.getMethod("fetch").invoke(type.getConstructor().newInstance()));
                    } catch (java.lang.reflect.InvocationTargetException e) {
                        System.out.println("unprotected");
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void anInheritedMethodIsWovenThoughItsClassHasNoFileAndLoadedFirst() throws Exception {
        Sources.compile(
                folder.resolve("scripts"),
                "public class Base { public String fetch() { throw new IllegalStateException(); } }",
                "public class Prices extends Base {}");

        Child app = run("Prices#fetch", """
                import java.nio.file.*;

                public class App extends ClassLoader {
                    static {
                        registerAsParallelCapable();
                    }

                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        try {
                            byte[] bytes = Files.readAllBytes(Paths.get("scripts", name + ".class"));
                            return defineClass(name, bytes, 0, bytes.length);
                        } catch (java.io.IOException e) {
                            throw new ClassNotFoundException(name);
                        }
                    }

                    public static void main(String[] arguments) throws Exception {
                        ClassLoader scripts = new App();
                        scripts.loadClass("Base");
                        Caller.fetch(scripts, "Prices");
                    }
                }
                """);

        assertThat(app.out().lines()).containsExactly("fallback");
    }

    @Test
    void aTypeThatALoaderGainsLaterIsProtectedFromItsFirstCall() throws Exception {
        Sources.compile(folder.resolve("early"), "public class Unrelated { public void fetch(int id) {} }");
        Sources.compile(
                folder.resolve("plugin"),
                "public interface Prices { String fetch(); }",
                "public abstract class Base implements Prices {}",
                "public class Remote extends Base { public String fetch() { throw new IllegalStateException(); } }");

        Child app = run("Prices#fetch", """
                import java.io.File;
                import java.net.*;

                public class App extends URLClassLoader {
                    App() throws Exception {
                        super(new URL[] {new File("early").toURI().toURL()});
                    }

                    public static void main(String[] arguments) throws Exception {
                        App plugins = new App();
                        plugins.loadClass("Unrelated");
                        plugins.addURL(new File("plugin").toURI().toURL());
                        plugins.loadClass("Prices");
                        Caller.fetch(plugins, "Remote");
                    }
                }
                """);

        assertThat(app.out().lines()).containsExactly("fallback");
    }

    @Test
    void aRuleThatListsParametersHoldsFromTheFirstCallThoughTheLoaderCannotSeeItsType() throws Exception {
        Path library = Sources.compile(
                folder.resolve("library"),
                "public interface Prices { String fetch(); }",
                "public abstract class Base implements Prices {}");
        Sources.compile(
                folder.resolve("bundle"),
                List.of("--release", "8", "-cp", library.toString()),
                "public class Remote extends Base { public String fetch() { throw new IllegalStateException(); } }");

        Child app = run("'Prices#fetch()'", """
                import java.io.File;
                import java.net.*;

                /** Lends Base alone. */
                public class App extends ClassLoader {
                    final ClassLoader library = new URLClassLoader(new URL[] {new File("library").toURI().toURL()});

                    App() throws Exception {}

                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        return name.equals("Base") ? library.loadClass(name) : super.findClass(name);
                    }

                    @Override
                    protected URL findResource(String name) {
                        return name.equals("Base.class") ? library.getResource(name) : null;
                    }

                    public static void main(String[] arguments) throws Exception {
                        URL[] bundle = {new File("bundle").toURI().toURL()};
                        Caller.fetch(new URLClassLoader(bundle, new App()), "Remote");
                    }
                }
                """);

        assertThat(app.out().lines()).containsExactly("fallback");
    }

    @Test
    void theAgentFindsTheJdksModulesUnderASystemLoaderWithoutAParent() throws Exception {
        Path classes = Sources.compile(folder.resolve("classes"), """
                import java.io.File;
                import java.net.*;

                public class Isolated extends URLClassLoader {
                    public Isolated(ClassLoader ignored) throws Exception {
                        super(new URL[] {new File("classes").toURI().toURL()}, null);
                    }

                    void appendToClassPathForInstrumentation(String jar) throws Exception {
                        addURL(new File(jar).toURI().toURL());
                    }

                    public static void main(String[] arguments) {}
                }
                """);

        Child app = Jvm.in(folder)
                .classPath(classes)
                .options("-Djava.system.class.loader=Isolated")
                .agent("{http: {port: 0}, protect: [method: Isolated#main]}")
                .run("Isolated")
                .assertSucceeded();

        assertThat(app.err()).contains("dashboard at");
    }

    private Child run(String method, String app) throws Exception {
        return Jvm.in(folder)
                .classPath(Sources.compile(folder.resolve("classes"), CALLER, app))
                .agent("protect: [{method: " + method + ", fallbacks: [value: fallback]}]")
                .run("App")
                .assertSucceeded();
    }
}
