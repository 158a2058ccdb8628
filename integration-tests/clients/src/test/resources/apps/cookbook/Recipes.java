import com.acme.BillingPort;
import com.acme.Ledger;
import com.acme.PriceClient;
import com.acme.Stock;
import java.io.IOException;
import java.net.URL;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.jms.Connection;
import javax.jms.JMSException;
import javax.jms.Session;
import javax.jws.WebService;
import javax.xml.namespace.QName;
import javax.xml.ws.BindingProvider;
import javax.xml.ws.Endpoint;
import javax.xml.ws.Service;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.TransportConnector;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;

public class Recipes {
    private static Service billing;

    private final int port;

    public Recipes(int port) {
        this.port = port;
    }

    public int price() throws IOException {
        return new PriceClient().fetch(port);
    }

    @WebService(endpointInterface = "com.acme.BillingPort", targetNamespace = "urn:billing", serviceName = "Billing")
    public static class BillingServer {
        public int balance(String account) {
            return Integer.parseInt(account);
        }
    }

    public void startSoapServer() throws IOException {
        Endpoint.publish("http://127.0.0.1:" + port + "/billing", new BillingServer());
        billing = Service.create(new URL("http://127.0.0.1:" + port + "/billing?wsdl"), new QName("urn:billing", "Billing"));
    }

    public int soap() {
        return balance("1");
    }

    public int soapFault() {
        return balance("no number");
    }

    private int balance(String account) {
        BillingPort proxy = billing.getPort(BillingPort.class);
        ((BindingProvider) proxy)
                .getRequestContext()
                .put(BindingProvider.ENDPOINT_ADDRESS_PROPERTY, "http://127.0.0.1:" + port + "/billing");
        return proxy.balance(account);
    }

    /** Gives its port. */
    public int startBroker() throws Exception {
        BrokerService broker = new BrokerService();
        broker.setPersistent(false);
        broker.setUseJmx(false);
        TransportConnector connector = broker.addConnector("tcp://127.0.0.1:0");
        broker.start();
        return connector.getServer().getSocketAddress().getPort();
    }

    public void jms() throws JMSException {
        Connection connection = new ActiveMQConnectionFactory("tcp://127.0.0.1:" + port).createConnection();
        try {
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            session.createProducer(session.createQueue("orders")).send(session.createTextMessage("one"));
        } finally {
            connection.close();
        }
    }

    public void ledgerBusy() throws IOException {
        new Ledger().send("BUSY");
    }

    public void ledgerWatch() throws IOException {
        new Ledger().send("watch OK");
    }

    public Future<Object> ledgerDownLater() {
        CompletableFuture<Object> answer = new CompletableFuture<>();
        new Ledger().sendLater("DOWN", new Ledger.Listener() {
            @Override
            public void onReply(Ledger.Reply reply) {
                answer.complete(reply);
            }

            @Override
            public void onError(Exception error) {
                answer.completeExceptionally(error);
            }
        });
        return answer;
    }

    public String stock() {
        return new Stock().count();
    }

    public int statusOfStock() throws Exception {
        return MockMvcBuilders.standaloneSetup(new Stock())
                .build()
                .perform(MockMvcRequestBuilders.get("/stock"))
                .andReturn()
                .getResponse()
                .getStatus();
    }
}
