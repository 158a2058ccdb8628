package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.problems;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.CircuitOpenException;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Redis;
import dev.retrofuse.testing.UnderAgent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPooled;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.Pool;

@UnderAgent
class JedisIT {
    static String nameOf(int port) {
        return "jedis[127.0.0.1:" + port + "]";
    }

    static void opensForTheSickServerAloneAndClosesAgain(Redis sick, Pool<?> pool, Callable<Long> increment)
            throws Exception {
        assertThat(increment.call()).isEqualTo(1);

        sick.stop();
        for (int i = 0; i < 5; i++) {
            assertThatThrownBy(increment::call).isInstanceOf(JedisConnectionException.class);
        }
        sick.start();
        assertThatThrownBy(increment::call)
                .isInstanceOf(JedisConnectionException.class)
                .hasCauseInstanceOf(CircuitOpenException.class);
        assertThat(summary(nameOf(sick.port))).isEqualTo("OPEN 1 ok 5 failed 1 rejected");
        try (Redis well = new Redis();
                Jedis other = new Jedis(well.uri())) {
            assertThat(other.incr("n")).isEqualTo(1);
        }

        Reconfigured.afterResetTimeout(
                List.of("jedis"), () -> assertThat(increment.call()).isEqualTo(1));
        assertThat(summary(nameOf(sick.port))).isEqualTo("CLOSED 2 ok 5 failed 1 rejected");
        assertThat(pool.getNumActive()).isZero();
        assertThat(problems("jedis")).isEmpty();
        assertThat(Exposed.text()).doesNotContain(Redis.PASSWORD);
    }

    @Test
    @Given("protect: [preset: jedis]")
    void jedisPooledOpensForTheSickServerAloneAndClosesAgain() throws Exception {
        try (Redis redis = new Redis();
                JedisPooled client = new JedisPooled(redis.uri())) {
            opensForTheSickServerAloneAndClosesAgain(redis, client.getPool(), () -> client.incr("n"));
        }
    }

    @Test
    void soDoesJedisPool() throws Exception {
        try (Redis redis = new Redis();
                JedisPool pool = new JedisPool(redis.uri())) {
            opensForTheSickServerAloneAndClosesAgain(redis, pool, () -> {
                try (Jedis jedis = pool.getResource()) {
                    return jedis.incr("n");
                }
            });
        }
    }

    /** Without its "only-with", the rule has the methods that it names for the sake of Jedis 2 and 3. */
    @Test
    void aRuleThatRequiresNothingStillLetsAConnectionGoBack() throws Exception {
        Reconfigured.with("protect: [{preset: jedis, requires: {}}]", () -> {
            try (Redis redis = new Redis();
                    JedisPool pool = new JedisPool(redis.uri())) {
                try (Jedis jedis = pool.getResource()) {
                    jedis.incr("n");
                    breaker(nameOf(redis.port)).forceOpen();
                }

                assertThat(pool.getNumIdle()).isEqualTo(1);
                breaker(nameOf(redis.port)).reset();
            }
        });
    }

    @Test
    void aWrongCommandIsTheCallersMistake() throws IOException {
        try (Redis redis = new Redis();
                JedisPooled client = new JedisPooled(redis.uri())) {
            client.set("word", "text");

            assertThatThrownBy(() -> client.incr("word")).isInstanceOf(JedisDataException.class);

            assertThat(summary(nameOf(redis.port))).isEqualTo("CLOSED 2 ok");
        }
    }

    @Test
    void countsAServerThatIsStillLoadingAndIgnoresAPoolThatIsUsedUp() throws IOException {
        try (Redis redis = new Redis();
                JedisPooled client = new JedisPooled(redis.uri())) {
            assertThatThrownBy(() -> client.eval("return redis.error_reply('LOADING the dataset')"))
                    .hasMessageStartingWith("LOADING");
            client.getPool().setMaxTotal(1);
            client.getPool().setBlockWhenExhausted(false);
            try (Connection only = client.getPool().getResource()) {
                assertThatThrownBy(() -> client.get("price")).hasCauseInstanceOf(NoSuchElementException.class);
                assertThat(only.isBroken()).isFalse();
            }

            assertThat(summary(nameOf(redis.port))).isEqualTo("CLOSED 1 failed 1 ignored");
        }
    }

    @Test
    void countsAServerThatIsOutOfMemoryOrReplicas() throws IOException {
        try (Redis redis = new Redis();
                Jedis client = new Jedis(redis.uri())) {
            client.configSet("min-replicas-to-write", "1");
            assertThatThrownBy(() -> client.set("price", "1")).hasMessageStartingWith("NOREPLICAS");
            client.configSet("maxmemory", "1");
            assertThatThrownBy(() -> client.set("price", "1")).hasMessageStartingWith("OOM");

            assertThat(summary(nameOf(redis.port))).endsWith("2 failed");
        }
    }

    @Test
    void countsAServerThatAcceptsConnectionsAndNeverAnswers() throws IOException {
        try (ServerSocket mute = new ServerSocket(Ports.unused(), 50, InetAddress.getLoopbackAddress());
                JedisPool pool = new JedisPool(URI.create("redis://127.0.0.1:" + mute.getLocalPort()), 200)) {
            assertThatThrownBy(pool::getResource).hasRootCauseInstanceOf(SocketTimeoutException.class);

            assertThat(summary(nameOf(mute.getLocalPort()))).isEqualTo("CLOSED 1 failed");
        }
    }

    @Test
    void aFallbackCanTurnAnOutageIntoACacheMiss() throws Exception {
        Reconfigured.with("protect: [{preset: jedis, fallbacks: [value: null]}]", () -> {
            try (JedisPooled client = new JedisPooled("127.0.0.1", Ports.unused())) {
                assertThat(client.get("price")).isNull();
            }
        });
    }

    @Test
    void aPoolThatTestsOnBorrowRidesOutARestart() throws Exception {
        try (Redis redis = new Redis();
                JedisPooled client = new JedisPooled(redis.uri())) {
            client.getPool().setTestOnBorrow(true);
            client.getPool().addObjects(8);
            redis.stop();
            redis.start();

            assertThat(client.incr("n")).isEqualTo(1);

            assertThat(summary(nameOf(redis.port))).isEqualTo("CLOSED 1 ok");
        }
    }

    @Test
    void soDoesARuleThatIgnoresStaleConnections() throws Exception {
        String config = """
                protect:
                  - preset: jedis
                    ignore-exceptions:
                      - java.util.NoSuchElementException
                      - {type: redis.clients.jedis.exceptions.JedisConnectionException, when: {exception.message: Unexpected end of stream.}}
                """;
        Reconfigured.with(config, () -> {
            try (Redis redis = new Redis();
                    JedisPooled client = new JedisPooled(redis.uri())) {
                client.getPool().addObjects(8);
                redis.stop();
                redis.start();
                for (int i = 0; i < 8; i++) {
                    assertThatThrownBy(() -> client.incr("n")).isInstanceOf(JedisConnectionException.class);
                }

                assertThat(client.incr("n")).isEqualTo(1);
                assertThat(summary(nameOf(redis.port))).isEqualTo("CLOSED 1 ok 8 ignored");
            }
        });
    }
}
