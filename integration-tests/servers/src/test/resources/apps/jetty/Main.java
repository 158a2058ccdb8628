package jetty;

import java.net.InetSocketAddress;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;

/** Takes a port, and the names of the WARs in its working directory. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        Server server = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])));
        ContextHandlerCollection apps = new ContextHandlerCollection();
        for (int i = 1; i < arguments.length; i++) {
            WebAppContext app = new WebAppContext(arguments[i], "/" + arguments[i].replace(".war", ""));
            app.setThrowUnavailableOnStartupException(true);
            apps.addHandler(app);
        }
        server.setHandler(apps);
        server.start();
        System.out.println("started");
    }
}
