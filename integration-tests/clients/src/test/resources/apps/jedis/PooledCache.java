import redis.clients.jedis.JedisPooled;

/** For Jedis 4 to 7. */
public class PooledCache extends Cache {
    private final JedisPooled client = new JedisPooled(uri);

    public PooledCache(int port) {
        super(port);
    }

    public String unified() {
        return client.get("price");
    }

    public Object unifiedWaitForAJob() {
        return client.blpop(1, "jobs");
    }
}
