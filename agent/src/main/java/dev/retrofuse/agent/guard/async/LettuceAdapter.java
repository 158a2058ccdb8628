package dev.retrofuse.agent.guard.async;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.guard.call.AsyncSource;
import dev.retrofuse.agent.guard.call.Attempt;
import dev.retrofuse.agent.guard.call.Attribute;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Outcome;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.concurrent.Pending;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A method that takes a Lettuce command, sends it and returns it. The sync, async and reactive APIs all wait on that
 * command, so a rejection fails it, as Lettuce itself does with a command that it will not send.
 */
public final class LettuceAdapter implements AsyncAdapter {
    private static final Attribute<CompletableFuture<@Nullable Object>> END = new Attribute<>();
    private static final long LOOK_AGAIN_NANOS = MILLISECONDS.toNanos(200);

    private final LettuceCommands commands;

    public LettuceAdapter(Class<?> commandType) throws ReflectiveOperationException {
        commands = new LettuceCommands(commandType);
    }

    @Override
    public Outcome present(Call call, Pipeline pipeline) {
        Object command = call.arguments[0];
        LettuceCommands.Watch watch = commands.watch(command);
        if (command == null || watch == null) {
            return AsyncAdapter.unguarded(call);
        }
        END.set(call, watch.end);
        Pending<Outcome> running = call.run(pipeline);
        Outcome atOnce = running.now();
        if (atOnce != null && atOnce.isSynchronous()) {
            return atOnce;
        }
        call.whenEnded(running, outcome -> {
            if (!outcome.isValue() && !watch.end.isDone()) {
                Throwable error = call.exceptionOf(outcome);
                Exemption.asApp(() -> commands.fail(command, error));
            }
        });
        keepLooking(call, watch);
        return Outcome.of(Outcome.Kind.SUCCESS, command);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The listener's own stage has nothing to tell.
    public boolean follow(Object returned, Attempt attempt) {
        AsyncSource source = attempt.source();
        source.handedOver();
        END.require(attempt.call).handle((value, error) -> {
            if (error == null) {
                source.gave(value, null);
            } else {
                source.failed(error);
            }
            return null;
        });
        attempt.cancellation().onCancel(source::cancelled);
        return true;
    }

    private static void keepLooking(Call call, LettuceCommands.Watch watch) {
        if (watch.mayEndUnheard()) {
            call.method.scheduler.schedule(LOOK_AGAIN_NANOS, () -> {
                watch.look();
                keepLooking(call, watch);
            });
        }
    }
}
