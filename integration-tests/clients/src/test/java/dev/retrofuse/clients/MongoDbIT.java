package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.TcpProxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MongoDbIT {
    private static final String PRESET = "mongodb";
    private static final String REJECTION = "com.mongodb.MongoTimeoutException";
    private static final Servers.Shared<MongoDb> OLD_SERVER = new Servers.Shared<>(() -> new MongoDb(4));
    private static final Servers.Shared<MongoDb> NEW_SERVER = new Servers.Shared<>(() -> new MongoDb(8));

    @Test
    void guardsTheOldestDriver() throws Exception {
        try (App app = App.of("mongodb/Legacy.java", "mongodb/Operations.java")
                .libraries("org.mongodb:mongo-java-driver:3.4.3")
                .jdk(8)
                .start()) {
            MongoDb server = OLD_SERVER.get().initiatedBy(app);
            scenario(server).style("oldApi", REJECTION).run(app);

            judgesEachCall(app, server);
            letsOpenCursorsGoOn(app, server.port());
        }
    }

    @ParameterizedTest(name = "{0} on JDK {2}")
    @CsvSource({"5.15.0, 5.2.0, 17", "3.11.2, 2.2.13.RELEASE, 8"})
    void guardsADriverWithSessions(String version, String springData, int jdk) throws Exception {
        try (App app = App.of("mongodb/Modern.java", "mongodb/Operations.java")
                .libraries(
                        "org.mongodb:mongodb-driver-sync:" + version,
                        "org.mongodb:mongodb-driver-core:" + version,
                        "org.springframework.data:spring-data-mongodb:" + springData)
                .jdk(jdk)
                .start()) {
            MongoDb server = NEW_SERVER.get().initiatedBy(app);
            scenario(server).style("insertInSession", REJECTION).run(app);

            judgesEachCall(app, server);
            int port = server.port();
            letsOpenCursorsGoOn(app, port);
            goesOnWhileOpen(app, port, "watch", "awaitChange");
            goesOnWhileOpen(app, port, "begin", "commit");
            goesOnWhileOpen(app, port, "begin", "abort");

            app.operate(breaker(port), "forceOpen");
            assertThat(app.call("springData", port))
                    .matches(call -> call.rejectedWith("org.springframework.dao.DataAccessResourceFailureException"));
            assertThat(app.status().problems()).isEmpty();
        }
    }

    private static Scenario scenario(MongoDb server) {
        return new Scenario(PRESET, server).style("lazyFind", REJECTION);
    }

    private static void judgesEachCall(App app, MongoDb server) throws Exception {
        app.configure("protect: [preset: mongodb]");
        int port = server.port();
        app.assertCounts("findAndNeverRead", port, PRESET, Counts.NONE);
        for (String mistake : List.of("duplicateKey", "badQuery")) {
            assertThat(app.assertCounts(mistake, port, PRESET, Counts.successful(1)))
                    .matches(call -> call.failedWith("com.mongodb.MongoServerException"));
        }
        app.assertCounts("noCodec", port, PRESET, Counts.ignored(1));
        app.assertCounts("closedClient", port, PRESET, Counts.ignored(1));
        assertThat(app.assertCounts("fullPool", port, PRESET, new Counts(1, 0, 1, 0)))
                .matches(call -> call.failedWith("com.mongodb.MongoTimeoutException"));

        // The server has one switch for making commands fail, which the app turns on and off.
        synchronized (server) {
            for (String trouble :
                    List.of("notPrimary", "shuttingDown", "shardUnreachable", "connectionLost", "notReplicated")) {
                app.assertCounts(trouble, port, PRESET, new Counts(2, 1, 0, 0));
            }
        }
        try (TcpProxy gone = server.proxy()) {
            gone.cut();
            app.assertCounts("noServer", gone.port(), PRESET, Counts.failed(1));
            String cluster = "mongodb[127.0.0.1:%d,localhost:%1$d]".formatted(gone.port());
            app.assertCounts("twoSeeds", gone.port(), cluster, Counts.failed(2));
        }
        assertThat(app.status().problems()).isEmpty();
        app.assertNoCredentialShows();
    }

    private static void letsOpenCursorsGoOn(App app, int port) throws Exception {
        goesOnWhileOpen(app, port, "openCursor", "readOnAndClose");
        goesOnWhileOpen(app, port, "openTail", "readOnAndClose");
    }

    /** What is neither counted nor refused cannot look like a hang either. */
    private static void goesOnWhileOpen(App app, int port, String begin, String goOn) throws Exception {
        assertThat(app.assertCounts(begin, port, PRESET, Counts.successful(1))).matches(Outcome::succeeded);
        app.operate(breaker(port), "forceOpen");
        assertThat(app.assertCounts(goOn, port, PRESET, Counts.NONE)).matches(Outcome::succeeded);
        app.operate(breaker(port), "reset");
    }

    private static String breaker(int port) {
        return "mongodb[127.0.0.1:" + port + "]";
    }
}
