package dev.retrofuse.suites;

/** Apache HttpClient 4.5, whose tests use mocks or start a server of their own and call it on loopback. */
class HttpClientIT extends SuitePromises {
    /** These give a real client the name of another host, or look up this machine's own. */
    private static final String BEYOND_LOOPBACK = ".*\\.(TestAbortHandling|TestCookieVirtualHost|TestRequestConfig)";

    /** It cancels a request that is already under way, and passes only if it is the quicker. */
    private static final String RACY = ".*\\.TestFutureRequestExecutionService";

    /** A test's own methods are exempt: the calls inside one would count as that one call. */
    private static final String RULES = """
            protect:
              - {preset: apache-httpclient-4, breaker: preset, %1$s}
              - {name: tests, method: ["org.apache.http.*.Test*#*", "org.apache.http.localserver.*#*"], mode: off}
              - {name: library, method: "org.apache.http.*#*", breaker: library, %1$s}
            """;

    HttpClientIT() {
        super("httpclient-", BEYOND_LOOPBACK + "|" + RACY, RULES);
    }
}
