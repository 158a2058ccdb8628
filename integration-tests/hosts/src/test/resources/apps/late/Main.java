package late;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.logging.LogManager;
import javax.management.*;

/** Chooses its log manager and MBean server as WildFly and WebLogic do: well after the JVM has started. */
public class Main {
    public static class OwnLogManager extends LogManager {}

    public static class OwnBuilder extends MBeanServerBuilder {
        @Override
        public MBeanServer newMBeanServer(String domain, MBeanServer outer, MBeanServerDelegate delegate) {
            return super.newMBeanServer("own", outer, delegate);
        }
    }

    static List<String> fetch() { throw new IllegalStateException("down"); }

    public static void main(String[] arguments) throws Exception {
        try {
            System.err.println("seen " + fetch());
        } catch (IllegalStateException down) {
            System.err.println("seen the outage");
        }
        // Time for whatever the agent does in the background to do its harm.
        Thread.sleep(2000);
        System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
        System.setProperty("javax.management.builder.initial", OwnBuilder.class.getName());
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        System.out.println(LogManager.getLogManager().getClass().getSimpleName() + " " + server.getDefaultDomain());
        for (ObjectName breaker : server.queryNames(new ObjectName("dev.retrofuse:name=once,*"), null)) {
            System.err.println("seen " + server.getAttribute(breaker, "State"));
        }
    }
}
