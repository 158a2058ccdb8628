package dev.retrofuse.it;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.tools.attach.VirtualMachine;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Sources;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Attribute;
import javax.management.MBeanServerConnection;
import javax.management.Notification;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What jconsole does: attach from another process, which is the first to ask for the app's MBean server. */
class JmxClientIT {
    private static final String APP = """
            public class App {
                static String fetch(String line) { if (line.equals("fail")) throw new IllegalStateException("down"); return "page"; }

                public static void main(String[] arguments) {
                    for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNextLine(); ) {
                        System.out.println(fetch(in.nextLine()));
                    }
                }
            }
            """;

    @Test
    @SuppressWarnings("BanJNDI") // It connects to the JVM that it has started.
    void aClientReadsTheStateGetsANotificationAndForcesABreakerOpen(@TempDir Path folder) throws Exception {
        Jvm jvm = Jvm.in(folder)
                .classPath(Sources.compile(folder.resolve("classes"), APP))
                .agent("""
                breakers: {pricing: {threshold: 2}}
                protect: [{name: prices, method: App#fetch, breaker: pricing, fallbacks: [value: fallback]}]
                """);
        try (Child app = jvm.options("-Djava.rmi.server.hostname=127.0.0.1").start("App")) {
            assertThat(app.ask("fail")).isEqualTo("fallback");
            VirtualMachine target = VirtualMachine.attach(String.valueOf(app.pid()));
            try (JMXConnector connector =
                    JMXConnectorFactory.connect(new JMXServiceURL(target.startLocalManagementAgent()))) {
                MBeanServerConnection server = connector.getMBeanServerConnection();
                ObjectName breaker = new ObjectName("dev.retrofuse:type=CircuitBreaker,name=pricing");
                assertThat(read(
                                server,
                                breaker,
                                "State",
                                "Forced",
                                "ConsecutiveFailures",
                                "FailedCalls",
                                "LastFailure",
                                "Threshold",
                                "ResetTimeout"))
                        .containsExactly("CLOSED", false, 1, 1L, "java.lang.IllegalStateException: down", 2, "60s");
                assertThat(read(
                                server,
                                new ObjectName("dev.retrofuse:type=Rule,name=prices"),
                                "Status",
                                "Methods",
                                "FallbackCalls"))
                        .containsExactly("ACTIVE", new String[] {"App#fetch(String)"}, 1L);
                assertThat(read(server, new ObjectName("dev.retrofuse:type=Agent"), "Version", "LastReloadError"))
                        .containsExactly("0.1.0", null);

                BlockingQueue<Notification> notifications = new LinkedBlockingQueue<>();
                server.addNotificationListener(
                        breaker, (notification, unused) -> notifications.add(notification), null, null);
                app.ask("fail");
                CompositeData opened =
                        (CompositeData) notifications.poll(30, SECONDS).getUserData();
                assertThat(opened.getAll(new String[] {"from", "to", "trigger", "rule", "failedCalls"}))
                        .containsExactly("CLOSED", "OPEN", "threshold", "prices", 2L);

                server.invoke(breaker, "reset", null, null);
                assertThat(app.ask("well")).isEqualTo("page");
                server.invoke(breaker, "forceOpen", null, null);
                assertThat(app.ask("well")).isEqualTo("fallback");
                assertThat(read(server, breaker, "State", "Forced", "RejectedCalls"))
                        .containsExactly("OPEN", true, 1L);
            } finally {
                target.detach();
            }
        }
    }

    private static List<Object> read(MBeanServerConnection server, ObjectName name, String... attributes)
            throws Exception {
        return server.getAttributes(name, attributes).asList().stream()
                .map(Attribute::getValue)
                .toList();
    }
}
