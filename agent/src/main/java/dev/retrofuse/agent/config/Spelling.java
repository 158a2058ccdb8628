package dev.retrofuse.agent.config;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Forgives the style of a word, and finds what a misspelt one was meant to be. */
public final class Spelling {
    private static final int MAX_COMPARED = 200;

    private Spelling() {}

    /** The same for {@code reset-timeout}, {@code resetTimeout} and {@code reset_timeout}. */
    static String fold(String word) {
        StringBuilder folded = new StringBuilder(word.length());
        for (int i = 0; i < word.length(); i++) {
            if (word.charAt(i) != '-' && word.charAt(i) != '_') {
                folded.append(Character.toLowerCase(word.charAt(i)));
            }
        }
        return folded.toString();
    }

    /** Either {@code ; did you mean "x"?} or nothing, to end a message with. */
    public static String suggestion(String word, Collection<String> known) {
        String nearest = nearest(word, known);
        return nearest == null ? "" : "; did you mean \"" + nearest + "\"?";
    }

    public static @Nullable String nearest(String word, Collection<String> known) {
        if (word.length() > MAX_COMPARED) {
            return null;
        }
        String folded = fold(word);
        String nearest = null;
        int least = Math.min(3, Math.max(1, folded.length() / 3)) + 1;
        for (String candidate : known) {
            String other = fold(candidate);
            int distance = Math.abs(other.length() - folded.length()) < least ? distance(folded, other) : least;
            if (distance < least) {
                least = distance;
                nearest = candidate;
            }
        }
        return nearest;
    }

    /** Edits between two words, where swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
