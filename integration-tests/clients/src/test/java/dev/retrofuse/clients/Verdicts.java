package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Web;

/** Checks how a preset counts single calls, on a breaker that does not open. */
final class Verdicts {
    private final App app;
    private final String preset;

    Verdicts(App app, String preset) throws Exception {
        this.app = app.configure("""
                breakers: {%1$s: {threshold: 1000}}
                protect: [{preset: %1$s, breaker: %1$s}]
                """.formatted(preset));
        this.preset = preset;
    }

    Outcome counts(String method, int port, Counts expected) throws Exception {
        return app.assertCounts(method, port, preset, expected);
    }

    /** @param why part of what the app's call must fail with, so that no other trouble passes for it */
    void fails(String method, int port, String why, Counts expected) throws Exception {
        assertThat(counts(method, port, expected).text()).as(method).contains(why);
    }

    /** What holds for every HTTP client, also for the statuses that have no name. */
    void judgesHttp(String method) throws Exception {
        try (Web web = new Web()) {
            for (int status : new int[] {200, 404, 460, 429, 500, 520}) {
                web.status = status;
                counts(method, web.port(), status == 429 || status >= 500 ? Counts.failed(1) : Counts.successful(1));
            }
        }
        counts(method, Ports.unused(), Counts.failed(1));
        assertThat(app.status().problems()).isEmpty();
    }
}
