package dev.retrofuse.presets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Seen;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** All the text that the agent shows an operator. */
final class Exposed {
    private Exposed() {}

    /** The log, the name and attributes of each MBean, the status and the metrics. */
    static String text() throws Exception {
        StringBuilder text = new StringBuilder(Seen.log());
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("dev.retrofuse:*"), null)) {
            text.append(name);
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                text.append(Arrays.deepToString(new Object[] {server.getAttribute(name, attribute.getName())}));
            }
        }
        Reconfigured.adding("http: {port: 0}", () -> {
            List<MatchResult> starts = Pattern.compile("dashboard at (\\S+)")
                    .matcher(Seen.log())
                    .results()
                    .toList();
            URI dashboard = URI.create(starts.get(starts.size() - 1).group(1));
            text.append(fetch(dashboard, "/status")).append(fetch(dashboard, "/metrics"));
        });
        assertThat(text).contains("retrofuse_breaker_state", "\"breakers\"");
        return text.toString();
    }

    /** On a bare socket, which no preset counts. */
    private static String fetch(URI server, String path) throws IOException {
        try (Socket socket = new Socket(server.getHost(), server.getPort())) {
            socket.getOutputStream()
                    .write(("GET " + path + " HTTP/1.0\r\nHost: " + server.getAuthority() + "\r\n\r\n")
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
