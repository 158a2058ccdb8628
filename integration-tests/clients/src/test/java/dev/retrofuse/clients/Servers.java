package dev.retrofuse.clients;

import dev.retrofuse.testing.Postgres;
import dev.retrofuse.testing.Redis;
import dev.retrofuse.testing.Server;
import dev.retrofuse.testing.Web;
import java.util.concurrent.Callable;

/** The servers that all tests share. Each starts when first asked for. A test breaks only its own proxy to one. */
final class Servers {
    private static final Shared<Web> WEB = new Shared<>(Web::new);
    private static final Shared<Redis> REDIS = new Shared<>(Redis::new);
    private static final Shared<Postgres> POSTGRES = new Shared<>(Postgres::new);
    private static final Shared<MariaDb> MARIADB = new Shared<>(MariaDb::new);

    private Servers() {}

    /** Answers every request with 200. */
    static Server web() throws Exception {
        return WEB.get();
    }

    static Server redis() throws Exception {
        return REDIS.get();
    }

    static Server postgres() throws Exception {
        return POSTGRES.get();
    }

    static Server mariaDb() throws Exception {
        return MARIADB.get();
    }

    /** A server that starts once, and stops when the tests' JVM does. */
    static final class Shared<S extends Server & AutoCloseable> {
        private final Callable<S> start;
        private S server;

        Shared(Callable<S> start) {
            this.start = start;
        }

        synchronized S get() throws Exception {
            if (server == null) {
                server = start.call();
                Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
            }
            return server;
        }

        private synchronized void stop() {
            try {
                server.close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
