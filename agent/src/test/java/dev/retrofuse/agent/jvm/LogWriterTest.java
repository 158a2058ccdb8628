package dev.retrofuse.agent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Threads;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Until a test starts the writer, nothing leaves the queue, just as when the output is blocked. */
class LogWriterTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String DROPPED = "WARN the log was blocked or too slow; lines dropped: ";

    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final Queue<Throwable> writeFailures = new ConcurrentLinkedQueue<>();
    private Thread thread;
    private final OutputStream out = new FilterOutputStream(written) {
        @Override
        public void write(byte[] bytes) throws IOException {
            Throwable failure = writeFailures.poll();
            if (failure instanceof IOException checked) {
                throw checked;
            } else if (failure instanceof Error error) {
                throw error;
            }
            written.write(bytes);
        }
    };
    private final LogWriter writer =
            new LogWriter(entry -> entry.writeTo(out, Log.Format.TEXT), task -> thread = new Thread(task));

    @AfterEach
    void stoppingEndsTheThread() throws InterruptedException {
        writer.stop();
        thread.join(PATIENCE.toMillis());
        assertThat(thread.isAlive()).isFalse();
    }

    @Test
    void linesBeyondTheLimitAreCountedAndReportedOnce() {
        for (int i = 0; i < LogWriter.MAX_LINES; i++) {
            assertThat(offer("line " + i)).isTrue();
        }
        assertThat(offer("one", "two", "three")).isFalse();

        writer.start();
        assertThat(lines()).hasSize(LogWriter.MAX_LINES + 1).startsWith("INFO line 0", "INFO line 1");
        offer("later");
        assertThat(lines()).endsWith("INFO line 9999", DROPPED + 3, "INFO later");
    }

    @Test
    void longLinesMeetALimitOfTheirOwn() {
        for (int i = 0; i < 105; i++) {
            offer("x".repeat(LogWriter.MAX_CHARS / 100));
        }

        writer.start();
        assertThat(lines()).hasSize(101).endsWith(DROPPED + 5);
    }

    @Test
    void aHugeLineIsCutAndShowsNoPassword() {
        String padding = "x".repeat(LogEntry.MAX_LINE_CHARS - 20);
        offer(padding + " redis://bob:secret" + "s".repeat(50) + "@host/" + "y".repeat(LogWriter.MAX_CHARS));

        writer.start();
        assertThat(lines()).containsExactly("INFO " + padding + " redis://host/yyyyyy...");
    }

    @Test
    void eachThreadsLinesArriveOnceAndInOrder() {
        AtomicInteger ids = new AtomicInteger();
        writer.start();
        Threads.joinAll(Threads.together(4, () -> {
            int id = ids.getAndIncrement();
            return IntStream.range(0, 2000).allMatch(i -> offer(id + " " + i));
        }));

        List<String> lines = lines();
        for (String prefix : List.of("INFO 0 ", "INFO 1 ", "INFO 2 ", "INFO 3 ")) {
            assertThat(lines.stream().filter(line -> line.startsWith(prefix)).toList())
                    .isEqualTo(
                            IntStream.range(0, 2000).mapToObj(i -> prefix + i).toList());
        }
    }

    @Test
    void aFullHeapDelaysALineAndAFullDiskDropsIt() {
        writeFailures.addAll(List.of(new IOException("No space left on device"), new OutOfMemoryError()));
        offer("lost");
        offer("delayed");

        writer.start();
        assertThat(lines()).containsExactly("INFO delayed", DROPPED + 1);
    }

    @Test
    void aFlushGivesUpAndKeepsTheCallersInterrupt() {
        offer("stuck");
        Thread.currentThread().interrupt();

        assertThat(writer.flush(Duration.ofMillis(1))).isFalse();
        assertThat(Thread.interrupted()).isTrue();
    }

    private boolean offer(String... lines) {
        return writer.offer(new LogEntry(Log.Level.INFO, lines));
    }

    /** Without their timestamps. */
    private List<String> lines() {
        assertThat(writer.flush(PATIENCE)).isTrue();
        return written.toString(UTF_8)
                .lines()
                .map(line -> line.replaceFirst("[-\\d]{10}T[:.\\d]{12}Z retrofuse ", ""))
                .toList();
    }
}
