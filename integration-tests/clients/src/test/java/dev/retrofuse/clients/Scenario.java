package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Server;
import dev.retrofuse.testing.TcpProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Takes a preset through a healthy run, an outage, a hang and the recoveries, with fixed settings and then on auto.
 *
 * <p>Each style of call gets its own proxy to the server. Styles run side by side, unless they share a breaker's key.
 */
final class Scenario {
    private static final int HEALTHY_CALLS = 8;

    private final String preset;
    private final Server server;
    private final List<Style> styles = new ArrayList<>();
    private final List<String> otherRules = new ArrayList<>();
    private final List<TcpProxy> proxies = new ArrayList<>();
    private IntFunction<String> key = port -> "127.0.0.1:" + port;

    private record Style(String method, String rejection, int counted, IntFunction<String> key) {}

    /** A style with its proxy, and the name of the breaker that should count its calls. */
    private record Route(Style style, TcpProxy proxy, String breaker) {
        int port() {
            return proxy.port();
        }

        @Override
        public String toString() {
            return style.method + " on " + breaker;
        }
    }

    Scenario(String preset, Server server) {
        this.preset = preset;
        this.server = server;
    }

    /** The key of the styles that follow, from the port that the app is given. The default is the host and port. */
    Scenario key(IntFunction<String> fromPort) {
        key = fromPort;
        return this;
    }

    /**
     * @param method the app's method that makes one call, and fails unless that is answered
     * @param rejection the name of the exception class that the app would catch
     */
    Scenario style(String method, String rejection) {
        return style(method, rejection, 1);
    }

    /** @param counted how many of the preset's calls the method makes, such as a connection and a statement */
    Scenario style(String method, String rejection, int counted) {
        styles.add(new Style(method, rejection, counted, key));
        return this;
    }

    /** Another rule that is in force throughout, such as <code>{preset: hikari}</code>. */
    Scenario beside(String rule) {
        otherRules.add(", " + rule);
        return this;
    }

    /** Leaves the preset in force, on auto. */
    void run(App app) throws Exception {
        try {
            withFixedSettings(app);
            onAuto(app);
        } finally {
            proxies.forEach(TcpProxy::close);
        }
    }

    private void withFixedSettings(App app) throws Exception {
        for (List<Route> routes : rounds("fixed")) {
            // On a busy machine a healthy call can take seconds, and the first far longer.
            configure(app, "fixed", "10m");
            healthy(app, "fixed", routes);
            configure(app, "fixed", "500ms");
            troubled(app, routes);
        }
    }

    private void onAuto(App app) throws Exception {
        configure(app, "auto", "10m");
        for (List<Route> routes : rounds(preset)) {
            healthy(app, preset, routes);
            for (Route route : routes) {
                app.await(
                        route + " to learn its latency",
                        () -> app.status().breaker(route.breaker),
                        breaker -> breaker.at("/auto/usualLatencyMillis").isNumber());
            }
            troubled(app, routes);
        }
    }

    private void configure(App app, String breaker, String slowCall) throws Exception {
        app.configure("""
                breakers: {fixed: {threshold: 3, reset-timeout: 300ms, slow-call: %s}}
                protect: [{preset: %s, breaker: %s}%s]
                """.formatted(slowCall, preset, breaker, String.join("", otherRules)));
    }

    /** Groups of routes, within which each has a breaker to itself. */
    private List<List<Route>> rounds(String parent) throws Exception {
        List<List<Route>> rounds = new ArrayList<>();
        for (Style style : styles) {
            TcpProxy proxy = server.proxy();
            proxies.add(proxy);
            Route route = new Route(style, proxy, parent + "[" + style.key.apply(proxy.port()) + "]");
            int earlier = (int) rounds.stream()
                    .flatMap(List::stream)
                    .filter(other -> other.breaker.equals(route.breaker))
                    .count();
            if (earlier == rounds.size()) {
                rounds.add(new ArrayList<>());
            }
            rounds.get(earlier).add(route);
        }
        return rounds;
    }

    private static void healthy(App app, String parent, List<Route> routes) throws Exception {
        for (Route route : routes) {
            // The first call also connects, which some presets count.
            succeed(app, route);
            app.await(
                    "the first call by " + route + " to count",
                    () -> app.status().counts(route.breaker).successful(),
                    counted -> counted >= route.style.counted);
            Status before = settled(app, parent);
            for (int i = 0; i < HEALTHY_CALLS; i++) {
                succeed(app, route);
            }
            Counts expected = Counts.successful((long) HEALTHY_CALLS * route.style.counted);
            Status after = app.await(
                    route + " to count " + expected + " more than " + before.counts(route.breaker),
                    app::status,
                    now -> now.counts(route.breaker)
                            .minus(before.counts(route.breaker))
                            .equals(expected));
            assertThat(after.total(parent).minus(before.total(parent)))
                    .as("what %s counted on all keys: %s", route, after)
                    .isEqualTo(expected);
        }
    }

    /** An async call may be counted a moment after the app has its answer. */
    private static Status settled(App app, String parent) throws Exception {
        Status now = app.status();
        Status earlier;
        do {
            earlier = now;
            Thread.sleep(50);
            now = app.status();
        } while (!now.total(parent).equals(earlier.total(parent)));
        return now;
    }

    private static void succeed(App app, Route route) throws Exception {
        assertThat(app.call(route.style.method, route.port()))
                .as("a healthy call by %s; %s", route, app)
                .matches(Outcome::succeeded);
    }

    private static void troubled(App app, List<Route> routes) throws Exception {
        opens(app, routes, "an outage", TcpProxy::cut);
        closes(app, routes, "an outage");
        opens(app, routes, "a hang", TcpProxy::freeze);
        closes(app, routes, "a hang");
        assertThat(app.status().problems()).isEmpty();
        app.assertNoCredentialShows();
    }

    private static void opens(App app, List<Route> routes, String trouble, Consumer<TcpProxy> cause) throws Exception {
        Status before = app.status();
        for (Route route : routes) {
            cause.accept(route.proxy);
            app.startTraffic(route.style.method, route.port());
        }
        for (Route route : routes) {
            app.await(trouble + " to open " + route, app::status, now -> now.openedSince(route.breaker, before));
            Outcome rejection = app.await(
                    "a rejection of " + route + " in " + trouble,
                    () -> app.lastRejection(route.port()),
                    outcome -> outcome.kind() != Outcome.Kind.NONE);
            assertThat(rejection)
                    .as("a rejection of %s in %s", route, trouble)
                    .matches(outcome -> outcome.rejectedWith(route.style.rejection), route.style.rejection);
        }
    }

    private static void closes(App app, List<Route> routes, String trouble) throws Exception {
        routes.forEach(route -> route.proxy.restore());
        for (Route route : routes) {
            app.await(
                    route + " to close after " + trouble,
                    app::status,
                    now -> now.state(route.breaker).equals("CLOSED"));
            app.await(route + " to succeed after " + trouble, () -> app.lastOutcome(route.port()), Outcome::succeeded);
        }
        for (Route route : routes) {
            app.await("the calls of " + route + " to end", () -> app.stopTraffic(route.port()), left -> left == 0);
            // A straggler may have opened it again, and the next trouble must find it closed.
            app.await(
                    route + " to stay closed after " + trouble,
                    () -> app.call(route.style.method, route.port()).succeeded()
                            ? app.status().state(route.breaker)
                            : "a call that failed",
                    "CLOSED"::equals);
        }
    }
}
