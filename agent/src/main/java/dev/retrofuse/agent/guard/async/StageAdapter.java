package dev.retrofuse.agent.guard.async;

import java.util.concurrent.CompletionStage;

/** The adapter for a method that declares a {@code CompletionStage} or a {@code CompletableFuture}. */
public final class StageAdapter extends FutureAdapter {
    public StageAdapter() {
        super(CompletionStage.class, true, unfollowed -> {});
    }
}
