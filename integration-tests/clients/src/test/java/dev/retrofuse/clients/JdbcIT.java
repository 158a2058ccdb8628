package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Server;
import dev.retrofuse.testing.TcpProxy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcIT {
    private static final String PRESET = "jdbc";
    private static final String REJECTION = "java.sql.SQLNonTransientConnectionException";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({
        "org.postgresql:postgresql:9.4.1212, 8, 2.7.9, 2.1.1, 8.0.53",
        "org.postgresql:postgresql:42.7.15, 17, 7.1.0, 2.14.0, 11.0.29",
        "org.mariadb.jdbc:mariadb-java-client:2.2.6, 8, 2.7.9, 2.1.1, 8.0.53",
        "org.mariadb.jdbc:mariadb-java-client:4.0.0, 17, 7.1.0, 2.14.0, 11.0.29"
    })
    void guardsTheDriver(String driver, int jdk, String hikari, String dbcp, String tomcat) throws Exception {
        boolean isPostgres = driver.contains("postgresql");
        Server server = isPostgres ? Servers.postgres() : Servers.mariaDb();
        String database = isPostgres ? "postgres" : "orders";
        try (App app = App.of("jdbc/Jdbc.java")
                        .libraries(
                                driver,
                                "com.zaxxer:HikariCP:" + hikari,
                                "org.apache.commons:commons-dbcp2:" + dbcp,
                                "org.apache.tomcat:tomcat-jdbc:" + tomcat)
                        .options("-Ddriver=" + (isPostgres ? "postgresql" : "mariadb"), "-Ddatabase=" + database)
                        .jdk(jdk)
                        .start();
                TcpProxy proxy = server.proxy()) {
            new Scenario(PRESET, server)
                    .key(port -> "127.0.0.1:" + port + "/" + database)
                    .style("noPool", REJECTION, 2)
                    .run(app);

            String name = "127.0.0.1:" + proxy.port() + "/" + database;
            countsOnceThroughEachPool(app, proxy.port(), name);
            judgesByWhatWentWrong(app, proxy.port());
            if (isPostgres) {
                app.assertCounts("missingFile", proxy.port(), PRESET, Counts.successful(1));
                app.assertCounts("abortedUpload", proxy.port(), PRESET, Counts.successful(1));
                app.assertCounts("cancel", proxy.port(), PRESET, Counts.ignored(1));
            }
            letsATransactionEnd(app, proxy.port(), name);
            assertThat(app.status().problems()).isEmpty();
            keepsCallersOutOfAPoolThatAFrozenDatabaseHasUsedUp(app, proxy, name);
            app.assertNoCredentialShows();
        }
    }

    @Test
    void suitsADriverAndAPoolThatItDoesNotName() throws Exception {
        try (App app = App.of("jdbc/Unnamed.java")
                .libraries(
                        "com.h2database:h2:2.5.252",
                        "org.mybatis:mybatis:3.5.16",
                        "org.springframework:spring-jdbc:6.2.19")
                .options("-Dh2.bindAddress=127.0.0.1")
                .start()) {
            app.configure("protect: [preset: jdbc]");
            int port = Ports.unused();
            String name = "127.0.0.1:" + port + "/mem";
            assertThat(app.assertCounts("borrow", port, "jdbc[pool of " + name + "]", Counts.successful(1)))
                    .matches(Outcome::succeeded);
            app.assertCounts("bySpring", port, "jdbc[" + name + "]", Counts.successful(1));

            app.operate("jdbc[" + name + "]", "forceOpen");
            assertThat(app.call("bySpring", port))
                    .matches(call -> call.rejectedWith("org.springframework.dao.DataAccessResourceFailureException"));
            app.operate("jdbc[" + name + "]", "reset");

            app.call("stopServer", port);
            for (int i = 0; i < 2; i++) {
                app.assertCounts("again", port, "jdbc[" + name + "]", Counts.failed(1));
            }
        }
    }

    /** The rule for hikari comes second, and still has its pool. */
    private static void countsOnceThroughEachPool(App app, int port, String name) throws Exception {
        app.configure("protect: [preset: jdbc, preset: hikari]");
        for (String pool : new String[] {"hikari", "dbcp", "tomcat"}) {
            assertThat(app.call(pool, port)).matches(Outcome::succeeded);
            Status before = app.status();

            assertThat(app.call(pool, port)).matches(Outcome::succeeded);

            String borrowing = pool.equals("hikari") ? "hikari[pool" + port + "]" : "jdbc[pool of " + name + "]";
            for (String breaker : new String[] {"jdbc[" + name + "]", borrowing}) {
                assertThat(app.status().counts(breaker).minus(before.counts(breaker)))
                        .as("%s through %s", breaker, pool)
                        .isEqualTo(Counts.successful(1));
            }
        }
    }

    private static void judgesByWhatWentWrong(App app, int port) throws Exception {
        for (String mistake : new String[] {"badSql", "raisedByTheApp", "wrongPassword"}) {
            assertThat(app.assertCounts(mistake, port, PRESET, Counts.successful(1)))
                    .matches(outcome -> outcome.failedWith("java.sql.SQLException"));
        }
        app.assertCounts("noDriver", port, PRESET, Counts.ignored(1));
        app.assertCounts("ownFullPool", port, PRESET, new Counts(1, 0, 1, 0));
        app.assertCounts("queryTimeout", port, PRESET, Counts.failed(1));
    }

    private static void letsATransactionEnd(App app, int port, String name) throws Exception {
        assertThat(app.call("begin", port)).matches(Outcome::succeeded);
        app.operate("jdbc[" + name + "]", "forceOpen");

        assertThat(app.call("inTransaction", port)).matches(outcome -> outcome.rejectedWith(REJECTION));
        assertThat(app.assertCounts("end", port, PRESET, Counts.NONE).text()).isEqualTo("true");

        app.operate("jdbc[" + name + "]", "reset");
    }

    /** DBCP makes its callers wait for ever, and they never reach a statement. */
    private static void keepsCallersOutOfAPoolThatAFrozenDatabaseHasUsedUp(App app, TcpProxy proxy, String name)
            throws Exception {
        app.configure("protect: [{preset: jdbc, breaker: auto}]");
        String pool = "jdbc[pool of " + name + "]";
        app.startTraffic("dbcp", proxy.port());
        app.await(
                "the pool's latency to be learnt",
                () -> app.status().breaker(pool),
                breaker -> breaker.at("/auto/usualLatencyMillis").isNumber());
        Status before = app.status();

        proxy.freeze();
        app.await("the pool's breaker to open", app::status, now -> now.openedSince(pool, before));
        proxy.restore();

        app.await("it to close", app::status, now -> now.state(pool).equals("CLOSED"));
        app.await("calls to succeed", () -> app.lastOutcome(proxy.port()), Outcome::succeeded);
        app.await("the calls to end", () -> app.stopTraffic(proxy.port()), left -> left == 0);
    }
}
