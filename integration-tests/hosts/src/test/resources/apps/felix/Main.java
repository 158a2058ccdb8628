package felix;

import java.io.File;
import java.util.Collections;
import org.apache.felix.framework.Felix;

public class Main {
    public static void main(String[] arguments) throws Exception {
        Felix felix = new Felix(Collections.singletonMap("org.osgi.framework.storage.clean", "onFirstInit"));
        felix.start();
        felix.getBundleContext().installBundle(new File(arguments[0]).toURI().toString()).start();
        felix.stop();
        felix.waitForStop(0);
    }
}
