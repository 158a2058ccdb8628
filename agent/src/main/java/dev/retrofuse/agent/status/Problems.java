package dev.retrofuse.agent.status;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bounded list of problems, in which many of one kind leave room for the other kinds. */
final class Problems {
    private static final int MAX_PER_KIND = 100;
    private static final int MAX_KINDS = 50;
    private static final int WORDS_IN_KIND = 8;

    /** A config key or a plain word, and so not the name of a class or method. */
    private static final Pattern WORD = Pattern.compile("[a-z-]+(\\[\\d+][a-z.-]*)?[:,;]?");

    private final Set<String> listed = new CopyOnWriteArraySet<>();
    private final Map<String, Integer> counts = new HashMap<>();

    /** Gives the line that this adds to the list, or null if it adds none. */
    @Nullable
    String add(String problem) {
        return listed.contains(problem) ? null : add(problem, kindOf(problem));
    }

    private synchronized @Nullable String add(String problem, String kind) {
        int count = counts.getOrDefault(kind, 0);
        String line;
        if (count == 0 && counts.size() == MAX_KINDS) {
            line = "there are more kinds of problem, which are not listed";
        } else if (count > MAX_PER_KIND || listed.contains(problem)) {
            return null;
        } else {
            counts.put(kind, count + 1);
            line = count < MAX_PER_KIND ? problem : problem + " (there may be more like this, which are not listed)";
        }
        return listed.add(line) ? line : null;
    }

    boolean contains(String problem) {
        return listed.contains(problem);
    }

    Stream<String> stream() {
        return listed.stream();
    }

    synchronized void clear() {
        listed.clear();
        counts.clear();
    }

    /** Only its first words, since it may end with an exception's message, which differs each time. */
    private static String kindOf(String problem) {
        return Arrays.stream(problem.split(" "))
                .filter(word -> WORD.matcher(word).matches())
                .limit(WORDS_IN_KIND)
                .collect(Collectors.joining(" "));
    }
}
