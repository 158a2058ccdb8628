package dev.retrofuse.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A rule on a bean that the server wraps in proxies and interceptors. */
interface BeanPromises {
    Deployment app();

    /** The beans that are deployed, as the app's paths and the config's rules name them. */
    List<String> beans();

    /** The beans on which this server checks {@code @RolesAllowed}, each with the exception that it denies with. */
    Map<String, String> denials();

    default Set<String> securedBeans() {
        return denials().keySet();
    }

    @ParameterizedTest
    @MethodSource("beans")
    default void aPrivateFallbackSeesTheRealBean(String bean) throws Exception {
        assertThat(call(bean, "price")).isEqualTo("live");
        app().upstream.setDown(true);

        assertThat(call(bean, "price")).as("%s", app().rule(bean + "-price")).isEqualTo("the real bean's spare");
        assertThat(app().calls(bean + "-price")).isEqualTo("1 successful, 1 failed, 0 rejected");
    }

    @ParameterizedTest
    @MethodSource("beans")
    default void theTransactionRollsBackWhenAFallbackAnswers(String bean) throws Exception {
        assertThat(call(bean, "order")).isEqualTo("live");
        assertThat(call("ledger", "last")).isEqualTo("committed");
        app().upstream.setDown(true);

        assertThat(call(bean, "order")).isEqualTo("queued");
        assertThat(call("ledger", "last")).isEqualTo("rolled back");
        assertThat(app().calls(bean + "-order")).isEqualTo("1 successful, 1 failed, 0 rejected");
    }

    @Test
    default void aFallbackDoesNotSaveAnOuterTransactionThatTheFailedCallJoined() throws Exception {
        app().upstream.setDown(true);
        call("checkout", "buy");

        assertThat(call("checkout", "reservation")).isEqualTo("queued");
        assertThat(call("ledger", "last")).isEqualTo("rolled back");
    }

    @ParameterizedTest
    @MethodSource("securedBeans")
    default void aDeniedCallerGetsNoFallbackAndCountsAsNothing(String bean) throws Exception {
        String breaker = bean + "-discount";
        assertThat(callAsBuyer(bean, "discount")).isEqualTo("live");
        assertDenied(bean, "discount");
        assertThat(app().calls(breaker)).isEqualTo("1 successful, 0 failed, 0 rejected");

        app().upstream.setDown(true);
        assertThat(callAsBuyer(bean, "discount")).as("the last good answer").isEqualTo("live");
        assertThat(app().breaker(breaker).get("state").asText()).isEqualTo("OPEN");
        assertDenied(bean, "discount");
        // An EJB's check is inside its transaction, so the open breaker sees the call first.
        int rejected = List.of("ejb", "local").contains(bean) ? 1 : 0;
        assertThat(app().calls(breaker)).isEqualTo("1 successful, 1 failed, " + rejected + " rejected");
    }

    @ParameterizedTest
    @MethodSource("securedBeans")
    default void aDeniedCallerGetsNoStoredResult(String bean) throws Exception {
        assertThat(callAsBuyer(bean, "invoice")).isEqualTo("live");
        assertDenied(bean, "invoice");
    }

    default String call(String bean, String method, String... headers) throws Exception {
        return app().get("shop/beans/" + bean + "/" + method, headers);
    }

    private String callAsBuyer(String bean, String method) throws Exception {
        String login = Base64.getEncoder().encodeToString("buyer:password".getBytes(UTF_8));
        return call(bean, method, "Authorization", "Basic " + login);
    }

    private void assertDenied(String bean, String method) throws Exception {
        assertThat(call(bean, method)).isEqualTo("threw " + denials().get(bean));
    }
}
