package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.read.ValueType;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.regex.Pattern;

/** The settings under {@code http}. */
public final class HttpSpec {
    private static final int MAX_PORT = 65_535;
    private static final Pattern ADDRESS =
            Pattern.compile("[\\w.-]++|\\[?+\\p{XDigit}*+:\\p{XDigit}*+:[\\p{XDigit}:.]*+(%[\\w.-]++)?+]?+");

    static final SettingGroup SETTINGS = new SettingGroup("http", "under http", "Where the read-only server listens.");

    private static final Setting<String> HOST = SETTINGS.withDefault(
            "host", ValueType.of("text", HttpSpec::host), "127.0.0.1", "The address to listen on.");
    private static final Setting<Integer> PORT =
            SETTINGS.withDefault("port", ValueType.of("port", HttpSpec::port), "9464", "The port to listen on.");

    public final String host;

    /** Zero for any free port. */
    public final int port;

    HttpSpec(Section section) {
        host = section.get(HOST);
        port = section.get(PORT);
    }

    private static String host(Node node) {
        String text = node.text();
        if (!ADDRESS.matcher(text).matches()) {
            throw new InvalidValueException(
                    "expected a name or an address alone, such as 127.0.0.1 or 0.0.0.0, found " + quote(text));
        }
        return text;
    }

    private static int port(Node node) {
        String text = node.text();
        Integer port = Scalars.wholeNumber(text);
        if (port == null || port < 0 || port > MAX_PORT) {
            throw new InvalidValueException(
                    "expected a number from 1 to " + MAX_PORT + ", or 0 for any free port, found " + quote(text));
        }
        return port;
    }
}
