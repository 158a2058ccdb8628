package dev.retrofuse.agent.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A private file through which the command line and the agent talk, since the attach API carries no answer.
 *
 * <p>The two ends take turns. The file holds one message, marked with its sender and its length, and each end overwrites
 * the other's. Both keep the file open, so neither can be led elsewhere by what happens to its name afterwards.
 */
public final class Mailbox implements Closeable {
    /** Starts the agent's argument when that is a mailbox, and not a config file. */
    public static final String PREFIX = "mailbox:";

    private static final int HEADER_BYTES = 5;
    private static final int MAX_BYTES = 256 << 20;
    private static final long POLL_MILLIS = 50;

    private final Path path;
    private final FileChannel file;
    private final byte end;

    private Mailbox(Path path, char end) throws IOException {
        this.path = path;
        this.file = FileChannel.open(path, READ, WRITE, NOFOLLOW_LINKS);
        this.end = (byte) end;
    }

    public static Mailbox ofCommandLine(Path path) throws IOException {
        return new Mailbox(path, '?');
    }

    public static Mailbox ofAgent(Path path) throws IOException {
        return new Mailbox(path, '!');
    }

    public void send(Message message) throws IOException {
        byte[] body = (message.kind + " " + message.text).getBytes(UTF_8);
        ByteBuffer bytes = ByteBuffer.wrap(ByteBuffer.allocate(HEADER_BYTES + body.length)
                .put(end)
                .putInt(body.length)
                .put(body)
                .array());
        file.truncate(0);
        while (bytes.hasRemaining()) {
            file.write(bytes, bytes.position());
        }
    }

    /** Null if the other end has written nothing in time, or the file has been deleted. */
    public @Nullable Message receive(Duration patience) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Message message = read();
        while (message == null && System.nanoTime() - start < patience.toNanos() && Files.exists(path)) {
            Thread.sleep(POLL_MILLIS);
            message = read();
        }
        return message;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private @Nullable Message read() throws IOException {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        if (!fill(header, 0) || header.get(0) == end) {
            return null;
        }
        int length = header.getInt(1);
        if (length < 0 || length > MAX_BYTES) {
            throw new IOException(path + " holds no message");
        }
        ByteBuffer body = ByteBuffer.allocate(length);
        if (!fill(body, HEADER_BYTES)) {
            return null;
        }
        String[] parts = new String(body.array(), UTF_8).split(" ", 2);
        return new Message(Kind.valueOf(parts[0]), parts[1]);
    }

    private boolean fill(ByteBuffer bytes, int offset) throws IOException {
        while (bytes.hasRemaining()) {
            if (file.read(bytes, (long) offset + bytes.position()) < 0) {
                return false;
            }
        }
        return true;
    }

    /** The requests, and then the replies. */
    public enum Kind {
        ATTACH,
        DETACH,
        STATUS,
        /** Like {@code STATUS}, but the agent then waits for more requests in the same mailbox. */
        WATCH,
        OPEN,
        CLOSE,
        RESET,
        DONE,
        FAILED,
        BAD_CONFIG
    }

    /** A request with its argument, or a reply with its result or reason. */
    public static final class Message {
        public final Kind kind;
        public final String text;

        public Message(Kind kind, String text) {
            this.kind = kind;
            this.text = text;
        }
    }
}
