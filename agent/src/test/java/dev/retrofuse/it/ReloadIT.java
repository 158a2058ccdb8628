package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.attribute;
import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.BreakerRegistry;
import dev.retrofuse.CallRejectedException;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.Threads;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** A config that changes under a running app. Each test writes the whole file, and has classes of its own. */
@UnderAgent
class ReloadIT {
    private static final Path FILE = Path.of("retrofuse.yaml");

    static class Service {
        final AtomicInteger runs = new AtomicInteger();
        volatile boolean down;

        String fetch(String id) throws IOException {
            runs.incrementAndGet();
            if (down) {
                throw new IOException("down");
            }
            return "live " + id;
        }

        String hold(Gate gate) throws IOException {
            gate.entered.release();
            gate.exit.acquireUninterruptibly();
            return fetch("held");
        }

        String broken(String id) throws IOException {
            throw new IOException("broken " + id);
        }

        String replica(String id) {
            return "replica " + id;
        }

        /** The answer, or the simple name of the exception. */
        String tryFetch() {
            try {
                return fetch("1");
            } catch (IOException | RuntimeException e) {
                return e.getClass().getSimpleName();
            }
        }
    }

    static class Gate {
        final Semaphore entered = new Semaphore(0);
        final Semaphore exit = new Semaphore(0);
    }

    final Service service = new Service();

    @Test
    void rulesAreAddedChangedAndRemovedOnALoadedClass() throws Exception {
        service.down = true;
        load("protect: []");
        assertThat(service.tryFetch()).isEqualTo("IOException");

        load("protect: [{name: edited, method: SERVICE#fetch, fallbacks: [value: first]}]");
        assertThat(service.tryFetch()).isEqualTo("first");

        load("protect: [{name: edited, method: SERVICE#fetch, fallbacks: [value: second]}]");
        assertThat(service.tryFetch()).isEqualTo("second");
        assertThat(summary("edited")).isEqualTo("CLOSED 2 failed");

        load("protect: [{name: edited, method: SERVICE#broken, fallbacks: [value: moved]}]");
        assertThat(service.tryFetch()).isEqualTo("IOException");
        assertThat(service.broken("1")).isEqualTo("moved");
        assertThat((String[]) attribute("type=Rule,name=edited", "Methods"))
                .containsExactly(Service.class.getName() + "#broken(String)");

        load("protect: []");
        assertThatThrownBy(() -> service.broken("1")).hasMessage("broken 1");
        assertThat(BreakerRegistry.global().all()).isEmpty();
        assertThat(mbeans()).containsExactly("type=Agent");
    }

    @Test
    void anOpenBreakerStaysOpenUnderNewSettingsAndModes() throws Exception {
        String config = "{mode: %s, breakers: {kept: {threshold: %d, reset-timeout: 1h}},"
                + " protect: [{method: SERVICE#fetch, breaker: kept}]}";
        service.down = true;
        load(config.formatted("observe", 1));
        assertThat(List.of(service.tryFetch(), service.tryFetch())).containsOnly("IOException");

        load(config.formatted("enforce", 9));
        assertThat(service.tryFetch()).isEqualTo("CircuitOpenException");
        assertThat(summary("kept")).isEqualTo("OPEN 1 failed 2 rejected");

        load(config.formatted("off", 9));
        assertThat(service.tryFetch()).isEqualTo("IOException");
        assertThat(summary("kept")).isEqualTo("OPEN 1 failed 2 rejected");
    }

    @Test
    void anEditARenameAndASymlinkSwapAreAllNoticed() throws Exception {
        service.down = true;
        load(answering("start"));

        Files.writeString(FILE, expand(answering("edited")));
        await().until(service::tryFetch, "edited"::equals);

        write(answering("renamed"));
        await().until(service::tryFetch, "renamed"::equals);

        // As the kubelet does it: the file links into ..data, which links to one version's folder.
        publish("one");
        Files.move(Files.createSymbolicLink(Path.of("link"), Path.of("..data").resolve(FILE)), FILE, ATOMIC_MOVE);
        await().until(service::tryFetch, "one"::equals);
        publish("two");
        await().until(service::tryFetch, "two"::equals);
    }

    @Test
    void aBrokenEmptyHalfWrittenOrMissingFileChangesNothing() throws Exception {
        service.down = true;
        load(answering("in force"));
        String next = expand(answering("next"));
        Map<String, String> reasons = Map.of(
                "protect: [{method: a.B#c, treshold: 1}]",
                "unknown key \"treshold\"",
                "",
                "the file is empty",
                "protect:\n",
                "has no rules",
                next.substring(0, next.length() - 3),
                "retrofuse.yaml:");

        for (Map.Entry<String, String> bad : reasons.entrySet()) {
            load(answering("in force"));
            Files.writeString(FILE, bad.getKey());
            await().until(() -> String.valueOf(reloadError()).contains(bad.getValue()));
            assertThat(service.tryFetch()).isEqualTo("in force");
        }
        Files.delete(FILE);
        await().until(() -> String.valueOf(reloadError()).contains("no such file"));
        assertThat(service.tryFetch()).isEqualTo("in force");
        assertThat(Seen.log()).contains("unknown key \"treshold\"", "the running config stays in force");

        write(answering("next"));
        await().until(() -> service.tryFetch().equals("next") && reloadError() == null);
    }

    @Test
    void aFileThatIsStillGrowingIsLeftAloneThoughItIsValid() throws Exception {
        service.down = true;
        Set<String> answers;
        do {
            load(answering("in force"));
            answers = answersWhileWriting();
        } while (answers.isEmpty());

        assertThat(answers).containsExactly("in force");
        await().until(service::tryFetch, "whole"::equals);
    }

    /** Empty if the machine stalled the writer for so long that the file could pass for finished. */
    private Set<String> answersWhileWriting() throws Exception {
        Set<String> answers = new HashSet<>();
        long last = System.nanoTime();
        try (Writer file = Files.newBufferedWriter(FILE)) {
            file.write(expand("protect:\n  - name: file\n    method: SERVICE#fetch\n"));
            for (int line = 0; line < 80; line++) {
                file.append("#\n").flush();
                Thread.sleep(25);
                answers.add(service.tryFetch());
                long previous = last;
                last = System.nanoTime();
                if (last - previous > Duration.ofMillis(400).toNanos()) {
                    return Set.of();
                }
            }
            file.write("    fallbacks: [value: whole]\n");
        }
        return answers;
    }

    @Test
    void onlyAChangedFallbackEntryGetsAFreshBreaker() throws Exception {
        String config = "protect: [{name: chain, method: SERVICE#fetch, timeout: %s, fallbacks: [method: %s]}]";
        service.down = true;
        load(config.formatted("1h", "broken"));
        IntStream.range(0, 3).forEach(call -> service.tryFetch());

        load(config.formatted("2h", "broken"));
        assertThat(summary("chain.fallback-1")).isEqualTo("OPEN 3 failed");

        load(config.formatted("2h", "replica"));
        assertThat(service.tryFetch()).isEqualTo("replica 1");
        assertThat(summary("chain.fallback-1")).isEqualTo("CLOSED 1 ok");
        assertThat(attribute("type=CircuitBreaker,name=chain.fallback-1", "SuccessfulCalls"))
                .isEqualTo(1L);
        assertThat(summary("chain")).isEqualTo("CLOSED 4 failed");
    }

    @Test
    void lastGoodSurvivesUnlessItsKeyOrMethodChanges() throws Exception {
        String config = "protect: [{name: good, method: '%s', fallbacks: [last-good: {key: '%s', max-age: %s}]}]";
        load(config.formatted("SERVICE#fetch", "args", "1h"));
        service.fetch("1");
        service.down = true;

        load(config.formatted("SERVICE#fetch", "args", "2h"));
        assertThat(service.tryFetch()).isEqualTo("live 1");

        load(config.formatted("SERVICE#fetch", "args[0]", "2h"));
        assertThat(service.tryFetch()).isEqualTo("IOException");

        service.down = false;
        service.fetch("1");
        service.down = true;
        load(config.formatted("SERVICE#fetch(String)", "args[0]", "2h"));
        assertThat(service.tryFetch()).isEqualTo("IOException");
    }

    @Test
    void idempotencySurvivesUnlessItsKeyChanges() throws Exception {
        String config = "protect: [{name: once, method: SERVICE#fetch, idempotency: {key: '%s', ttl: %s}}]";
        load(config.formatted("args", "1h"));
        service.fetch("1");

        load(config.formatted("args", "2h"));
        service.fetch("1");
        assertThat(service.runs).hasValue(1);

        load(config.formatted("args[0]", "2h"));
        service.fetch("1");
        assertThat(service.runs).hasValue(2);
    }

    @Test
    void runningCallsFinishUnderTheirOldRule() throws Exception {
        String config = "protect: [{name: running, method: SERVICE#hold, fallbacks: [value: %s]}]";
        Gate gate = new Gate();
        service.down = true;
        load(config.formatted("first"));
        CompletableFuture<String> first = hold(gate);
        load(config.formatted("second"));
        CompletableFuture<String> second = hold(gate);
        load("protect: []");

        gate.exit.release(2);

        assertThat(Threads.joinAll(List.of(first, second))).containsExactly("first", "second");
    }

    @Test
    void shrinkingMaxConcurrentDrainsTheCallsInFlight() throws Exception {
        String config = "{breakers: {narrow: {max-concurrent: %d}},"
                + " protect: [{name: slots, method: [SERVICE#hold, SERVICE#replica], breaker: narrow}]}";
        List<Gate> gates = List.of(new Gate(), new Gate(), new Gate());
        load(config.formatted(3));
        List<CompletableFuture<String>> calls = gates.stream().map(this::hold).toList();

        load(config.formatted(1));
        for (int i = 0; i < gates.size(); i++) {
            assertThatThrownBy(() -> service.replica("1")).isInstanceOf(CallRejectedException.class);
            gates.get(i).exit.release();
            assertThat(calls.get(i).join()).isEqualTo("live held");
        }

        assertThat(service.replica("1")).isEqualTo("replica 1");
        assertThat(summary("narrow")).isEqualTo("CLOSED 4 ok 3 rejected");
    }

    static class Extra {
        void call() {}
    }

    @Test
    void aThousandReloadsUnderLoadLoseNoCall() throws Exception {
        String config = """
                http: {port: 0}
                breakers: {busy: {threshold: %d%s}}
                protect:
                  %s
                  - {name: steady, method: SERVICE#fetch, breaker: busy%s}
                  - {name: shut, method: SERVICE#broken, fallbacks: [value: spare]}
                """;
        IntFunction<String> version = n -> config.formatted(
                1 + n,
                n % 3 == 0 ? ", max-concurrent: 50" : "",
                n % 20 < 10 ? "" : "- {method: " + Extra.class.getName() + "#call}",
                n % 2 == 0 ? ", retry: {attempts: 2}" : "");
        new Extra().call();
        load(version.apply(0));
        breaker("shut").forceOpen();
        List<String> before = mbeans();
        List<String> seriesBefore = series();
        AtomicBoolean done = new AtomicBoolean();
        List<CompletableFuture<Long>> callers = Threads.together(4, () -> {
            long calls = 0;
            for (; !done.get(); calls++) {
                assertThat(service.fetch("1")).isEqualTo("live 1");
                assertThat(service.broken("1")).isEqualTo("spare");
                LockSupport.parkNanos(10_000); // Leaves a small machine some time for the reloads.
            }
            return calls;
        });

        try {
            for (int n = 1; n <= 1000; n++) {
                load(version.apply(n));
            }
        } finally {
            done.set(true);
        }

        long calls =
                Threads.joinAll(callers).stream().mapToLong(Long::longValue).sum();
        assertThat(service.runs).hasValue((int) calls);
        assertThat(summary("busy")).isEqualTo("CLOSED " + calls + " ok");
        assertThat(summary("shut")).isEqualTo("OPEN " + calls + " rejected");
        assertThat(mbeans()).isEqualTo(before);
        assertThat(series()).isNotEmpty().doesNotHaveDuplicates().isEqualTo(seriesBefore);
    }

    interface Reply {
        void got(String answer);

        void failed(Throwable error);
    }

    static class Caller {
        void ask(Reply reply) {}
    }

    @Test
    void aMendedLinkFailureIsNoLongerReported() throws Exception {
        String config = "protect: [{name: mended, method: " + Caller.class.getName() + "#ask, callback: {type: "
                + Reply.class.getName() + ", success: got, failure: %s}}]";
        load(config.formatted("faild"));
        new Caller().ask(null);
        assertThat(Seen.problems("mended")).singleElement().asString().contains("faild");

        load(config.formatted("failed"));
        new Caller().ask(null);

        assertThat(Seen.problems("mended")).isEmpty();
        assertThat((String[]) attribute("type=Rule,name=mended", "Methods")).hasSize(1);
    }

    @Test
    void theAgentsThreadsOutlastAnInterruptFromTheApp() throws Exception {
        service.down = true;
        load(answering("before"));
        List<Thread> lasting = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("retrofuse-(config|traffic|weaver)-1"))
                .toList();
        assertThat(lasting).hasSize(3);

        lasting.forEach(Thread::interrupt);
        write(answering("after"));

        await().until(() -> service.tryFetch().equals("after"));
        assertThat(lasting).allMatch(Thread::isAlive);
    }

    private CompletableFuture<String> hold(Gate gate) {
        CompletableFuture<String> call = Threads.start(() -> service.hold(gate));
        gate.entered.acquireUninterruptibly();
        return call;
    }

    private static String answering(String value) {
        return "protect: [{name: file, method: SERVICE#fetch, fallbacks: [value: " + value + "]}]";
    }

    private static void publish(String version) throws IOException {
        Path folder = Files.createDirectory(Path.of(".." + version));
        Files.writeString(folder.resolve(FILE), expand(answering(version)));
        Files.move(Files.createSymbolicLink(Path.of("..data_tmp"), folder), Path.of("..data"), ATOMIC_MOVE);
    }

    /** In force when it returns. */
    private static void load(String config) throws IOException, JMException {
        write(config);
        ManagementFactory.getPlatformMBeanServer()
                .invoke(new ObjectName("dev.retrofuse:type=Agent"), "reload", null, null);
        assertThat(reloadError()).isNull();
    }

    private static void write(String config) throws IOException {
        Files.move(Files.writeString(Path.of("next.yaml"), expand(config)), FILE, ATOMIC_MOVE);
    }

    private static String expand(String config) {
        return config.replace("SERVICE", Service.class.getName());
    }

    private static Object reloadError() {
        return attribute("type=Agent", "LastReloadError");
    }

    /** Those of the breakers' calls and the rules, without their values. */
    private static List<String> series() throws IOException {
        Matcher url = Pattern.compile("dashboard at (\\S+)").matcher(Seen.log());
        assertThat(url.find()).isTrue();
        try (InputStream page = URI.create(url.group(1) + "metrics").toURL().openStream()) {
            return new String(page.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.matches("retrofuse_(breaker_calls|breaker_state|rule|fallback).*"))
                    .map(line -> line.substring(0, line.lastIndexOf(' ')))
                    .toList();
        }
    }

    private static List<String> mbeans() throws JMException {
        return ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("dev.retrofuse:*"), null).stream()
                .map(ObjectName::getKeyPropertyListString)
                .sorted()
                .toList();
    }
}
