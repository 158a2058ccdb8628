package dev.retrofuse.agent.config.error;

/** Makes the user's own text fit to appear in an error message. */
public final class Messages {
    private static final int MAX_QUOTED = 80;

    private Messages() {}

    /** In quotes, shortened, without any password, and with invisible characters escaped. */
    public static String quote(String written) {
        String text = withoutLogin(written);
        return '"' + visible(text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + '"';
    }

    /** Hides what may be a password: the part before the "@" of a URL, or of a piece of one that a comma split off. */
    private static String withoutLogin(String text) {
        int at = text.lastIndexOf('@');
        if (at >= 0 && text.contains("://")) {
            return text.substring(0, text.indexOf("://") + 3) + text.substring(at + 1);
        }
        // In a method pattern, an annotation comes first or follows a space or a "#".
        return at > 0 && " #".indexOf(text.charAt(at - 1)) < 0 ? "***" + text.substring(at) : text;
    }

    public static String visible(String text) {
        StringBuilder shown = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean invisible = Character.isISOControl(c)
                    || (c != ' ' && Character.isSpaceChar(c))
                    || Character.getType(c) == Character.FORMAT;
            shown.append(invisible ? String.format("\\u%04X", (int) c) : String.valueOf(c));
        }
        return shown.toString();
    }
}
