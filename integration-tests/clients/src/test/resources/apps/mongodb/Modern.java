import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.event.CommandListener;
import org.bson.Document;
import org.springframework.data.mongodb.core.MongoTemplate;

/** Adds sessions, change streams and Spring Data. */
public class Modern extends Operations {
    private final MongoClient client;
    private final MongoCollection<Document> orders;
    private ClientSession session;
    private MongoCursor<?> changes;

    public Modern(int port) {
        super(port);
        client = MongoClients.create(uri("appName=shop"));
        orders = client.getDatabase("shop").getCollection("orders");
    }

    public void insertInSession() {
        try (ClientSession own = client.startSession()) {
            orders.insertOne(own, new Document());
        }
    }

    public Object springData() {
        return new MongoTemplate(client, "shop").findById(1, Document.class, "orders");
    }

    public void begin() {
        session = client.startSession();
        session.startTransaction();
        orders.insertOne(session, new Document());
    }

    public void commit() {
        session.commitTransaction();
        session.close();
    }

    public void abort() {
        session.abortTransaction();
        session.close();
    }

    public void watch() {
        changes = client.getDatabase("shop").getCollection("events").watch().iterator();
    }

    public void awaitChange() {
        changes.tryNext();
        changes.close();
    }

    @Override
    Client open(String uri, CommandListener listener) {
        MongoClient opened = MongoClients.create(MongoClientSettings.builder()
                .applyConnectionString(new ConnectionString(uri))
                .addCommandListener(listener)
                .build());
        return new Client(opened::getDatabase, opened::close);
    }
}
