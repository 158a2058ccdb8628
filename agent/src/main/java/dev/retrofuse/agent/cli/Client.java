package dev.retrofuse.agent.cli;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A library through which apps call out, and how to tell from class files that one does. */
final class Client {
    /** In the order in which their rules are suggested. */
    static final List<Client> ALL = Arrays.asList(
            new Client("jdk-httpclient", null, "java.net.http.HttpClient#send.*"),
            new Client(
                    "http-url-connection",
                    null,
                    "java.net.URL#(openStream|getContent)",
                    "javax?.net.(ssl.)?(Https?)?URLConnection#(connect|getInputStream|getResponseCode)"),
            new Client(
                    "apache-httpclient-4",
                    "org.apache.http.impl.client.CloseableHttpClient",
                    "org.apache.http.(impl.)?client.\\w*HttpClient#execute",
                    "org.apache.http.client.fluent.\\w+#execute"),
            new Client(
                    "apache-httpclient-5",
                    "org.apache.hc.client5.http.impl.classic.CloseableHttpClient",
                    "org.apache.hc.client5.http.(impl.)?classic.\\w*HttpClient#execute.*",
                    "org.apache.hc.client5.http.fluent.\\w+#execute"),
            new Client(
                    "spring-rest",
                    "org.springframework.web.client.RestTemplate",
                    "org.springframework.web.client.Rest(Template|Operations)#(\\w+For\\w+|exchange|execute|put|delete)",
                    "org.springframework.web.client.RestClient\\$\\w+#(retrieve|exchange)"),
            new Client(
                    "spring-webclient",
                    "org.springframework.web.reactive.function.client.WebClient",
                    "org.springframework.web.reactive.function.client.WebClient\\$\\w+#(retrieve|exchange.*)"),
            new Client("feign", "feign.Client"),
            new Client("hikari", "com.zaxxer.hikari.HikariDataSource"),
            new Client(
                    "jedis",
                    "redis.clients.jedis.Jedis",
                    "redis.clients.jedis.(Jedis|JedisPooled|UnifiedJedis)#(?!close|getPool|getConnection|pipelined)\\w+"),
            new Client(
                    "grpc",
                    "io.grpc.stub.ClientCalls",
                    ".*Grpc\\$\\w+BlockingStub#(?!with|build|get(Channel|CallOptions))\\w+"),
            new Client(
                    null,
                    null,
                    "java.net.Socket#connect",
                    "java.sql.DriverManager#getConnection",
                    "okhttp3.Call#execute",
                    "retrofit2.Call#execute",
                    "org.apache.commons.httpclient.HttpClient#executeMethod",
                    "(javax|jakarta).ws.rs.client.(Invocation(\\$Builder)?|SyncInvoker)#(get|post|put|delete|method|invoke)",
                    "(javax|jakarta).mail.Transport#send.*"));

    /** Frameworks set these up and call them, so the app's own code need never name them. */
    private static final List<String> USED_IF_PRESENT = Arrays.asList("feign", "hikari", "jedis", "grpc");

    /** Null for the clients that have none. */
    final @Nullable String preset;

    /** A class that only this library has; null for the JDK's clients. */
    private final @Nullable String marker;

    private final Pattern calls;

    private Client(@Nullable String preset, @Nullable String marker, String... calls) {
        this.preset = preset;
        this.marker = marker;
        this.calls = Pattern.compile(String.join("|", calls));
    }

    /** @param call as {@code Type#method} */
    boolean goesOutAt(String call) {
        return calls.matcher(call).matches();
    }

    boolean isBundledIn(App app) {
        return marker != null && app.classNames().contains(marker);
    }

    boolean isUsedIfPresent() {
        return USED_IF_PRESENT.contains(preset);
    }
}
