package dev.retrofuse.outages;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.retrofuse.outages.Shop.Answer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;

/** Requests for one page at a steady rate. Like real users, they keep coming whether or not earlier ones are answered. */
final class Traffic implements AutoCloseable {
    private final String page;
    private final int perSecond;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final List<CompletableFuture<Answer>> requests = new CopyOnWriteArrayList<>();

    Traffic(Shop shop, String page, int perSecond) {
        this.page = page;
        this.perSecond = perSecond;
        var unused =
                timer.scheduleAtFixedRate(() -> requests.add(shop.get(page)), 0, 1_000_000 / perSecond, MICROSECONDS);
    }

    int sent() {
        return requests.size();
    }

    int unanswered() {
        return (int) requests.stream().filter(request -> !request.isDone()).count();
    }

    /** Those that have come, in the order of their requests. */
    List<Answer> answers() {
        return requests.stream()
                .filter(CompletableFuture::isDone)
                .map(CompletableFuture::join)
                .toList();
    }

    /**
     * A condition: a second's worth of requests in a row, all sent from now on, have had good answers within the limit.
     * An unanswered one breaks the row, so a page that hangs now and then does not pass.
     */
    Callable<Boolean> goesWell(Duration limit) {
        int first = sent();
        return () -> {
            int row = 0;
            for (CompletableFuture<Answer> request :
                    requests.stream().skip(first).toList()) {
                row = request.isDone() && request.join().isGoodWithin(limit) ? row + 1 : 0;
                if (row == perSecond) {
                    return true;
                }
            }
            return false;
        };
    }

    /** Sends no more. Answers still come in. */
    void stop() {
        timer.shutdown();
    }

    @Override
    public void close() {
        stop();
    }

    @Override
    public String toString() {
        List<Answer> answers = answers();
        Map<String, Long> outcomes = answers.stream()
                .collect(Collectors.groupingBy(
                        answer -> answer.isGood() ? "good" : answer.body(), Collectors.counting()));
        Duration slowest = answers.stream()
                .map(Answer::took)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        return page + ": " + outcomes + ", " + unanswered() + " unanswered, slowest " + slowest.toMillis() + " ms";
    }
}
