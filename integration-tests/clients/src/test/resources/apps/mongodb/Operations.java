import com.mongodb.CursorType;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.event.CommandFailedEvent;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import com.mongodb.event.CommandSucceededEvent;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.bson.Document;

/** What every driver from 3.x can do, with whichever kind of client it has. */
public abstract class Operations {
    final int port;
    private final Client client;
    private MongoCursor<Document> cursor;

    Operations(int port) {
        this.port = port;
        client = connect("appName=shop");
    }

    abstract Client open(String uri, CommandListener listener);

    public void initiate() throws InterruptedException {
        try (Client anonymous = open("mongodb://127.0.0.1:" + port, new Listener())) {
            MongoDatabase admin = anonymous.getDatabase("admin");
            admin.runCommand(Document.parse(
                    "{replSetInitiate: {_id: 'shop', members: [{_id: 0, host: '127.0.0.1:" + port + "'}]}}"));
            while (!admin.runCommand(new Document("isMaster", 1)).getBoolean("ismaster")) {
                Thread.sleep(50);
            }
            admin.runCommand(Document.parse("{createUser: 'shop', pwd: 'hunter2', roles: ['root']}"));
            MongoDatabase shop = anonymous.getDatabase("shop");
            shop.getCollection("orders").insertMany(Arrays.asList(id(1), id(2), id(3), id(4), id(5)));
            shop.createCollection("events", new CreateCollectionOptions().capped(true).sizeInBytes(4096));
            shop.getCollection("events").insertOne(id(1));
        }
    }

    public Object lazyFind() {
        return orders(client).find(id(1)).iterator().next();
    }

    public void findAndNeverRead() {
        orders(client).find();
    }

    public void duplicateKey() {
        orders(client).insertOne(id(1));
    }

    public void badQuery() {
        orders(client).find(new Document("$nonsense", 1)).first();
    }

    public void noCodec() {
        orders(client).insertOne(new Document("thread", Thread.currentThread()));
    }

    public void closedClient() {
        Client closed = connect("appName=shop");
        closed.close();
        orders(closed).find().first();
    }

    public void noServer() {
        try (Client impatient = connect("serverSelectionTimeoutMS=100")) {
            orders(impatient).find().first();
        }
    }

    public void twoSeeds() {
        String first = "127.0.0.1:" + port;
        String second = "localhost:" + port;
        for (String hosts : Arrays.asList(first + "," + second, second + "," + first)) {
            try (Client impatient = open("mongodb://" + hosts + "/?serverSelectionTimeoutMS=100", new Listener())) {
                orders(impatient).find().first();
            } catch (com.mongodb.MongoTimeoutException expected) {
                // Nothing listens on the port.
            }
        }
    }

    /** The listener runs while the first find holds the pool's only connection. */
    public void fullPool() {
        Client[] small = new Client[1];
        RuntimeException[] second = new RuntimeException[1];
        CommandListener listener = new Listener() {
            @Override
            public void commandStarted(CommandStartedEvent event) {
                if (event.getCommandName().equals("find")) {
                    second[0] = CompletableFuture.supplyAsync(() -> failureOfFind(small[0])).join();
                }
            }
        };
        try (Client one = open(uri("maxPoolSize=1&waitQueueTimeoutMS=3000"), listener)) {
            small[0] = one;
            orders(one).find().first();
        }
        throw second[0];
    }

    public void openTail() {
        cursor = tail(client);
    }

    public void openCursor() {
        cursor = orders(client).find().batchSize(2).iterator();
    }

    /** Three reach the second batch, and the server then still holds the cursor. */
    public void readOnAndClose() {
        for (int i = 0; i < 3; i++) {
            cursor.tryNext();
        }
        cursor.close();
    }

    public void notPrimary() {
        distinctFailing("errorCode: 10107");
    }

    public void shuttingDown() {
        distinctFailing("errorCode: 91");
    }

    public void shardUnreachable() {
        distinctFailing("errorCode: 6");
    }

    public void connectionLost() {
        distinctFailing("closeConnection: true");
    }

    public void notReplicated() {
        failing(
                "failCommands: ['delete'], writeConcernError: {code: 64, errmsg: 'timed out'}",
                () -> orders(client).deleteOne(id(0)));
    }

    String uri(String options) {
        return "mongodb://shop:hunter2@127.0.0.1:" + port + "/admin?" + options;
    }

    static Document id(int id) {
        return new Document("_id", id);
    }

    private Client connect(String options) {
        return open(uri(options), new Listener());
    }

    private void distinctFailing(String how) {
        failing("failCommands: ['distinct'], " + how, () -> orders(client).distinct("_id", Integer.class).first());
    }

    /** Adds two calls that succeed. No other test uses the commands that it makes fail. */
    private void failing(String data, Runnable call) {
        MongoDatabase admin = client.getDatabase("admin");
        admin.runCommand(Document.parse("{configureFailPoint: 'failCommand', mode: 'alwaysOn', data: {" + data + "}}"));
        try {
            call.run();
        } finally {
            admin.runCommand(Document.parse("{configureFailPoint: 'failCommand', mode: 'off'}"));
        }
    }

    private static RuntimeException failureOfFind(Client client) {
        try {
            return new IllegalStateException("found " + orders(client).find().first());
        } catch (RuntimeException e) {
            return e;
        }
    }

    private static MongoCursor<Document> tail(Client client) {
        return client.getDatabase("shop").getCollection("events").find().cursorType(CursorType.TailableAwait).iterator();
    }

    private static MongoCollection<Document> orders(Client client) {
        return client.getDatabase("shop").getCollection("orders");
    }

    static final class Client implements AutoCloseable {
        private final Function<String, MongoDatabase> databases;
        private final Runnable close;

        Client(Function<String, MongoDatabase> databases, Runnable close) {
            this.databases = databases;
            this.close = close;
        }

        MongoDatabase getDatabase(String name) {
            return databases.apply(name);
        }

        @Override
        public void close() {
            close.run();
        }
    }

    private static class Listener implements CommandListener {
        public void commandStarted(CommandStartedEvent event) {}

        public void commandSucceeded(CommandSucceededEvent event) {}

        public void commandFailed(CommandFailedEvent event) {}
    }
}
