package dev.retrofuse.agent.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;

class HostCheckTest {
    @Test
    void beyondLoopbackAnyNameIsAllowed() throws UnknownHostException {
        HostCheck everywhere = new HostCheck("0.0.0.0", InetAddress.getByAddress(new byte[4]));

        assertThat(everywhere.allows("shop.example:9464")).isTrue();
    }

    @Test
    void onLoopbackTheConfiguredNameIsAllowedAsWritten() {
        HostCheck local = new HostCheck("app.test", InetAddress.getLoopbackAddress());

        assertThat(local.allows("app.test:9464")).isTrue();
        assertThat(local.allows("app-test:9464")).isFalse();
    }
}
