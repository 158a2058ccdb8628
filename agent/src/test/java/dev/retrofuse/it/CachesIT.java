package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.Threads;
import dev.retrofuse.testing.UnderAgent;
import java.io.StringReader;
import java.net.MalformedURLException;
import java.net.URI;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code idempotency}, {@code last-good}, and the paths that key them. */
@UnderAgent
class CachesIT {
    record Order(String tenant, Map<String, String> headers) {}

    final AtomicInteger runs = new AtomicInteger();
    volatile boolean down;

    private String run() {
        int run = runs.incrementAndGet();
        if (down) {
            throw new IllegalStateException("down");
        }
        return "run " + run;
    }

    String charge(Order order) {
        return run();
    }

    @Test
    @Given("protect: [{method: TEST#charge, idempotency: {key: ['args[0].tenant', 'args[0].headers.Request-Id']}}]")
    void equalKeysGiveOneRunAndANullPathNone() {
        assertThat(charge(new Order("acme", Map.of("Request-Id", "1")))).isEqualTo("run 1");
        assertThat(charge(new Order("acme", Map.of("Request-Id", "1", "Try", "2"))))
                .isEqualTo("run 1");
        assertThat(charge(new Order("globex", Map.of("Request-Id", "1")))).isEqualTo("run 2");

        assertThat(charge(new Order("acme", Map.of()))).isEqualTo("run 3");
        assertThat(charge(new Order("acme", Map.of()))).isEqualTo("run 4");
        assertThat(charge(null)).isEqualTo("run 5");
        assertThat(Seen.problems("CachesIT.charge")).isEmpty();
    }

    String crowded(String id, List<Thread> callers) {
        await().until(() -> callers.size() == 32
                && callers.stream().allMatch(caller -> caller.getState().name().endsWith("WAITING")));
        return run();
    }

    @Test
    @Given("protect: [{method: TEST#crowded, idempotency: {key: 'args[0]'}}]")
    void thirtyTwoThreadsShareOneRun() {
        List<Thread> callers = new CopyOnWriteArrayList<>();

        List<String> results = Threads.joinAll(Threads.together(32, () -> {
            callers.add(Thread.currentThread());
            return crowded("7", callers);
        }));

        assertThat(results).containsOnly("run 1");
        assertThat(summary("CachesIT.crowded")).isEqualTo("CLOSED 1 ok");
    }

    String withValue(String id) {
        return run();
    }

    String withMethod(String id) {
        return run();
    }

    String queued(String id) {
        return "queued " + id;
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#withValue, idempotency: {key: args}, fallbacks: [value: sorry]}
              - {method: TEST#withMethod, idempotency: {key: args}, fallbacks: [method: queued]}
            """)
    void aMethodFallbacksResultIsKeptButNotAValues() {
        down = true;
        assertThat(List.of(withValue("7"), withMethod("7"))).containsExactly("sorry", "queued 7");

        down = false;
        assertThat(List.of(withValue("7"), withMethod("7"))).containsExactly("run 3", "queued 7");
    }

    String bounded(int[] id) {
        return run();
    }

    String brief() {
        return run();
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#bounded, idempotency: {key: args, max-entries: 2}}
              - {method: TEST#brief, idempotency: {key: none, ttl: 50ms}}
            """)
    void entriesGoWhenTheyAreTooManyOrTooOld() {
        assertThat(IntStream.of(1, 2, 1, 3, 2, 1).mapToObj(id -> bounded(new int[] {id})))
                .containsExactly("run 1", "run 2", "run 1", "run 3", "run 2", "run 4");

        assertThat(brief()).isEqualTo("run 5");
        await().until(() -> brief().equals("run 6"));
    }

    Object open(String id) {
        return new StringReader(run());
    }

    @Test
    @Given("protect: [{method: TEST#open, idempotency: {key: args}, fallbacks: [last-good: {key: args}]}]")
    void streamsAndFailuresAreNeverKept() {
        assertThat(open("7")).isNotSameAs(open("7"));

        down = true;
        assertThatThrownBy(() -> open("7")).hasMessage("down");
        assertThatThrownBy(() -> open("7")).hasMessage("down");
        assertThat(runs).hasValue(4);
    }

    String tiered(String id) {
        return run();
    }

    String replica(String id) {
        return "replica";
    }

    @Test
    @Given("protect: [{method: TEST#tiered, fallbacks: [last-good: {key: args, max-entries: 1}, method: replica,"
            + " last-good: {key: args, max-entries: 9}]}]")
    void twoLastGoodEntriesWithOneKeyKeepTheirOwnLimits() {
        tiered("old");
        tiered("new");
        down = true;

        assertThat(tiered("new")).isEqualTo("run 2");
        assertThat(tiered("old")).isEqualTo("replica");
    }

    String quote(String tenant, String product) {
        return tenant + " " + run();
    }

    String quote(String tenant, String product, int quantity) {
        return tenant + " " + run();
    }

    @Test
    @Given("protect: [{method: TEST#quote, key: 'args[0]', fallbacks: [last-good: {key: 'args[1]'}, value: none]}]")
    void lastGoodServesTheNewestResultAndNeverAnotherTenantsOrMethods() {
        quote("acme", "tea");
        quote("acme", "tea");
        quote(null, "tea");
        down = true;

        assertThat(quote("acme", "tea")).isEqualTo("acme run 2");
        assertThat(quote("globex", "tea")).isEqualTo("none");
        assertThat(quote(null, "tea")).isEqualTo("none");
        assertThat(quote("acme", "coffee")).isEqualTo("none");
        assertThat(quote("acme", "tea", 2)).isEqualTo("none");
    }

    String stale() {
        return run();
    }

    @Test
    @Given("protect: [{method: TEST#stale, fallbacks: [last-good: {key: none, max-age: 50ms}, value: none]}]")
    void lastGoodIsSkippedWhenNothingIsYoungEnough() {
        stale();
        down = true;

        await().until(() -> stale().equals("none"));
    }

    String mistyped(Order order) {
        return run();
    }

    @Test
    @Given("protect: [{method: TEST#mistyped, idempotency: {key: 'args[0].tenent'}}]")
    void aPathThatCannotBeFollowedFailsNoCallAndIsReported() {
        Order order = new Order("acme", Map.of());

        assertThat(List.of(mistyped(order), mistyped(order))).containsExactly("run 1", "run 2");
        assertThat(Seen.problems("CachesIT.mistyped"))
                .singleElement()
                .asString()
                .contains("gives null", "did you mean \"tenant\"?");
    }

    String login(String url, String query) {
        return url + " " + run();
    }

    @Test
    @Given("protect: [{name: login, method: TEST#login, key: 'args[0]', idempotency: {key: 'args[1]'}}]")
    void urlsThatDifferOnlyInTheirLoginShareABreakerButNoResult() {
        login("https://alice:pw@db", "q");

        assertThat(login("https://bob:pw@db", "q")).isEqualTo("https://bob:pw@db run 2");
        assertThat(summary("login[https://db]")).isEqualTo("CLOSED 2 ok");
    }

    String changing(BitSet request) {
        request.set(1);
        return run();
    }

    @Test
    @Given("protect: [{name: changing, method: TEST#changing, idempotency: {key: args}}]")
    void aBodyThatChangesItsKeyIsReportedAndHoldsNoKeyForEver() {
        BitSet request = new BitSet();
        changing(request);
        request.clear();

        assertThat(changing(request)).isEqualTo("run 2");
        assertThat(Seen.problems("changing")).singleElement().asString().contains("changes an object in its cache key");
    }

    String byContent(Object key) {
        return run();
    }

    @Test
    @Given("protect: [{name: byContent, method: TEST#byContent, idempotency: {key: args}}]")
    void keysCompareByContentAndOneWithoutEqualsIsReported() throws MalformedURLException {
        Stream<Object> keys = Stream.of(
                Map.of("id", new String[] {"7"}),
                Map.of("id", new String[] {"7"}),
                URI.create("http://localhost/").toURL(),
                URI.create("http://127.0.0.1/").toURL());

        assertThat(keys.map(this::byContent)).containsExactly("run 1", "run 1", "run 2", "run 3");
        assertThat(Seen.problems("byContent")).isEmpty();
        byContent(new Object());
        assertThat(Seen.problems("byContent")).singleElement().asString().contains("java.lang.Object has no equals");
    }

    Object hidden(boolean future) {
        run();
        return future ? new CompletableFuture<>() : Optional.of(new StringReader(""));
    }

    @Test
    @Given("protect: [{method: TEST#hidden, idempotency: {key: args}}]")
    void neitherAnUnfollowedFutureNorAStreamInAnOptionalIsKept() {
        List.of(true, true, false, false).forEach(this::hidden);

        assertThat(runs).hasValue(4);
    }
}
