import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

public class Lettuce {
    private static final ClientResources RESOURCES = DefaultClientResources.builder()
            .reconnectDelay(Delay.constant(Duration.ofMillis(200)))
            .build();
    private static final String MISCONF = "return redis.error_reply('MISCONF cannot save')";

    private final String address;
    private final RedisClient client;
    private StatefulRedisConnection<String, String> shared;

    public Lettuce(int port) {
        address = "127.0.0.1:" + port + "/1";
        client = RedisClient.create(RESOURCES, "redis://hunter2@" + address);
        client.setOptions(ClientOptions.builder()
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .build());
    }

    public String sync() {
        return shared().sync().get("price");
    }

    public Future<?> async() {
        return shared().async().get("price");
    }

    public Future<?> reactive() {
        return shared().reactive().get("price").toFuture();
    }

    public Future<?> stream() {
        return shared().reactive().mget("price", "stock").collectList().toFuture();
    }

    public void connect() {
        client.connect().close();
    }

    public void wrongPassword() {
        client.connect(RedisURI.create("redis://hunter2-not@" + address));
    }

    public void closedConnection() {
        StatefulRedisConnection<String, String> closed = client.connect();
        closed.close();
        closed.sync().get("price");
    }

    public void wrongCommand() {
        shared().sync().eval("return redis.error_reply('WRONGTYPE no list')", ScriptOutputType.STATUS);
    }

    public void answerMisconf() {
        shared().sync().eval(MISCONF, ScriptOutputType.STATUS);
    }

    public void answerMisconfReactively() {
        shared().reactive().eval(MISCONF, ScriptOutputType.STATUS).blockLast();
    }

    public void waitForAJob() {
        shared().sync().blpop(1, "jobs");
    }

    public void waitForAJobReactively() {
        shared().reactive().blpop(1, "jobs").block();
    }

    public String transaction() throws Exception {
        RedisAsyncCommands<String, String> commands = shared().async();
        commands.multi();
        commands.set("n", "1");
        commands.incr("n");
        return commands.exec().get().stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    public Future<?> pipeline() {
        shared().setAutoFlushCommands(false);
        RedisFuture<String> price = shared().async().get("price");
        shared().setAutoFlushCommands(true);
        shared().flushCommands();
        return price;
    }

    public Future<?> burst() {
        CompletableFuture<?>[] replies = new CompletableFuture<?>[20_000];
        for (int i = 0; i < replies.length; i++) {
            replies[i] = shared().async().get("price").toCompletableFuture();
        }
        return CompletableFuture.allOf(replies);
    }

    public void syncTimeout() {
        shared().setTimeout(Duration.ofMillis(100));
        shared().sync().get("price");
    }

    public void cancel() {
        shared().async().get("price").cancel(true);
    }

    public void cancelReactively() {
        shared().reactive().get("price").subscribe().dispose();
    }

    public boolean isConnected() {
        return shared().isOpen();
    }

    private synchronized StatefulRedisConnection<String, String> shared() {
        return shared == null ? shared = client.connect() : shared;
    }
}
