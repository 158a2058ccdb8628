package dev.retrofuse.agent.link.path;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The path step {@code hostAndPort}. {@code URI.getHost} is null for a name such as {@code my_svc}, and {@code
 * getAuthority} may include a password.
 */
final class HostAndPort {
    static final String STEP = "hostAndPort";

    private HostAndPort() {}

    static boolean reads(Class<?> type) {
        return type == URI.class
                || type == URL.class
                || type == InetSocketAddress.class
                || CharSequence.class.isAssignableFrom(type);
    }

    /** Null if there is no host. The port is left out if the address leaves it out. */
    static @Nullable String of(Object address) {
        if (address instanceof InetSocketAddress) {
            InetSocketAddress socket = (InetSocketAddress) address;
            return socket.getHostString().toLowerCase(Locale.ROOT) + ":" + socket.getPort();
        }
        String authority = address instanceof URI
                ? ((URI) address).getRawAuthority()
                : address instanceof URL ? ((URL) address).getAuthority() : authorityIn(address.toString());
        if (authority == null) {
            return null;
        }
        // Few have a login, and the JVM searches forwards far faster.
        String server = authority.indexOf('@') < 0 ? authority : authority.substring(authority.lastIndexOf('@') + 1);
        return server.isEmpty() || !hasNumericPort(server) ? null : server.toLowerCase(Locale.ROOT);
    }

    static boolean areApartIn(Class<?> type) {
        return Property.named("host").typeIn(type) == String.class
                && Property.named("port").typeIn(type) != null;
    }

    /** For an object that has the two apart. */
    static @Nullable Object join(Object owner) throws Throwable {
        String host = (String) Property.named("host").read(owner);
        return host == null
                ? null
                : host.toLowerCase(Locale.ROOT) + ":" + Property.named("port").read(owner);
    }

    private static String authorityIn(String text) {
        int slash = text.indexOf('/');
        int start = slash >= 0 && text.startsWith("//", slash) ? slash + 2 : 0;
        int end = start;
        while (end < text.length() && "/?#".indexOf(text.charAt(end)) < 0) {
            end++;
        }
        String authority = text.substring(start, end);
        int properties = text.startsWith("jdbc:") ? authority.indexOf(';') : -1;
        return properties < 0 ? authority : authority.substring(0, properties);
    }

    /** A password with a bare slash in it ends the authority early, and its start would then pass for the port. */
    private static boolean hasNumericPort(String server) {
        int colon = server.indexOf(':', server.indexOf(']') + 1);
        for (int i = colon + 1; colon >= 0 && i < server.length(); i++) {
            if (!Character.isDigit(server.charAt(i))) {
                return false;
            }
        }
        return true;
    }
}
