package dev.retrofuse.suites;

/** Commons Collections: deep generic hierarchies, decorators and serialization. Its tests use no network. */
class CollectionsIT extends SuitePromises {
    private static final String RULES = """
            protect:
              - {name: tests, method: "org.apache.commons.collections4.*Test*#*", mode: off}
              - {name: library, method: "org.apache.commons.collections4.*#*", breaker: library, %1$s}
            """;

    CollectionsIT() {
        super("commons-collections4-", "none", RULES);
    }
}
