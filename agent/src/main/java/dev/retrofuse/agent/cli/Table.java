package dev.retrofuse.agent.cli;

import dev.retrofuse.agent.jvm.Log;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Columns of text, each as wide as its widest cell. */
final class Table {
    /** A wider cell moves the rest of its own row, so that one very long key does not pad every other. */
    private static final int WIDEST_COLUMN = 60;

    private final List<String[]> rows = new ArrayList<>();

    Table(String... headings) {
        add(headings);
    }

    void add(String... cells) {
        rows.add(Stream.of(cells).map(Log::oneLine).toArray(String[]::new));
    }

    /** Prints nothing if it has only headings. */
    void print(PrintWriter out) {
        if (rows.size() == 1) {
            return;
        }
        int[] widths = new int[rows.get(0).length];
        for (String[] row : rows) {
            Arrays.setAll(
                    widths,
                    column -> row[column].length() > WIDEST_COLUMN
                            ? widths[column]
                            : Math.max(widths[column], row[column].length()));
        }
        out.println();
        for (String[] row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                line.append(String.format("%-" + widths[column] + "s  ", row[column]));
            }
            out.println(line.toString().trim());
        }
    }
}
