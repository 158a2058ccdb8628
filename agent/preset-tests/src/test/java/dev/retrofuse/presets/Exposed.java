package dev.retrofuse.presets;

import dev.retrofuse.testing.Seen;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** All the text that the agent shows an operator. */
final class Exposed {
    private Exposed() {}

    /** The log, and the name and attributes of each MBean. */
    static String text() throws IOException, JMException {
        StringBuilder text = new StringBuilder(Seen.log());
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("dev.retrofuse:*"), null)) {
            text.append(name);
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                text.append(Arrays.deepToString(new Object[] {server.getAttribute(name, attribute.getName())}));
            }
        }
        return text.toString();
    }
}
