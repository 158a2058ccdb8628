import redis.clients.jedis.RedisClient;

/** For Jedis 8, where RedisClient has taken the place of JedisPooled. */
public class ClientCache extends Cache {
    private final RedisClient client = RedisClient.create(uri);

    public ClientCache(int port) {
        super(port);
    }

    public String unified() {
        return client.get("price");
    }

    public Object unifiedWaitForAJob() {
        return client.blpop(1, "jobs");
    }
}
