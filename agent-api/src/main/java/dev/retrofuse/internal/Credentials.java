package dev.retrofuse.internal;

import java.util.regex.Pattern;

/** Keeps the {@code user:password@} of a URL out of names, logs and metrics. */
public final class Credentials {
    private static final Pattern USER_INFO = Pattern.compile("://[^/\\s]*@");

    private static final Pattern QUERY = Pattern.compile("(://[^\\s?]{0,2000}+)\\?\\S++");

    private Credentials() {}

    /** Also drops each URL's query, where API keys travel. That would merge distinct keys, so it is for messages only. */
    public static String hideInMessage(String text) {
        return text.indexOf('?') < 0 ? hide(text) : QUERY.matcher(hide(text)).replaceAll("$1");
    }

    public static String hide(String text) {
        return text.indexOf('@') < 0 ? text : USER_INFO.matcher(text).replaceAll("://");
    }
}
