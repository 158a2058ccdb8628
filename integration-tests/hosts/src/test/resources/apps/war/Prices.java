package war;

import java.util.concurrent.CompletableFuture;

public class Prices {
    public static class Quote {
        final String source;

        public Quote(String source) { this.source = source; }

        @Override
        public String toString() { return source; }
    }

    static class Outage extends RuntimeException {}

    boolean down;
    private int runs;

    Quote byMethod() { return fetch(); }
    Quote byValue() { return fetch(); }
    Quote byCache(Quote key) { return fetch(); }
    Quote byOperator() { return fetch(); }
    Quote bare() { throw new Outage(); }
    Quote once(Quote key) { return new Quote("run-" + ++runs); }
    Quote elsewhere() { return new Quote("worker"); }
    CompletableFuture<Quote> later() { return CompletableFuture.completedFuture(0).thenApply(zero -> fetch()); }

    private Quote spare() { return new Quote("method"); }

    private Quote fetch() {
        if (down) {
            throw new Outage();
        }
        return new Quote("cached");
    }
}
