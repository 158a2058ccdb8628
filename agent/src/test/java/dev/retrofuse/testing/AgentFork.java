package dev.retrofuse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;
import org.yaml.snakeyaml.Yaml;

/** Both ends of {@link UnderAgent}: JUnit sends each test's name to the fork, and gets back how it ended. */
public final class AgentFork implements BeforeAllCallback, AfterAllCallback, InvocationInterceptor {
    static final String LOG_FILE = "retrofuse.log";
    private static final String PASSED = "passed";
    private static final String SKIPPED = "skipped ";

    private Path folder;
    private Child fork;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        Class<?> tests = context.getRequiredTestClass();
        Path forks = Files.createDirectories(Path.of("target", "forks").toAbsolutePath());
        folder = Files.createTempDirectory(forks, tests.getSimpleName());
        fork = Jvm.in(folder)
                .agent(configOf(tests))
                .options("-Dretrofuse.log-file=" + LOG_FILE, "-Dcheckout=" + Jvm.CHECKOUT)
                .options(tests.getAnnotation(UnderAgent.class).value())
                .classPath(Jvm.testClassPath())
                .start(AgentFork.class.getName(), tests.getName());
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> here, ReflectiveInvocationContext<Method> test, ExtensionContext context)
            throws IOException {
        here.skip();
        String ending = fork.ask(test.getExecutable().getName());
        if (ending.startsWith(SKIPPED)) {
            throw new TestAbortedException(ending.substring(SKIPPED.length()));
        }
        if (!ending.equals(PASSED)) {
            throw new AssertionError(
                    new String(Base64.getDecoder().decode(ending), UTF_8) + "The agent's log is in " + folder);
        }
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> here, ReflectiveInvocationContext<Method> setUp, ExtensionContext context) {
        here.skip();
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException, InterruptedException {
        try (Child ending = fork) {
            ending.finish().assertSucceeded();
            assertThat(Files.readString(folder.resolve(LOG_FILE))).doesNotContain("fault while");
        }
    }

    public static void main(String[] arguments) throws Exception {
        PrintStream results = System.out;
        System.setOut(System.err);
        org.awaitility.Awaitility.setDefaultPollInterval(Duration.ofMillis(5));
        org.awaitility.Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
        Constructor<?> tests = Class.forName(arguments[0]).getDeclaredConstructor();
        tests.setAccessible(true);
        BufferedReader names = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String name = names.readLine(); name != null; name = names.readLine()) {
            results.println(run(tests.newInstance(), name));
        }
        System.exit(0);
    }

    private static String run(Object tests, String name) throws ReflectiveOperationException {
        Method test = tests.getClass().getDeclaredMethod(name);
        test.setAccessible(true);
        try {
            for (Method setUp : tests.getClass().getDeclaredMethods()) {
                if (setUp.isAnnotationPresent(BeforeEach.class)) {
                    setUp.setAccessible(true);
                    setUp.invoke(tests);
                }
            }
            test.invoke(tests);
            return Thread.interrupted() ? encode(new AssertionError("the test's thread was left interrupted")) : PASSED;
        } catch (InvocationTargetException e) {
            Thread.interrupted();
            return e.getCause() instanceof TestAbortedException
                    ? SKIPPED + e.getCause().getMessage()
                    : encode(e.getCause());
        }
    }

    private static String encode(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return Base64.getEncoder().encodeToString(trace.toString().getBytes(UTF_8));
    }

    @SuppressWarnings("unchecked")
    private static String configOf(Class<?> tests) {
        Map<String, Object> breakers = new LinkedHashMap<>();
        List<Object> rules = new ArrayList<>();
        for (Method test : tests.getDeclaredMethods()) {
            Given given = test.getAnnotation(Given.class);
            if (given != null) {
                Map<String, Object> part = new Yaml().load(given.value().replace("TEST", tests.getName()));
                breakers.putAll((Map<String, Object>) part.getOrDefault("breakers", Map.of()));
                rules.addAll((List<Object>) part.get("protect"));
            }
        }
        return new Yaml().dump(Map.of("breakers", breakers, "protect", rules));
    }
}
