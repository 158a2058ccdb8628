package dev.retrofuse.presets;

import static dev.retrofuse.presets.SpringRestIT.getWith;
import static dev.retrofuse.presets.SpringRestIT.postOver;
import static dev.retrofuse.testing.Seen.breaker;
import static dev.retrofuse.testing.Seen.summary;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retrofuse.CircuitBreaker;
import dev.retrofuse.testing.Given;
import dev.retrofuse.testing.UnderAgent;
import dev.retrofuse.testing.Web;
import feign.Feign;
import feign.FeignException;
import java.io.IOException;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.junit.jupiter.api.Test;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestTemplate;

/** A framework's preset over its transport's: one request counts once on each, and both recover. */
@UnderAgent
class StackedPresetsIT {
    final RestTemplate overApache = new RestTemplate(new HttpComponentsClientHttpRequestFactory(
            HttpClients.custom().disableAutomaticRetries().build()));

    static HttpPromises springOver(String transport) {
        return new HttpPromises(ResourceAccessException.class, "spring-rest", transport);
    }

    @Test
    @Given("protect: [preset: spring-rest, preset: apache-httpclient-5]")
    void springOverApache() throws Exception {
        springOver("apache-httpclient-5").opensForTheSickHostAloneAndClosesAgain(getWith(overApache));
        springOver("apache-httpclient-5").countsARefusedConnectionOnce(getWith(overApache));
    }

    @Test
    @Given("protect: [preset: jdk-httpclient]")
    void springOverTheJdksClient() throws Exception {
        springOver("jdk-httpclient")
                .opensForTheSickHostAloneAndClosesAgain(postOver(new JdkClientHttpRequestFactory()));
    }

    @Test
    @Given("protect: [preset: http-url-connection]")
    void springOverHttpUrlConnection() throws Exception {
        HttpPromises promises = springOver("http-url-connection");

        promises.opensForTheSickHostAloneAndClosesAgain(getWith(new RestTemplate()));
        promises.opensForTheSickHostAloneAndClosesAgain(postOver(new SimpleClientHttpRequestFactory()));
        promises.countsARefusedConnectionOnce(getWith(new RestTemplate()));
    }

    @Test
    @Given("protect: [preset: feign]")
    void feignOverHttpUrlConnection() throws Exception {
        new HttpPromises(FeignException.class, "feign", "http-url-connection")
                .opensForTheSickHostAloneAndClosesAgain(FeignIT.getWith(Feign.builder()));
    }

    @Test
    void theTransportsRejectionIsNoFailureOfTheFramework() throws IOException {
        try (Web server = new Web()) {
            overApache.getForObject(server.uri(), String.class);
            CircuitBreaker transport = breaker("apache-httpclient-5[" + server.hostAndPort() + "]");
            transport.forceOpen();

            assertThatThrownBy(() -> overApache.getForObject(server.uri(), String.class))
                    .isInstanceOf(ResourceAccessException.class);

            assertThat(summary("spring-rest[" + server.hostAndPort() + "]")).isEqualTo("CLOSED 1 ok 1 ignored");
            transport.reset();
        }
    }
}
