package dev.retrofuse.agent.guard;

import static dev.retrofuse.agent.bridge.SocketOperation.CONNECT;
import static dev.retrofuse.agent.bridge.SocketOperation.TRANSFER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CallTimeoutException;
import dev.retrofuse.agent.bridge.SocketOperation;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.guard.timeout.SocketWatch;
import dev.retrofuse.agent.guard.timeout.Timeout;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which socket a deadline closes, and when. The channels are never connected: the tests say when one is in use. */
class AbortTest extends GuardFixture {
    private static final Duration CHECK = Duration.ofMillis(50);

    private final SocketChannel socket = SocketChannel.open();
    private final SocketChannel other = SocketChannel.open();
    private final Woven method = aborting(rig.scheduler);

    AbortTest() throws IOException {}

    @AfterEach
    void closeTheSockets() throws IOException {
        socket.close();
        other.close();
    }

    @Test
    void anOperationThatTheDeadlineOvertakesFailsEvenIfItsDataCame() {
        Object answer = method.call(() -> {
            use(other, TRANSFER, NANO);
            return use(socket, TRANSFER, SECOND);
        });

        assertThat((Throwable) answer)
                .isInstanceOf(CallTimeoutException.class)
                .hasCauseInstanceOf(SocketException.class);
        assertThat(socket.isOpen()).isFalse();
        assertThat(other.isOpen()).isTrue();
        assertBreaker("CLOSED 1 failed");
    }

    @Test
    void theTimerLeavesTheCloseAndTheInterruptToAWorker() {
        Queue<Runnable> workers = new ArrayDeque<>();

        Object seen = aborting(new Scheduler(rig, workers::add, Runnable::run)).call(() -> {
            SocketWatch.begin(socket, TRANSFER);
            rig.advance(SECOND.multipliedBy(2));
            String before = socket.isOpen() + " " + Thread.currentThread().isInterrupted() + " " + workers.size();
            workers.remove().run();
            return before + ", then " + socket.isOpen() + " " + Thread.interrupted();
        });

        assertThat(seen).isEqualTo("true false 1, then false true");
    }

    @Test
    void afterTheDeadlineASocketIsClosedOnlyIfTwoChecksInARowFindTheThreadOnIt() {
        Object answer = method.call(() -> {
            rig.advance(SECOND);
            use(other, TRANSFER, CHECK);
            rig.advance(CHECK);
            use(other, TRANSFER, CHECK);
            use(socket, TRANSFER, CHECK);
            return use(socket, TRANSFER, CHECK);
        });

        assertThat(answer).isInstanceOf(CallTimeoutException.class);
        assertThat(socket.isOpen()).isFalse();
        assertThat(other.isOpen()).isTrue();
    }

    @Test
    void aConnectAfterTheDeadlineFailsAtOnce() {
        Object answer = method.call(() -> {
            rig.advance(SECOND);
            return use(socket, CONNECT, Duration.ZERO);
        });

        assertThat(answer).isInstanceOf(CallTimeoutException.class);
        assertThat(socket.isOpen()).isFalse();
    }

    @Test
    void nothingOutlastsTheAttempt() {
        method.call(() -> use(socket, TRANSFER, SECOND));
        assertThat(SocketWatch.begin(other, TRANSFER)).isNull();

        assertThat(method.call(() -> use(other, CONNECT, CHECK.multipliedBy(5))))
                .isEqualTo("done");
        rig.advance(SECOND);
        assertThat(rig.pendingAlarms()).isZero();
    }

    @Test
    void theAgentsOwnSocketsAndChannelsThatDoNotBlockAreNotWatched() throws IOException {
        other.configureBlocking(false);

        Object watched = method.call(() -> Exemption.asAgent(() -> SocketWatch.begin(socket, TRANSFER)) != null
                || SocketWatch.begin(other, TRANSFER) != null);

        assertThat(watched).isEqualTo(false);
    }

    private Woven aborting(Scheduler scheduler) {
        return blocking(plan -> plan.add(new Timeout(SECOND, scheduler).aborting()));
    }

    /** Stands for a woven socket method that would succeed after this time. */
    private String use(SocketChannel channel, int kind, Duration time) throws IOException {
        SocketOperation operation = SocketWatch.begin(channel, kind);
        rig.advance(time);
        operation.ended = true;
        if (operation.aborted) {
            throw (IOException) operation.failure(null);
        }
        return "done";
    }
}
