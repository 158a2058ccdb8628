package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.internal.Failure;
import dev.retrofuse.internal.Permit;

/** The permit of a run that no breaker counts. */
final class Uncounted implements Permit {
    static final Permit PERMIT = new Uncounted();

    private Uncounted() {}

    @Override
    public void succeeded() {}

    @Override
    public void failed(Failure failure) {}

    @Override
    public void ignored() {}

    @Override
    public void release() {}
}
