package dev.retrofuse.benchmarks.outages;

import static java.util.Comparator.comparingDouble;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Draws each set-up's mean loss as a bar. */
final class Chart {
    private static final int WIDTH = 640;
    private static final int LABELS = 160;
    private static final int LONGEST_BAR = 420;
    private static final int ROW = 28;

    private Chart() {}

    static String of(Results results) {
        List<SetUp> setUps = Stream.of(SetUp.values())
                .sorted(comparingDouble(setUp -> results.meanInTrouble(setUp, Score::lost)))
                .toList();
        double most = results.meanInTrouble(setUps.get(setUps.size() - 1), Score::lost);
        StringBuilder svg = new StringBuilder(
                String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="14">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="12" y="24" font-weight="bold">Requests lost, the mean of %d shapes of trouble</text>
                """, WIDTH, ROW * (setUps.size() + 2), Trouble.values().length));
        int top = ROW * 3 / 2;
        for (SetUp setUp : setUps) {
            double lost = results.meanInTrouble(setUp, Score::lost);
            svg.append(bar(setUp, lost, LONGEST_BAR * lost / most, top));
            top += ROW;
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(SetUp setUp, double lost, double length, int top) {
        boolean isAuto = setUp == SetUp.AUTO || setUp == SetUp.AUTO_BLIND;
        return String.format(
                Locale.ROOT, """
                <g transform="translate(%d %d)"><text x="-8" y="15" text-anchor="end">%s</text>\
                <rect width="%.0f" height="20" fill="%s"/><text x="%.0f" y="15">%.1f%%</text></g>
                """, LABELS, top, setUp.title, length, isAuto ? "#0969da" : "#8c959f", length + 6, lost);
    }
}
