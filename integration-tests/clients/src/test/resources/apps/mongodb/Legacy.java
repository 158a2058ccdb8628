import com.mongodb.BasicDBObject;
import com.mongodb.MongoClient;
import com.mongodb.MongoClientOptions;
import com.mongodb.MongoClientURI;
import com.mongodb.event.CommandListener;

public class Legacy extends Operations {
    private final MongoClient client;

    public Legacy(int port) {
        super(port);
        client = new MongoClient(new MongoClientURI(uri("appName=shop")));
    }

    @SuppressWarnings("deprecation")
    public Object oldApi() {
        return client.getDB("shop").getCollection("orders").find(new BasicDBObject("_id", 1)).next();
    }

    @Override
    Client open(String uri, CommandListener listener) {
        MongoClient opened =
                new MongoClient(new MongoClientURI(uri, MongoClientOptions.builder().addCommandListener(listener)));
        return new Client(opened::getDatabase, opened::close);
    }
}
