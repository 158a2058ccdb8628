package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.Rig;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchedulerTest {
    @Test
    void aWorkerBorrowsTheCallersContextLoaderAndKeepsNone() {
        List<Runnable> handedOver = new ArrayList<>();
        List<ClassLoader> seen = new ArrayList<>();
        Thread thread = Thread.currentThread();
        ClassLoader workers = thread.getContextClassLoader();
        ClassLoader callers = new ClassLoader() {};

        thread.setContextClassLoader(callers);
        new Rig(handedOver::add).scheduler.bodies().execute(() -> seen.add(thread.getContextClassLoader()));
        thread.setContextClassLoader(workers);
        handedOver.forEach(Runnable::run);

        assertThat(seen).containsExactly(callers);
        assertThat(thread.getContextClassLoader()).isSameAs(workers);
    }
}
