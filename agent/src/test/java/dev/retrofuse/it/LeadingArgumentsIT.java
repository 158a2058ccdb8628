package dev.retrofuse.it;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Heap;
import dev.retrofuse.testing.UnderAgent;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URI;
import org.junit.jupiter.api.Test;

/** The advice hands over the first three arguments without an array, and the rest only if a rule reads them. */
@UnderAgent
class LeadingArgumentsIT {
    record Response(int status) {}

    private static final Response OK = new Response(200);

    private int statusReads;

    static String third(long first, double second, String region, String unread) {
        return region;
    }

    static String fifth(int first, int second, int third, int fourth, String region) {
        return region;
    }

    static int echo(int status, boolean strict) {
        return status;
    }

    static Response send(URI target) {
        return OK;
    }

    LeadingArgumentsIT failing() {
        return this;
    }

    int status() {
        statusReads++;
        return 503;
    }

    @Test
    @Given("""
            protect:
              - {name: third, method: TEST#third, key: ["args[2]", "args[0]"], unless: {"args[1]": 0.5}}
              - {name: fifth, method: TEST#fifth, key: "args[4]"}
            """)
    void aKeyOrAConditionMayReadAnyArgument() {
        third(7, 1, "eu", "x");
        third(7, 0.5, "eu", "x");
        fifth(1, 2, 3, 4, "us");
        fifth(1, 2, 3, 4, "us");

        assertThat(summary("third[eu,7]")).isEqualTo("CLOSED 1 ok");
        assertThat(summary("fifth[us]")).isEqualTo("CLOSED 2 ok");
    }

    @Test
    @Given("protect: [{name: echo, method: TEST#echo, record-results: {result: 503, 'args[1]': true}}]")
    void aResultMayBeJudgedWithAnArgument() {
        echo(503, false);
        echo(503, true);

        assertThat(summary("echo")).isEqualTo("CLOSED 1 ok 1 failed");
    }

    @Test
    @Given("protect: [{name: failing, method: TEST#failing, record-results: {result.status: 503}}]")
    void aBadResultsGetterRunsOnce() {
        failing();

        assertThat(summary("failing")).isEqualTo("CLOSED 1 failed");
        assertThat(statusReads).isOne();
    }

    @Test
    @Given("""
            protect:
              - {name: send, method: TEST#send, key: "args[0].hostAndPort", record-results: {result.status: 500..599}, breaker: auto}
            """)
    void aPresetsCallAllocatesNothingAndKeepsNoArgument() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        URI target = URI.create("https://prices.example.com/kettle");
        int calls = 20_000;
        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int call = 0; call < calls; call++) {
                send(target);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }

        assertThat(summary("send[prices.example.com]")).isEqualTo("CLOSED 40000 ok");
        assertThat(allocated).as("less than the smallest object for each call").isLessThan(8L * calls);
        WeakReference<URI> argument = new WeakReference<>(target);
        target = null;
        Heap.awaitCollection(argument);
    }
}
