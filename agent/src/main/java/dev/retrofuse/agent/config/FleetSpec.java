package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.COUNT;
import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings under {@code fleet}. */
public final class FleetSpec {
    // Not java.net.URI, which has no host for my_redis and puts the whole URL, password and all, in its errors.
    private static final Pattern REDIS_URL = Pattern.compile(
            "redis(s?)://(?:(.*)@)?(\\[[0-9a-f:.]++]|[\\w.-]++)(?::(\\d{1,5}))?(?:/(\\d{0,9}))?",
            Pattern.CASE_INSENSITIVE);

    static final SettingGroup SETTINGS =
            new SettingGroup("fleet", "under fleet", "The Redis or Valkey server through which JVMs share breakers.");

    private static final Setting<Server> URL = SETTINGS.required(
            "url", TEXT.map(Server::new), "\"redis://localhost:6379\"", "Such as redis://localhost:6379.");
    private static final Setting<String> GROUP = SETTINGS.required(
            "group",
            TEXT,
            "checkout (JVMs of one group share their breakers)",
            "JVMs with the same url and group share breakers by name.");
    private static final Setting<Integer> QUORUM = SETTINGS.withDefault(
            "quorum", COUNT, "2", "How many JVMs must open a breaker before the others open theirs.");

    public final String group;
    public final int quorum;
    public final Server server;

    FleetSpec(Section section) {
        Server parsed = section.find(URL);
        server = parsed != null ? parsed : new Server("redis://invalid");
        section.effective.put(URL.name, server.toString());
        String name = section.find(GROUP);
        group = name == null ? "" : name;
        quorum = section.get(QUORUM);
    }

    public boolean isSameAs(FleetSpec other) {
        return group.equals(other.group) && quorum == other.quorum && server.url.equals(other.server.url);
    }

    /** A Redis URL, taken apart. */
    public static final class Server {
        public final boolean tls;
        public final String host;
        public final int port;
        public final int database;
        public final @Nullable String user;
        public final @Nullable String password;
        private final String url;

        private Server(String url) {
            Matcher parts = REDIS_URL.matcher(url);
            if (!parts.matches()) {
                throw new InvalidValueException(
                        "expected redis://host or rediss://host, in full redis://user:password@host:6379/0"
                                + "; inside {} put it in quotes");
            }
            this.url = url;
            tls = !parts.group(1).isEmpty();
            host = parts.group(3);
            port = parts.group(4) == null ? 6379 : Scalars.count(parts.group(4), 65_535);
            database = parts.group(5) == null || parts.group(5).isEmpty() ? 0 : Integer.parseInt(parts.group(5));
            // A login without a colon is a password with no user, as in redis-cli.
            String login = parts.group(2) == null ? "" : parts.group(2);
            int colon = login.indexOf(':');
            user = decode(login.substring(0, Math.max(0, colon)));
            password = decode(login.substring(colon + 1));
        }

        private static @Nullable String decode(String text) {
            try {
                return text.isEmpty() ? null : URLDecoder.decode(text.replace("+", "%2B"), "UTF-8");
            } catch (UnsupportedEncodingException | IllegalArgumentException e) {
                throw new InvalidValueException("write a \"%\" in the user or password as %25");
            }
        }

        /** Without the user and password. */
        @Override
        public String toString() {
            return (tls ? "rediss://" : "redis://") + host + ":" + port + "/" + database;
        }
    }
}
