package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Seen;
import dev.retrofuse.testing.UnderAgent;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.net.SocketException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each way to write a {@code method} or {@code value} fallback. */
@UnderAgent
class FallbackFormsIT {
    private final Backup backup = new Backup();
    private final Map<String, String> remembered = Map.of("7", "from a map");
    private Backup absent;

    @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
    static <T> T down() {
        throw new IllegalStateException("down");
    }

    static final class Backup {

        private String fetch(CharSequence id) {
            return "backup " + id;
        }

        static String estimate(FallbackFormsIT protectedObject, String id, Exception cause) {
            return protectedObject.remembered.get(id) + " after " + cause.getMessage();
        }
    }

    static final class Counter {
        private int calls;

        int next() {
            return ++calls;
        }
    }

    String atPath(String id) {
        return down();
    }

    String fromMap(String id) {
        return down();
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#atPath, fallbacks: [method: this.absent.fetch, method: this.backup.fetch]}
              - {method: TEST#fromMap, fallbacks: [method: this.remembered.get]}
            """)
    void onAnObjectThatAPathReaches() {
        assertThat(atPath("7")).isEqualTo("backup 7");
        assertThat(fromMap("7")).isEqualTo("from a map");
        assertThat(problems("FallbackFormsIT.atPath"))
                .singleElement()
                .asString()
                .contains("this.absent.fetch was null");
    }

    String elsewhere(String id) {
        return down();
    }

    @Test
    @Given("protect: [{method: TEST#elsewhere, fallbacks: [method: TEST.Backup#estimate]}]")
    void staticInAnotherClassWithTheProtectedObjectAndTheCause() {
        assertThat(elsewhere("7")).isEqualTo("from a map after down");
    }

    Integer counted(String unused) {
        return down();
    }

    @Test
    @Given("protect: [{method: TEST#counted, fallbacks: [method: TEST$Counter#next]}]")
    void onOneInstanceMadeWithNoArguments() {
        assertThat(List.of(counted("a"), counted("b"))).containsExactly(1, 2);
    }

    static long sum(long first, int... rest) {
        first = -1;
        return FallbackFormsIT.<Long>down() + first + rest.length;
    }

    private static long slowSum(long first, int... rest) {
        return first + IntStream.of(rest).sum();
    }

    @Test
    @Given("protect: [{method: TEST#sum, fallbacks: [method: slowSum]}]")
    void staticWithPrimitivesVarargsAndTheOriginalArguments() {
        assertThat(sum(1, 2, 3)).isEqualTo(6);
    }

    String byCause(Exception thrown) throws Exception {
        throw thrown;
    }

    String recover(Exception argument, SocketException cause) {
        return "socket";
    }

    String recover(Exception argument, IOException cause) {
        return "io";
    }

    String recover(Exception argument, CircuitOpenException cause) {
        return "open " + cause.breakerName();
    }

    @Test
    @Given("protect: [{method: TEST#byCause, fallbacks: [method: recover, value: other]}]")
    void aNarrowerCauseMakesTheEntryApplyToThatTypeOnly() throws Exception {
        assertThat(byCause(new ConnectException())).isEqualTo("socket");
        assertThat(byCause(new UncheckedIOException(new EOFException()))).isEqualTo("io");
        assertThat(byCause(new TimeoutException())).isEqualTo("other");
        Seen.breaker("FallbackFormsIT.byCause").forceOpen();
        assertThat(byCause(new TimeoutException())).isEqualTo("open FallbackFormsIT.byCause");
    }

    String again(String host) {
        return host.equals("replica") ? "from the replica" : down();
    }

    String viaReplica(String host) {
        return again("replica");
    }

    @Test
    @Given("protect: [{method: TEST#again, fallbacks: [method: viaReplica]}]")
    void aFallbackThatCallsTheProtectedMethodGoesStraightToTheBody() {
        Seen.breaker("FallbackFormsIT.again").forceOpen();

        assertThat(again("main")).isEqualTo("from the replica");
        assertThat(Seen.summary("FallbackFormsIT.again")).isEqualTo("OPEN 1 rejected");
    }

    record Price(BigDecimal amount, String zip, TimeUnit per, LocalDate since) {}

    static final class Legacy {
        private final long cents;

        Legacy(long cents, boolean unused) {
            this.cents = cents;
        }
    }

    List<Price> prices() {
        return down();
    }

    Legacy legacy() {
        return down();
    }

    Optional<String> maybe() {
        return down();
    }

    Optional<Integer> surely() {
        return down();
    }

    void notice() {
        down();
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#prices, fallbacks: [value: [{amount: "1.50", zip: "01234", per: days, since: "2020-01-31"}]]}
              - {method: TEST#legacy, fallbacks: [value: {cents: 5}]}
              - {method: TEST#maybe, fallbacks: [value: null]}
              - {method: TEST#surely, fallbacks: [value: 3]}
              - {method: TEST#notice, fallbacks: [value: null]}
            """)
    void aValueIsBoundToTheReturnTypeAndIsFreshForEachCall() {
        prices().clear();
        notice();

        assertThat(prices())
                .containsExactly(new Price(new BigDecimal("1.50"), "01234", TimeUnit.DAYS, LocalDate.of(2020, 1, 31)));
        assertThat(legacy().cents).isEqualTo(5);
        assertThat(maybe()).isEmpty();
        assertThat(surely()).contains(3);
    }

    int count() {
        return down();
    }

    List<Long> ids() {
        return down();
    }

    List<String> names() {
        return List.of("a");
    }

    @Test
    @Given("""
            protect:
              - {method: TEST#count, fallbacks: [value: null, value: many, value: 1.5, value: 2]}
              - {method: TEST#ids, fallbacks: [method: names]}
            """)
    void whatDoesNotFitTheReturnTypeIsReported() {
        assertThat(count()).isEqualTo(2);
        assertThatThrownBy(this::ids).hasMessage("down");

        assertThat(problems("FallbackFormsIT.count"))
                .hasSize(3)
                .allMatch(problem -> problem.contains("expected a value of type int"));
        assertThat(problems("FallbackFormsIT.ids"))
                .singleElement()
                .asString()
                .contains("rather than java.util.List<java.lang.Long>");
    }

    String citing() {
        return down();
    }

    String failToo(Throwable cause) {
        throw new IllegalArgumentException("replica down", cause);
    }

    @Test
    @Given("protect: [{name: citing, method: TEST#citing, fallbacks: [method: failToo, value: last]}]")
    void aFallbackThatWrapsTheRejectionItWasGivenHasFailedAllTheSame() {
        Seen.breaker("citing").forceOpen();

        assertThat(Stream.generate(this::citing).limit(4)).containsOnly("last");
        assertThat(Seen.summary("citing.fallback-1")).isEqualTo("OPEN 3 failed 1 rejected");
    }

    <T> T as(Class<T> type) {
        return type.cast(down());
    }

    @Test
    @Given("protect: [{name: as, method: TEST#as, fallbacks: [value: {a: 1}]}]")
    void noValueFitsAReturnTypeThatTheCallerChooses() {
        assertThatThrownBy(() -> as(Price.class)).hasMessage("down");
        assertThat(problems("as")).singleElement().asString().contains("chooses its return type");
    }

    static class Parent {
        String load() {
            return down();
        }

        private String spare() {
            return "the parent's";
        }
    }

    static final class Heir extends Parent {
        private String spare() {
            return "unrelated";
        }
    }

    @Test
    @Given("protect: [{method: TEST.Parent#load, fallbacks: [method: spare]}]")
    void aSubclasssPrivateNamesakeDoesNotTakeOver() {
        assertThat(new Heir().load()).isEqualTo("the parent's");
    }
}
