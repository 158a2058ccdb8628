package dev.retrofuse.agent.link.path;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names the database that a JDBC URL points at. Each driver has its own syntax, with a login almost anywhere in it, so
 * only what is sure to be a server or a name is kept. A URL that makes no sense gives just its driver's name.
 */
final class JdbcUrl {
    private static final Pattern DRIVER = Pattern.compile("jdbc:([\\w.-]++)", Pattern.CASE_INSENSITIVE);

    /** Where the first property starts. A value may have an {@code @} in it. */
    private static final Pattern PROPERTY = Pattern.compile("[?;&(,/:]\\s*+[\\w.-]++\\s*+=");

    /** What follows it is a property's name if it ends in {@code =}, as in Teradata's {@code /USER=}. */
    private static final String NAME = "(?:/++([\\w$./~-]++)(?!=))?";

    private static final String SERVER = "(?:[\\w.\\\\-]++|\\[[\\p{XDigit}:.]++])(?::\\d++)?";
    private static final Pattern SERVERS = Pattern.compile("(" + SERVER + "(?:," + SERVER + ")*+)(?=$|[/?;])" + NAME);

    private static final Pattern NAME_AS_PROPERTY = Pattern.compile("(?i);\\s*+database(?:Name)?=([\\w$.-]++)");

    /** Oracle's and MySQL's {@code (HOST=db)(PORT=1521)}. */
    private static final Pattern DESCRIPTOR =
            Pattern.compile("(?i)\\(\\s*+host\\s*+=\\s*+([\\w.-]++)(?:[\\s(),]++port\\s*+=\\s*+(\\d++))?"
                    + "(?:.*?(?:\\(\\s*+(?:service_name|sid)\\s*+=\\s*+|\\)/)([\\w$.-]++))?");

    /** An embedded database, or Oracle's {@code host:port:sid}. */
    private static final Pattern PLAIN = Pattern.compile("([\\w$:./~\\\\-]++)(?=$|[?;])");

    private JdbcUrl() {}

    /** Null if it is no JDBC URL. */
    static @Nullable String database(String url) {
        Matcher driver = DRIVER.matcher(url);
        if (!driver.lookingAt()) {
            return null;
        }
        String address = address(url, driver.group(1));
        Matcher servers = SERVERS.matcher(address);
        if (url.contains("//") && servers.lookingAt()) {
            Matcher property = NAME_AS_PROPERTY.matcher(address);
            return join(servers.group(1), property.find() ? property.group(1) : servers.group(2));
        }
        Matcher descriptor = DESCRIPTOR.matcher(address);
        if (descriptor.find()) {
            String port = descriptor.group(2) == null ? "" : ":" + descriptor.group(2);
            return join(descriptor.group(1) + port, descriptor.group(3));
        }
        Matcher plain = PLAIN.matcher(address);
        return !url.contains("//") && plain.lookingAt() ? plain.group(1) : driver.group(1);
    }

    /** The URL from its server on. */
    private static String address(String url, String driver) {
        String rest = url.substring("jdbc:".length());
        if (driver.equalsIgnoreCase("oracle")) {
            // Its login comes before the slashes, and may be quoted.
            rest = rest.replaceAll("\"[^\"]*+\"", "");
            rest = rest.contains("@") ? rest.substring(rest.indexOf('@') + 1) : driver;
        }
        String afterSlashes = rest.replaceFirst("^[\\w:.-]*+//", "");
        Matcher property = PROPERTY.matcher(afterSlashes);
        int endOfLogin = afterSlashes.lastIndexOf('@', property.find() ? property.start() : afterSlashes.length());
        return afterSlashes.substring(endOfLogin + 1);
    }

    private static String join(String servers, @Nullable String name) {
        return servers.toLowerCase(Locale.ROOT) + (name == null ? "" : "/" + name);
    }
}
