import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.Transaction;

/** Uses only what every version of Jedis has. */
public class Cache {
    final URI uri;
    private final JedisPool pool;
    private Jedis held;

    public Cache(int port) {
        uri = URI.create("redis://:hunter2@127.0.0.1:" + port + "/1");
        // In a hang, callers wait for the pool until its connections time out.
        pool = new JedisPool(uri, 4000);
    }

    public String fromPool() {
        try (Jedis jedis = pool.getResource()) {
            return jedis.get("price");
        }
    }

    public byte[] onItsOwnConnection() {
        try (Jedis jedis = new Jedis(uri, 0)) {
            return jedis.get(new byte[] {1});
        }
    }

    /** Takes the connection that the methods below use. */
    public void borrow() {
        held = pool.getResource();
    }

    public long increment() {
        return held.incr("n");
    }

    public Object pipeline() {
        Pipeline pipeline = held.pipelined();
        pipeline.incr("n");
        Response<Long> second = pipeline.incr("n");
        pipeline.sync();
        return second.get();
    }

    public List<Object> transaction() {
        held.watch("price");
        Transaction transaction = held.multi();
        transaction.incr("n");
        return transaction.exec();
    }

    public void wrongCommand() {
        held.lpop("n");
    }

    public void answerMisconf() {
        held.eval("return redis.error_reply('MISCONF cannot save')");
    }

    public Object waitForAJob() {
        return held.blpop(1, "jobs");
    }

    /** Its listener makes one command, and then ends the subscription. */
    public String subscribe() {
        CompletableFuture<String> price = new CompletableFuture<>();
        JedisPubSub listener = new JedisPubSub() {
            @Override
            public void onSubscribe(String channel, int channels) {
                price.complete(fromPool());
                unsubscribe();
            }
        };
        held.subscribe(listener, "news");
        return price.join();
    }

    public void allowOneClient() {
        held.configSet("maxclients", "1");
    }

    public int giveBack() {
        held.close();
        return pool.getNumIdle();
    }
}
