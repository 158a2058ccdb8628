package tomcat;

import java.io.File;
import java.lang.ref.WeakReference;
import java.net.Proxy;
import java.net.URL;
import java.util.*;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Deploys a WAR again and again, calls it each time, and then counts the class loaders that are still alive. */
public class Main {
    /** It reports leaks, and any use of a loader whose app has stopped. */
    private static final Logger LOADERS = Logger.getLogger("org.apache.catalina.loader");

    public static void main(String[] arguments) throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        LOADERS.setLevel(Level.INFO);
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.setAddDefaultWebXmlToWebapp(false);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getHost().getAppBaseFile().mkdirs();
        tomcat.start();
        Set<String> healthy = new TreeSet<>();
        Set<String> outage = new TreeSet<>();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
            loaders.add(deployAndCall(tomcat, new File(arguments[0]), healthy, outage));
        }
        System.out.println(healthy);
        outage.forEach(answer -> System.err.println("seen " + answer));
        for (int tries = 0; tries < 100 && !loaders.isEmpty(); tries++) {
            System.gc();
            Thread.sleep(50);
            loaders.removeIf(loader -> loader.get() == null);
        }
        System.out.println(loaders.size() + " loaders are alive");
        tomcat.stop();
        tomcat.destroy();
    }

    private static WeakReference<ClassLoader> deployAndCall(Tomcat tomcat, File war, Set<String> healthy, Set<String> outage)
            throws Exception {
        Context app = tomcat.addWebapp("/shop", war.getAbsolutePath());
        healthy.add(get(tomcat, "/shop/healthy"));
        outage.add(get(tomcat, "/shop/outage"));
        WeakReference<ClassLoader> loader = new WeakReference<>(app.getLoader().getClassLoader());
        tomcat.getHost().removeChild(app);
        return loader;
    }

    private static String get(Tomcat tomcat, String path) throws Exception {
        URL url = new URL("http", "127.0.0.1", tomcat.getConnector().getLocalPort(), path);
        try (Scanner body = new Scanner(url.openConnection(Proxy.NO_PROXY).getInputStream())) {
            return body.nextLine();
        }
    }
}
