package dev.retrofuse.agent.fleet;

import dev.retrofuse.internal.Causes;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Where Redis is, and how to log in. */
public final class RedisAddress {
    static final int TIMEOUT_MILLIS = 3000;

    final int database;
    private final String host;
    private final int port;
    private final boolean tls;
    private @Nullable String user;
    private @Nullable String password;

    public RedisAddress(String host, int port, int database, boolean tls) {
        this.host = host;
        this.port = port;
        this.database = database;
        this.tls = tls;
    }

    public RedisAddress withLogin(@Nullable String name, @Nullable String secret) {
        user = name;
        password = secret;
        return this;
    }

    Jedis connect() throws GeneralSecurityException {
        DefaultJedisClientConfig.Builder client = DefaultJedisClientConfig.builder()
                .user(user)
                .password(password)
                .database(database)
                .timeoutMillis(TIMEOUT_MILLIS)
                .clientSetInfoConfig(ClientSetInfoConfig.DISABLED);
        if (tls) {
            // Our own context: asking for the default one would fix it before the app has set its trust store.
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {new ClientCertificate()}, null, null);
            // Jedis does not check the certificate's host name unless it is told to.
            SSLParameters checked = new SSLParameters();
            checked.setEndpointIdentificationAlgorithm("HTTPS");
            client.ssl(true).sslSocketFactory(context.getSocketFactory()).sslParameters(checked);
        }
        JedisClientConfig config = client.build();
        return new Jedis(onlyOnce(new DefaultJedisSocketFactory(new HostAndPort(host, port), config)), config);
    }

    /** Jedis quietly reopens a closed connection on its next use, and nobody would close that one. */
    private static JedisSocketFactory onlyOnce(JedisSocketFactory sockets) {
        AtomicBoolean used = new AtomicBoolean();
        return () -> {
            if (used.getAndSet(true)) {
                throw new JedisConnectionException("the connection is closed");
            }
            return sockets.createSocket();
        };
    }

    /** Why something failed, without the password: a server that does not know a command repeats its arguments. */
    String describe(Throwable failure) {
        Throwable root = Causes.find(failure, cause -> cause.getCause() == null);
        Throwable[] tried = (root == null ? failure : root).getSuppressed();
        String text = String.valueOf(tried.length > 0 ? tried[0] : root);
        text = text.substring(text.lastIndexOf('.', Math.max(0, text.indexOf(':'))) + 1);
        // It shortens long ones, so what it repeats may be only a part of the password.
        text = text.replaceFirst("(?s),? with args beginning with.*", "");
        return password == null ? text : text.replace(password, "***");
    }

    @Override
    public String toString() {
        return (tls ? "rediss://" : "redis://") + host + ":" + port + "/" + database;
    }
}
