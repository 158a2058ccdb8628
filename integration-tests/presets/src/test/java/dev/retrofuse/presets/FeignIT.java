package dev.retrofuse.presets;

import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import dev.retrofuse.testing.Web;
import feign.Feign;
import feign.FeignException;
import feign.Request;
import feign.RequestLine;
import feign.Retryer;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@UnderAgent
class FeignIT {
    final HttpPromises promises = new HttpPromises(FeignException.class, "feign");

    interface Prices {
        @RequestLine("GET /")
        String get();

        @RequestLine("PATCH /")
        String patch();
    }

    static HttpPromises.Client getWith(Feign.Builder feign) {
        return uri -> {
            try {
                assertThat(feign.target(Prices.class, uri.toString()).get()).isEqualTo("status 200");
                return 200;
            } catch (FeignException e) {
                if (e.status() < 0) {
                    throw e;
                }
                return e.status();
            }
        };
    }

    /** The default retryer is in place, and the one rejection that is counted shows that it did not run. */
    @Test
    @Given("protect: [preset: feign]")
    void opensForTheSickHostAloneAndItsRejectionIsNotRetried() throws Exception {
        promises.opensForTheSickHostAloneAndClosesAgain(getWith(Feign.builder()));
    }

    @Test
    void countsConnectionTroubleAndTimeouts() throws IOException {
        Feign.Builder once = Feign.builder().retryer(Retryer.NEVER_RETRY);

        promises.countsARefusedConnectionOnce(getWith(once));
        promises.countsATimeoutOnce(
                getWith(once.options(new Request.Options(Duration.ofMinutes(1), HttpPromises.SHORT_TIMEOUT, true))));
    }

    @Test
    void aMethodThatItsTransportCannotSendIsNotHeldAgainstTheHost() throws IOException {
        try (Web server = new Web()) {
            Prices prices = Feign.builder()
                    .retryer(Retryer.NEVER_RETRY)
                    .target(Prices.class, server.uri().toString());

            assertThatThrownBy(prices::patch).hasCauseInstanceOf(ProtocolException.class);

            assertThat(summary("feign[" + server.hostAndPort() + "]")).isEqualTo("CLOSED 1 ignored");
        }
    }

    @Test
    void showsNoCredential() throws Exception {
        promises.showsNoCredential(getWith(Feign.builder()));
    }
}
