package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.CircuitState;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Postgres;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.JdbcTemplate;

@UnderAgent
class HikariIT {
    static HikariDataSource pool(String name, Postgres database) {
        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName(name);
        pool.setJdbcUrl(database.url());
        pool.setMaximumPoolSize(1);
        pool.setConnectionTimeout(500);
        return pool;
    }

    static Integer query(HikariDataSource pool) {
        return new JdbcTemplate(pool).queryForObject("select 1", Integer.class);
    }

    @Test
    @Given("protect: [preset: hikari]")
    void opensForTheSickPoolAloneAndClosesAgain() throws Exception {
        try (Postgres sick = new Postgres();
                Postgres well = new Postgres();
                HikariDataSource orders = pool("orders", sick);
                HikariDataSource reports = pool("reports", well)) {
            assertThat(query(orders)).isEqualTo(1);

            sick.stop();
            // The pool hands out its dead connection once, if that was used a moment ago.
            await().until(() -> {
                assertThatThrownBy(() -> query(orders)).isInstanceOf(DataAccessException.class);
                return breaker("hikari[orders]").state() == CircuitState.OPEN;
            });
            assertThat(catchThrowable(orders::getConnection))
                    .hasCauseInstanceOf(CircuitOpenException.class)
                    .isInstanceOfSatisfying(
                            SQLTransientConnectionException.class,
                            rejection -> assertThat(rejection.getSQLState()).isEqualTo("08001"));
            assertThatThrownBy(() -> query(orders)).isInstanceOf(CannotGetJdbcConnectionException.class);
            assertThat(summary("hikari[orders]"))
                    .startsWith("OPEN")
                    .contains("5 failed")
                    .endsWith("2 rejected");
            assertThat(query(reports)).isEqualTo(1);

            sick.start();
            Reconfigured.afterResetTimeout(
                    List.of("hikari"), () -> await().ignoreExceptions().until(() -> query(orders) == 1));
            assertThat(summary("hikari[orders]")).startsWith("CLOSED");
            assertThat(orders.getHikariPoolMXBean().getActiveConnections()).isZero();
            assertThat(problems("hikari")).isEmpty();
            assertThat(Exposed.text()).doesNotContain("hunter2");
        }
    }

    @Test
    void anUnnamedPoolWhoseDatabaseIsDownFromTheStartGetsItsBreakerAfterOneCall() throws IOException {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + Ports.unused() + "/shop");
            for (int i = 0; i < 7; i++) {
                assertThatThrownBy(pool::getConnection).isInstanceOf(SQLException.class);
            }

            assertThat(summary("hikari")).isEqualTo("CLOSED 1 failed");
            assertThat(summary("hikari[" + pool.getPoolName() + "]")).isEqualTo("OPEN 5 failed 1 rejected");
        }
    }

    @Test
    void badSqlAndAPoolThatTheAppHasUsedUpAreNotHeldAgainstTheDatabase() throws Exception {
        try (Postgres database = new Postgres();
                HikariDataSource pool = pool("busy", database)) {
            assertThatThrownBy(() -> new JdbcTemplate(pool).execute("selec 1"))
                    .isInstanceOf(BadSqlGrammarException.class);
            try (Connection only = pool.getConnection()) {
                assertThatThrownBy(pool::getConnection).isInstanceOf(SQLException.class);
                assertThat(only.isClosed()).isFalse();
            }

            assertThat(summary("hikari[busy]")).isEqualTo("CLOSED 2 ok 1 ignored");
        }
    }

    /** As MariaDB's "too many connections", MySQL's limit for a user, and SQL Server's "not available" have them. */
    @Test
    void countsADatabaseThatRefusesUnderAnyStateButNotAPoolThatTheAppHasClosed() {
        List.of("HY000", "42000", "S0001").forEach(HikariIT::refuseAndThenClose);
    }

    static void refuseAndThenClose(String state) {
        HikariDataSource pool = new HikariDataSource();
        try (pool) {
            pool.setPoolName(state);
            pool.setInitializationFailTimeout(-1);
            pool.setConnectionTimeout(250);
            pool.setDataSource(new PGSimpleDataSource() {
                @Override
                public Connection getConnection() throws SQLException {
                    throw new SQLException("not now", state);
                }
            });
            assertThatThrownBy(pool::getConnection).isInstanceOf(SQLTransientConnectionException.class);
        }
        assertThatThrownBy(pool::getConnection).hasMessageEndingWith("has been closed.");

        assertThat(summary("hikari[" + state + "]")).isEqualTo("CLOSED 1 failed 1 ignored");
    }

    @Test
    void opensForADatabaseThatAcceptsConnectionsAndNeverAnswers() throws IOException {
        try (HikariDataSource pool = new HikariDataSource();
                ServerSocket mute = new ServerSocket(Ports.unused(), 50, InetAddress.getLoopbackAddress())) {
            pool.setPoolName("mute");
            pool.setJdbcUrl("jdbc:postgresql://127.0.0.1:" + mute.getLocalPort()
                    + "/shop?sslmode=disable&user=shop&loginTimeout=60");
            pool.setInitializationFailTimeout(-1);
            pool.setConnectionTimeout(250);
            for (int i = 0; i < 6; i++) {
                assertThatThrownBy(pool::getConnection).isInstanceOf(SQLTransientConnectionException.class);
            }

            assertThat(summary("hikari[mute]")).isEqualTo("OPEN 5 failed 1 rejected");
        }
    }
}
