package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.UnderAgent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A caller that changes or reuses the objects in a cache's key never gets a result that was for another key. */
@UnderAgent
@SuppressWarnings("JavaUtilDate") // Mutable keys are the subject.
class CacheKeysIT {
    /** All of them have one hash, so only {@code equals} can tell them apart. */
    static final class Query {
        Object subject;
        Object notCompared;

        Query(Object subject) {
            this.subject = subject;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Query query && Objects.deepEquals(subject, query.subject);
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    record Text(StringBuilder content) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Text text && content.compareTo(text.content) == 0;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    static final class Session {
        String user = "ann";
    }

    private int runs;
    private boolean down;

    int find(Object key) {
        return ++runs;
    }

    @Test
    @Given("protect: [{name: find, method: TEST#find, idempotency: {key: args}}]")
    void anEntryStaysWithWhatItsKeyWas() {
        byEquality(() -> new Query("ann"), query -> query.subject = "bob");
        byEquality(() -> new Query("cy"), query -> query.subject = "di", query -> new Query(List.of(query)));
        byEquality(() -> new Query("ed"), query -> query.subject = "flo", Optional::of);
        byEquality(() -> new Query("gus"), query -> query.subject = "hal", query -> Map.of("q", Set.of(query)));
        byEquality(() -> new int[] {1}, numbers -> numbers[0]++, Query::new);
        byEquality(() -> new byte[] {1}, bytes -> bytes[0]++);
        byEquality(() -> new ArrayList<>(List.of("a")), list -> list.add("b"), Query::new);
        byEquality(() -> new TreeSet<>(Set.of("a")), Set::clear, Query::new);
        byEquality(() -> new HashMap<>(Map.of("a", 1)), map -> map.put("a", 2), Query::new);
        byEquality(() -> new Date(1), date -> date.setTime(2), Query::new);
        byEquality(() -> new GregorianCalendar(2031, 4, 4), calendar -> calendar.setTimeInMillis(0), Query::new);
        byEquality(() -> ByteBuffer.allocateDirect(2), buffer -> buffer.put(0, (byte) 1), Query::new);
        byEquality(BitSet::new, bits -> bits.set(3), Query::new);
        byEquality(() -> new StringBuilder("a"), text -> text.append('b'), Text::new);

        assertThat(Seen.problems("find")).isEmpty();

        byIdentity(new StringBuilder("a"), text -> text.append('b'), text -> text);
        byIdentity(new AtomicInteger(), AtomicInteger::incrementAndGet, number -> number);
        byIdentity(new Session(), session -> session.user = "bob", session -> session);
        byIdentity(new Session(), session -> session.user = "bob", Query::new);
    }

    private <T> void byEquality(Supplier<T> fresh, Consumer<T> change) {
        byEquality(fresh, change, key -> key);
    }

    private <T> void byEquality(Supplier<T> fresh, Consumer<T> change, Function<T, Object> wrap) {
        int first = byIdentity(fresh.get(), change, wrap);

        assertThat(find(wrap.apply(fresh.get()))).isEqualTo(first);
    }

    private <T> int byIdentity(T part, Consumer<T> change, Function<T, Object> wrap) {
        Object key = wrap.apply(part);
        int first = runs + 1;
        assertThat(List.of(find(key), find(key))).containsOnly(first);

        change.accept(part);
        assertThat(find(key)).isEqualTo(first + 1);
        return first;
    }

    int stamp(Query query, List<String> batch) {
        query.notCompared = Thread.currentThread();
        batch.clear();
        return ++runs;
    }

    @Test
    @Given("protect: [{name: stamp, method: TEST#stamp, idempotency: {key: args}}]")
    void theMethodMayChangeWhatEqualsIgnoresAndEmptyItsList() {
        Query query = new Query("ann");
        stamp(query, new ArrayList<>(List.of("a")));

        assertThat(stamp(query, new ArrayList<>(List.of("a")))).isEqualTo(1);
        assertThat(Seen.problems("stamp")).isEmpty();
    }

    String profile(Query query) {
        if (down) {
            throw new IllegalStateException("down");
        }
        return "of " + query.subject;
    }

    @Test
    @Given("protect: [{method: TEST#profile, fallbacks: [last-good: {key: args}, value: nobody]}]")
    void lastGoodGoesByWhatTheKeyWasToo() {
        Query reused = new Query("ann");
        profile(reused);
        reused.subject = "bob";
        down = true;

        assertThat(List.of(profile(reused), profile(new Query("ann")))).containsExactly("nobody", "of ann");
    }

    CompletableFuture<String> later(List<String> users, CompletableFuture<Void> start) {
        return start.thenApply(started -> "of " + users);
    }

    @Test
    @Given("protect: [{name: later, method: TEST#later, idempotency: {key: 'args[0]'}}]")
    void nothingIsKeptIfTheCallerChangesTheKeyBeforeAnAsyncMethodReadsIt() {
        List<String> reused = Arrays.asList("ann");
        CompletableFuture<Void> start = new CompletableFuture<>();
        CompletableFuture<String> first = later(reused, start);
        reused.set(0, "bob");
        start.complete(null);

        assertThat(first.join()).isEqualTo("of [bob]");
        assertThat(later(List.of("ann"), start).join()).isEqualTo("of [ann]");
        assertThat(Seen.problems("later")).singleElement().asString().contains("its caller does meanwhile");
    }

    int endless(Object key) {
        return ++runs;
    }

    @Test
    @Given("protect: [{name: endless, method: TEST#endless, idempotency: {key: args}}]")
    void aKeyThatCannotBeCopiedIsReportedAndTheCallRuns() {
        Object[] circle = new Object[1];
        circle[0] = circle;

        assertThat(List.of(endless(circle), endless(circle))).containsExactly(1, 2);
        assertThat(Seen.problems("endless")).singleElement().asString().contains("cannot be copied", "key on paths");
    }

    int perClient() {
        return ++runs;
    }

    @Test
    @Given("protect: [{method: TEST#perClient, idempotency: {key: this}}]")
    void theReceiverIsOneKeyWhateverItHolds() {
        assertThat(List.of(perClient(), perClient())).containsOnly(1);
    }
}
