package dev.retrofuse.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the secrets that travel in URLs out of names, logs and metrics. */
public final class Credentials {
    private static final Pattern USER_INFO = Pattern.compile("://[^/\\s]*@");

    /** What follows these is an address in a form of its own, such as {@code thin:scott/tiger@db}. */
    private static final Pattern BEFORE_ADDRESS = Pattern.compile("(?i)for URL: ?|jdbc:[\\w-]{1,40}+:");

    /** No part reads past a slash, and each URL has its own, so the search takes linear time. */
    private static final Pattern AUTHORITY =
            Pattern.compile("://(?:[^/?#]*@)?((?:\\[[\\w:.%]*+]|[\\p{L}\\w.-]*+)(?::\\d++)?)");

    private static final Pattern END_OF_WORD = Pattern.compile("[\"')\\]>,:]{0,3}+(?:\\s|$)");

    /** As in Spring's {@code I/O error on GET request for "URL": Connection refused}. */
    private static final String END_OF_QUOTE = "\": ";

    private Credentials() {}

    /**
     * Cuts each URL down to its scheme, host and port. A path or a query may hold spaces, so the rest of the message goes
     * with it, unless a quote shows where it ends. This would merge distinct keys, so it is for messages only.
     */
    public static String hideInMessage(String message) {
        Matcher address = BEFORE_ADDRESS.matcher(message);
        String text = address.find() ? message.substring(0, address.end()) + "..." : message;
        StringBuilder safe = new StringBuilder();
        Matcher url = AUTHORITY.matcher(text);
        Matcher endOfWord = END_OF_WORD.matcher(text);
        int next = 0;
        while (url.find(next)) {
            safe.append(text, next, url.start()).append("://").append(url.group(1));
            next = url.end();
            if (!endOfWord.region(next, text.length()).lookingAt()) {
                next = isQuoted(text, url.start()) ? text.indexOf(END_OF_QUOTE, next) : -1;
                if (next < 0) {
                    return safe.toString();
                }
            }
        }
        return safe.append(text, next, text.length()).toString();
    }

    /** Drops the {@code user:password@} of each URL. */
    public static String hide(String text) {
        return text.indexOf('@') < 0 ? text : USER_INFO.matcher(text).replaceAll("://");
    }

    private static boolean isQuoted(String text, int endOfScheme) {
        int before = endOfScheme - 1;
        while (before >= 0 && Character.isLetter(text.charAt(before))) {
            before--;
        }
        return before >= 0 && text.charAt(before) == '"';
    }
}
