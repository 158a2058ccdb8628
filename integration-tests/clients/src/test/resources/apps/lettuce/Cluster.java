import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.sync.RedisAdvancedClusterCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.stream.IntStream;

/** A cluster of two nodes, whose client takes the first for the owner of a key that has moved to the second. */
public class Cluster {
    private final RedisCommands<String, String> first;
    private final RedisCommands<String, String> second;
    private final RedisAdvancedClusterCommands<String, String> cluster;

    public Cluster(int port) throws InterruptedException {
        first = RedisClient.create(uri(port)).connect().sync();
        second = RedisClient.create(uri(Integer.getInteger("second"))).connect().sync();
        first.clusterAddSlots(IntStream.range(0, SlotHash.SLOT_COUNT).toArray());
        CommandArgs<String, String> meet = new CommandArgs<>(StringCodec.UTF8)
                .add("MEET").add("127.0.0.1").add(System.getProperty("second")).add(System.getProperty("bus"));
        first.dispatch(CommandType.CLUSTER, new StatusOutput<>(StringCodec.UTF8), meet);
        while (!first.clusterInfo().contains("cluster_state:ok")
                || !second.clusterInfo().contains("cluster_state:ok")
                || !first.clusterNodes().contains(second.clusterMyId())) {
            Thread.sleep(50);
        }
        RedisClusterClient client = RedisClusterClient.create(uri(port));
        cluster = client.connect().sync();
        int slot = SlotHash.getSlot("price");
        second.clusterSetSlotImporting(slot, first.clusterMyId());
        second.clusterSetSlotNode(slot, second.clusterMyId());
        first.clusterSetSlotNode(slot, second.clusterMyId());
    }

    public void start() {}

    public String get() {
        return cluster.get("price");
    }

    public void timeOutOnTheSecond() {
        second.clientPause(600_000);
        cluster.getStatefulConnection().setTimeout(Duration.ofSeconds(3));
        cluster.get("price");
    }

    private static String uri(int port) {
        return "redis://hunter2@127.0.0.1:" + port;
    }
}
