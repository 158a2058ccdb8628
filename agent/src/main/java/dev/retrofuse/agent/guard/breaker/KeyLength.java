package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.internal.Credentials;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** Keeps keys short, since each is held for as long as its breaker or cache entry, and may come from a request. */
public final class KeyLength {
    public static final int MAX = 512;

    private static final int KEPT = 200;

    private KeyLength() {}

    /** A longer key becomes its beginning and a digest of the whole, so different keys stay different. */
    public static String limit(String key) {
        if (key.length() <= MAX) {
            return key;
        }
        int end = Character.isLowSurrogate(key.charAt(KEPT)) ? KEPT - 1 : KEPT;
        ByteBuffer chars = ByteBuffer.allocate(key.length() * 2);
        chars.asCharBuffer().put(key);
        return key.substring(0, end) + "..." + digest(chars.array());
    }

    /** As names, logs and events have it. */
    public static String shown(String key) {
        return limit(Credentials.hide(key));
    }

    public static String digest(byte[] content) {
        try {
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
