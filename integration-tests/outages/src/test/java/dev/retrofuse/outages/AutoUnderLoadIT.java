package dev.retrofuse.outages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retrofuse.outages.Shop.Answer;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Postgres;
import dev.retrofuse.testing.SkipEachTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * One app goes through each outage in turn, as it would in production. An outage lasts for a number of requests and not
 * for a time, and ends only once the other pages have answered, so a slow machine does not change the outcome.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@ExtendWith(SkipEachTest.class)
class AutoUnderLoadIT {
    private static final int QUIET = 10;
    private static final int BUSY = 70;

    /** Unprotected, half of these would take every thread, and the rest would queue ahead of the other pages. */
    private static final int REQUESTS_IN_OUTAGE = 2 * Shop.THREADS;

    private static final Duration PROMPT = Duration.ofSeconds(3);

    /** Less than Hikari's 30 s, so that its timeout cannot be what frees the threads. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @TempDir
    static Path folder;

    static Postgres database;
    static PriceService prices;
    static Shop shop;

    @BeforeAll
    static void startEverything() throws Exception {
        database = new Postgres();
        prices = new PriceService();
        shop = new Shop(folder, database, prices, "-javaagent:" + Jvm.AGENT_JAR + "=auto");
        for (String page : List.of("/about", "/orders", "/prices")) {
            assertThat(shop.get(page).get()).matches(Answer::isGood);
        }
    }

    @AfterEach
    void theAgentHadNoFaultAndNoRuleHasAProblem() {
        if (shop != null) {
            assertThat(shop.jvm.err()).doesNotContain("fault while", "WARN rule ");
        }
    }

    @AfterAll
    static void stopEverything() throws Exception {
        if (shop != null) {
            // Its decisions explain the figures that each step has printed.
            System.out.println(shop.jvm.err());
        }
        for (AutoCloseable each : new AutoCloseable[] {shop, prices, database}) {
            if (each != null) {
                each.close();
            }
        }
    }

    @Test
    @Order(1)
    void aTwentyfoldBurstIsRefusedNothing() {
        for (int rate : new int[] {5, 100}) {
            try (Traffic orders = new Traffic(shop, "/orders", rate);
                    Traffic priced = new Traffic(shop, "/prices", rate)) {
                waitFor("four seconds of requests", () -> orders.sent() >= 4 * rate, orders, priced);
                assertAllGood(PATIENCE, orders, priced);
            }
        }
    }

    @Test
    @Order(2)
    void aFrozenDatabase() throws Exception {
        survive("/orders", "/prices", database::freeze, database::thaw);
    }

    @Test
    @Order(3)
    void aDatabaseThatFreezesWhileEveryConnectionIsInUse() throws Exception {
        Step fillThePoolAndFreeze = () -> {
            for (int report = 0; report < Shop.CONNECTIONS; report++) {
                var unused = shop.get("/report");
            }
            String full = String.valueOf(Shop.CONNECTIONS);
            waitFor(
                    "a full pool",
                    () -> shop.get("/connections-in-use").get().body().equals(full));
            database.freeze();
        };
        survive("/orders", "/prices", fillThePoolAndFreeze, database::thaw);
    }

    @Test
    @Order(4)
    void aKilledDatabase() throws Exception {
        survive("/orders", "/prices", database::kill, database::start);
    }

    @Test
    @Order(5)
    void aHungHttpService() throws Exception {
        survive("/prices", "/orders", prices::hang, prices::resume);
    }

    /** The agent ends no call, so it gets a thread only when Hikari gives up on one. That is set sooner here. */
    @Test
    @Order(6)
    void attachingRescuesAnAppThatAlreadyHangs() throws Exception {
        try (Shop hung = new Shop(folder, database, prices, "-Dspring.datasource.hikari.connection-timeout=6000")) {
            assertThat(hung.get("/orders").get()).matches(Answer::isGood);
            database.freeze();
            try (Traffic orders = new Traffic(hung, "/orders", 2 * BUSY);
                    Traffic about = new Traffic(hung, "/about", QUIET)) {
                try {
                    waitFor("the app to hang", () -> about.unanswered() >= 2 * QUIET, orders, about);

                    attachAuto(hung);

                    waitFor(hung, "the rescue", Duration.ofSeconds(60), about.goesWell(PROMPT), orders, about);
                    assertThat(orders.answers()).anyMatch(Answer::isRefusal);
                } finally {
                    database.thaw();
                }
                waitFor(hung, "recovery", PATIENCE, orders.goesWell(PROMPT), orders);
            }
        }
    }

    /** No timeout ever frees these threads, so all that the agent can do is to save some of the others. */
    @Test
    @Order(7)
    void attachingSavesTheThreadsThatAHungHttpServiceHasNotTakenYet() throws Exception {
        try (Shop hung = new Shop(folder, database, prices)) {
            assertThat(hung.get("/prices").get()).matches(Answer::isGood);
            prices.hang();
            try {
                int stuck = Shop.THREADS / 4;
                for (int request = 0; request < stuck; request++) {
                    var unused = hung.get("/prices");
                }
                waitFor(hung, "stuck threads", PATIENCE, () -> prices.waiting() == stuck);

                attachAuto(hung);

                try (Traffic priced = new Traffic(hung, "/prices", BUSY);
                        Traffic about = new Traffic(hung, "/about", QUIET)) {
                    waitFor(hung, "the outage's requests", PATIENCE, () -> priced.sent() >= REQUESTS_IN_OUTAGE, priced);
                    waitFor(hung, "the rescue", PATIENCE, about.goesWell(PROMPT), priced, about);
                    prices.resume();
                    waitFor(hung, "recovery", PATIENCE, priced.goesWell(PROMPT), priced);
                }
            } finally {
                prices.resume();
            }
        }
    }

    private static void attachAuto(Shop app) throws Exception {
        Jvm.in(folder)
                .run("-jar", Jvm.AGENT_JAR.toString(), "attach", String.valueOf(app.jvm.pid()), "auto")
                .assertSucceeded();
    }

    private static void survive(String sickPage, String otherPage, Step fail, Step mend) throws Exception {
        try (Traffic sick = new Traffic(shop, sickPage, BUSY);
                Traffic other = new Traffic(shop, otherPage, QUIET);
                Traffic about = new Traffic(shop, "/about", QUIET)) {
            waitFor("healthy traffic", sick.goesWell(PROMPT), sick);
            fail.run();
            try {
                int end = sick.sent() + REQUESTS_IN_OUTAGE;
                waitFor("the outage's requests", () -> sick.sent() >= end, sick);
                assertAllGood(PROMPT, other, about);
                assertThat(sick.answers()).as("%s%n%s", sick, shop.jvm).anyMatch(Answer::isRefusal);
            } finally {
                mend.run();
            }
            waitFor("recovery", sick.goesWell(PROMPT), sick);
        }
    }

    private static void assertAllGood(Duration limit, Traffic... pages) {
        Stream.of(pages).forEach(Traffic::stop);
        waitFor("every answer", () -> Stream.of(pages).allMatch(page -> page.unanswered() == 0), pages);
        for (Traffic page : pages) {
            assertThat(page.answers())
                    .as("%s%n%s", page, shop.jvm)
                    .isNotEmpty()
                    .allMatch(answer -> answer.isGoodWithin(limit));
        }
    }

    private static void waitFor(String what, Callable<Boolean> condition, Traffic... pages) {
        waitFor(shop, what, PATIENCE, condition, pages);
    }

    private static void waitFor(
            Shop app, String what, Duration patience, Callable<Boolean> condition, Traffic... pages) {
        long start = System.nanoTime();
        try {
            await().atMost(patience).pollInterval(Duration.ofMillis(50)).until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("gave up waiting for " + what + ": " + List.of(pages) + "\n" + app.jvm, e);
        }
        System.out.printf("%s after %d ms: %s%n", what, (System.nanoTime() - start) / 1_000_000, List.of(pages));
    }

    private interface Step {
        void run() throws Exception;
    }
}
