package dev.retrofuse.agent.config;

/** One thing wrong in a config. Whoever catches it knows the key, and the line if this does not. */
final class Mistake extends RuntimeException {
    static final int NO_LINE = 0;
    private static final long serialVersionUID = 1L;
    private static final int MAX_QUOTED = 80;

    final int line;

    Mistake(String message) {
        this(NO_LINE, message);
    }

    Mistake(int line, String message) {
        super(message, null, false, false);
        this.line = line;
    }

    /** The user's text, short and on one line, with what would not show spelled out. */
    static String quote(String written) {
        // A misplaced URL may hold a password.
        String text = written.contains("://") && written.contains("@")
                ? written.substring(0, written.indexOf("://") + 3) + written.substring(written.lastIndexOf('@') + 1)
                : written;
        return '"' + visible(text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + '"';
    }

    static String visible(String text) {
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
