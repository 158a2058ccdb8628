package dev.retrofuse.agent.http;

import java.net.InetAddress;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a loopback endpoint local. A web page can point its own domain at 127.0.0.1 and have the operator's browser
 * read the status, but the {@code Host} header then still names that domain. Any port is allowed, so tunnels work.
 */
final class HostCheck {
    private final boolean loopback;
    private final Pattern local;

    HostCheck(String configuredHost, InetAddress bound) {
        loopback = bound.isLoopbackAddress();
        local = Pattern.compile(
                "(localhost|127(\\.\\d{1,3}){3}|\\[::1]|" + Pattern.quote(configuredHost) + ")(:\\d*)?",
                Pattern.CASE_INSENSITIVE);
    }

    /** A request without the header is allowed: the check is against browsers, which always send it. */
    boolean allows(@Nullable String hostHeader) {
        return !loopback || hostHeader == null || local.matcher(hostHeader).matches();
    }
}
