package dev.retrofuse.clients;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HikariIT {
    private static final String PRESET = "hikari";

    @ParameterizedTest(name = "{0} on JDK {1}")
    @CsvSource({"2.6.3, 8", "2.7.9, 8", "7.1.0, 17"})
    void guardsThePool(String version, int jdk) throws Exception {
        int port = Servers.postgres().port();
        try (App app = App.of("hikari/Hikari.java")
                .libraries("com.zaxxer:HikariCP:" + version, "org.postgresql:postgresql:42.7.11")
                .options("-Dcom.zaxxer.hikari.throwIfSuspended=true")
                .jdk(jdk)
                .start()) {
            new Scenario(PRESET, Servers.postgres())
                    .key(proxy -> "orders-" + proxy)
                    .style("query", "java.sql.SQLTransientConnectionException")
                    .run(app);

            Verdicts verdicts = new Verdicts(app, PRESET);
            verdicts.fails("logInAsNobody", port, "nobody", Counts.failed(1));
            verdicts.fails("useUpThePool", port, "Connection is not available", new Counts(1, 0, 1, 0));
            verdicts.fails("useAClosedPool", port, "has been closed", Counts.ignored(1));
            // HikariCP 2 can only wait until the pool is resumed.
            if (!version.startsWith("2.")) {
                verdicts.fails("useASuspendedPool", port, "suspended", new Counts(1, 0, 1, 0));
            }
        }
    }
}
