package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** What a rule cannot protect, or could get wrong without anybody noticing, is among its problems. */
@UnderAgent
class UnprotectedIT {
    private int runs;

    public static class Lazy {
        public IntStream numbers() {
            return IntStream.empty();
        }

        public Callable<String> task() {
            return () -> "";
        }

        public CompletableFuture<Iterator<String>> later() {
            return CompletableFuture.completedFuture(null);
        }

        public Iterable<String> rows() {
            return List.of();
        }

        public Token token() {
            return new Token();
        }
    }

    static final class Token implements Supplier<String> {
        @Override
        public String get() {
            return "token";
        }
    }

    @Test
    @Given("protect: [{name: lazy, method: 'TEST.Lazy#*'}]")
    void aLazyResultIsReportedAndAnOrdinaryOneIsNot() {
        Lazy lazy = new Lazy();

        assertThat(List.of(lazy.numbers(), lazy.task(), lazy.later(), lazy.rows(), lazy.token()))
                .hasSize(5);

        assertThat(problems("lazy"))
                .satisfiesExactly(
                        problem -> assertThat(problem).contains("#numbers", "protect the method that reads it"),
                        problem -> assertThat(problem).contains("#task", "protect the method that calls it"),
                        problem -> assertThat(problem).contains("#later", "lazy java.util.Iterator"));
    }

    record Upload(String name, InputStream data) {}

    void send(Object payload, Callable<?> use) throws Exception {
        runs++;
        use.call();
        throw new IOException("reset");
    }

    private int runsOf(Object payload, Callable<?> use) {
        runs = 0;
        assertThatThrownBy(() -> send(payload, use)).hasMessage("reset");
        return runs;
    }

    @Test
    @Given("""
            breakers: {send: {threshold: 1000}}
            protect: [{name: send, method: TEST#send, breaker: send, retry: {delay: 0}}]
            """)
    void onlyWhatIsKnownToBeUnusedIsSentAgain() {
        InputStream bytes = new ByteArrayInputStream(new byte[9]);
        ByteBuffer buffer = ByteBuffer.allocate(9);
        StringWriter writer = new StringWriter();

        assertThat(Stream.of(bytes, buffer, writer, new Upload("a", bytes), List.of("a"), new byte[1]))
                .allMatch(untouched -> runsOf(untouched, () -> null) == 3);
        assertThat(problems("send")).isEmpty();

        assertThat(runsOf(bytes, bytes::read)).isOne();
        assertThat(runsOf(buffer, buffer::get)).isOne();
        assertThat(runsOf(writer, () -> writer.append("a"))).isOne();
        assertThat(runsOf(new ByteBuffer[] {buffer}, buffer::get)).isOne();
        assertThat(runsOf(List.of(new Upload("a", bytes)), bytes::read)).isOne();
        assertThat(Stream.of(new StringReader("a"), new ArrayList<>().iterator(), Stream.of(1)))
                .allMatch(unknowable -> runsOf(unknowable, () -> null) == 1);
        assertThat(problems("send")).hasSize(6).allMatch(problem -> problem.contains("is not retried"));
    }

    Mono<String> post(ByteBuffer body) {
        byte first = body.get();
        return Mono.error(new IOException("reset " + first));
    }

    @Test
    @Given("protect: [{name: post, method: TEST#post, retry: {delay: 0}}]")
    void whatAnAsyncMethodUsedBeforeItReturnedCountsToo() {
        assertThatThrownBy(post(ByteBuffer.wrap(new byte[] {1, 2, 3}))::block).hasMessageEndingWith("reset 1");
    }

    String store(Object content) {
        throw new IllegalStateException("down");
    }

    String queue(Object content) {
        return "queued";
    }

    @Test
    @Given("protect: [{name: store, method: TEST#store, fallbacks: [method: queue]}]")
    void aFallbackThatIsGivenAStreamIsReported() {
        assertThat(store("text")).isEqualTo("queued");
        assertThat(problems("store")).isEmpty();

        assertThat(store(new StringReader("text"))).isEqualTo("queued");
        assertThat(problems("store")).singleElement().asString().contains("queue(Object)", "java.io.StringReader");
    }

    String tied(String id) {
        throw new IllegalStateException("down");
    }

    String either(Serializable id) {
        return "serializable";
    }

    String either(CharSequence id) {
        return "text";
    }

    String either(Object id) {
        return "object";
    }

    @Test
    @Given("protect: [{name: tied, method: TEST#tied, fallbacks: [method: either]}]")
    void overloadsThatFitEquallyAreNamed() {
        assertThat(tied("a")).isEqualTo("text");
        assertThat(problems("tied"))
                .singleElement()
                .asString()
                .contains("either(CharSequence) and String either(Serializable)")
                .doesNotContain("either(Object)");
    }

    String ranked(Integer id) {
        throw new IllegalStateException("down");
    }

    String nearest(int id) {
        return "int";
    }

    String nearest(Object id) {
        return "object";
    }

    String nearest(Number id) {
        return "number";
    }

    @Test
    @Given("protect: [{name: ranked, method: TEST#ranked, fallbacks: [method: nearest]}]")
    void otherwiseTheOverloadIsTheOneThatJavacChooses() {
        Integer id = 1;

        assertThat(ranked(id)).isEqualTo(nearest(id));
        assertThat(problems("ranked")).isEmpty();
    }

    String chained(Exception thrown) throws Exception {
        throw thrown;
    }

    String after(IOException cause) {
        return "io";
    }

    String after(TimeoutException cause) {
        return "timeout";
    }

    @Test
    @Given("protect: [{name: chained, method: TEST#chained, fallbacks: [method: after]}]")
    void ofTwoCausesThatAreEquallyNarrowTheOuterOneDecides() throws Exception {
        assertThat(chained(new IOException(new TimeoutException()))).isEqualTo("io");
        assertThat(chained((Exception) new TimeoutException().initCause(new IOException())))
                .isEqualTo("timeout");
    }
}
