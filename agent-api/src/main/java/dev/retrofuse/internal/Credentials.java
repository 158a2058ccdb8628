package dev.retrofuse.internal;

import java.util.regex.Pattern;

/** Keeps the {@code user:password@} of a URL out of names, logs and metrics. */
public final class Credentials {
    private static final Pattern USER_INFO = Pattern.compile("://[^/\\s]*@");

    private Credentials() {}

    public static String hide(String text) {
        return text.indexOf('@') < 0 ? text : USER_INFO.matcher(text).replaceAll("://");
    }
}
