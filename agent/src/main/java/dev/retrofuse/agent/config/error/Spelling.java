package dev.retrofuse.agent.config.error;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Compares words whatever their case and separators, and suggests the word that a misspelt one was meant to be. */
public final class Spelling {
    private static final int MAX_COMPARED = 200;

    private Spelling() {}

    /** A spelling that is the same for {@code reset-timeout}, {@code resetTimeout} and {@code reset_timeout}. */
    public static String fold(String word) {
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
            int distance = distance(folded, 0, fold(candidate), 0, least);
            if (distance < least) {
                least = distance;
                nearest = candidate;
            }
        }
        return nearest;
    }

    /**
     * Edits between two words from these places on, where swapping two neighbours is one edit. Counting stops at
     * {@code enough}, which keeps the cost linear in their length.
     */
    private static int distance(String a, int inA, String b, int inB, int enough) {
        int lengthGap = Math.abs((a.length() - inA) - (b.length() - inB));
        if (lengthGap >= enough) {
            return enough;
        }
        int i = inA;
        int j = inB;
        while (i < a.length() && j < b.length() && a.charAt(i) == b.charAt(j)) {
            i++;
            j++;
        }
        if (i == a.length() || j == b.length()) {
            return lengthGap;
        }
        int rest = distance(a, i + 1, b, j + 1, enough - 1);
        rest = distance(a, i + 1, b, j, rest);
        rest = distance(a, i, b, j + 1, rest);
        boolean swapped = a.regionMatches(i, b, j + 1, 1) && a.regionMatches(i + 1, b, j, 1);
        return 1 + (swapped ? distance(a, i + 2, b, j + 2, rest) : rest);
    }
}
