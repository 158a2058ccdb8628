import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** Beside each socket that is closed, or in its place, there is one that must go on working. */
class Bystanders {
    private final Peer peer = new Peer();
    private final Socket socket = peer.socket();
    private final Socket hung = new Peer().socket();

    Bystanders() throws Exception {}

    void usedEarlier() throws Exception {
        peer.send(1);
        Calls.timesOut(() -> socket.getInputStream().read() + hung.getInputStream().read());
        stillWorks();
    }

    void usedLastBeforeASleep() throws Exception {
        peer.send(1);
        Calls.timesOut(() -> {
            socket.getInputStream().read();
            Thread.sleep(Long.MAX_VALUE);
            return null;
        });
        stillWorks();
    }

    void usedByOtherThreads() throws Exception {
        Peer second = new Peer();
        Socket inAnotherCall = second.socket();
        List<Future<?>> reads = new ArrayList<>();
        Calls.timesOut(() -> {
            reads.add(Main.inBackground(() -> socket.getInputStream().read()));
            reads.add(Main.inBackground(() -> Calls.patient(() -> inAnotherCall.getInputStream().read())));
            return hung.getInputStream().read();
        });
        Calls.expect(peer.send(2), reads.get(0).get());
        Calls.expect(second.send(3), reads.get(1).get());
    }

    void writtenToAfterTheDeadline() throws Exception {
        Calls.timesOut(() -> {
            try {
                return hung.getInputStream().read();
            } finally {
                socket.getOutputStream().write(4);
            }
        });
        Calls.expect(4, peer.receive());
        stillWorks();
    }

    void notBlocking() throws Exception {
        SocketChannel channel = new Peer().channel();
        channel.configureBlocking(false);
        Calls.timesOut(() -> {
            Calls.outliveTheDeadline();
            for (long start = System.nanoTime(); System.nanoTime() - start < 300_000_000; ) {
                channel.read(ByteBuffer.allocate(1));
            }
            return hung.getInputStream().read();
        });
        Calls.expect(true, channel.isOpen());
    }

    void usedByAFallbackAfterARetry() throws Exception {
        List<Socket> attempts = new ArrayList<>();
        Socket[] ready = {hung, new Peer().socket()};
        Object answer = Calls.retried(
                () -> {
                    attempts.add(ready[attempts.size()]);
                    return ready[attempts.size() - 1].getInputStream().read();
                },
                () -> peer.answerSlowly(socket));
        Calls.expect(7, answer);
        Calls.expect(2L, attempts.stream().filter(Socket::isClosed).count());
    }

    void observed() throws Exception {
        Calls.expect(7, Calls.observed(() -> peer.answerSlowly(socket)));
    }

    void inInterruptMode() throws Exception {
        Calls.expect(7, Calls.patient(() -> Calls.interrupted(() -> peer.answerSlowly(socket))));
    }

    void usedByTheOuterCallAfterAnInnerTimeout() throws Exception {
        Object answer = Calls.patient(() -> {
            Calls.timesOut(() -> hung.getInputStream().read());
            return peer.answerSlowly(socket);
        });
        Calls.expect(7, answer);
    }

    void usedAfterAnOuterTimeout() throws Exception {
        Calls.timesOut(() -> Calls.patient(() -> hung.getInputStream().read()));
        stillWorks();
    }

    private void stillWorks() throws Exception {
        Calls.expect(7, peer.answerSlowly(socket));
    }
}
