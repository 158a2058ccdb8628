package dev.retrofuse.agent.guard;

import java.util.concurrent.Callable;

/** The method that the kernel's tests protect. Each call brings its key and its body as its arguments. */
public final class Prices implements Woven.Method {
    private final Runnable countRun;

    public Prices(Runnable countRun) {
        this.countRun = countRun;
    }

    @Override
    public Object fetch(Object key, Callable<?> body) throws Exception {
        countRun.run();
        return body.call();
    }
}
