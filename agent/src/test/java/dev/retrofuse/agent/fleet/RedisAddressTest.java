package dev.retrofuse.agent.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.exceptions.JedisDataException;

class RedisAddressTest {
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void subscribingDoesNotReopenAClosedConnection() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Jedis connection = new RedisAddress("127.0.0.1", server.getLocalPort(), 0, false).connect();

            connection.close();

            assertThatThrownBy(() -> connection.subscribe(new JedisPubSub() {}, "votes"))
                    .hasMessage("the connection is closed");
        }
    }

    @Test
    void aPasswordThatTheServerRepeatsInPartDoesNotShow() {
        String password = "s3cret".repeat(40);
        RedisAddress address = new RedisAddress("127.0.0.1", 1, 0, false).withLogin(null, password);
        String reply = "ERR unknown command 'AUTH', with args beginning with: '" + password.substring(0, 128) + "'";

        assertThat(address.describe(new JedisDataException(reply)))
                .isEqualTo("JedisDataException: ERR unknown command 'AUTH'");
    }
}
