package virtual;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;

/** Parks virtual threads in and around protected methods. A thread that is pinned then makes the JVM print its stack. */
public class Main {
    static final int THREADS = 8;
    static final CyclicBarrier ALL = new CyclicBarrier(THREADS);

    static String plain() throws Exception { return meet(); }
    static String timed(int key) throws Exception { return meet(); }
    static String abandoned() throws Exception { return nap(); }
    static String limited() throws Exception { return nap(); }
    static String once() throws Exception { return nap(); }
    static String failing() throws Exception { throw new IllegalStateException(meet()); }

    static class Spare {
        Spare() throws Exception { nap(); }
        String fetch() throws Exception { return "spare " + meet(); }
    }

    /** With one carrier, this returns only if every thread lets go of it. */
    static String meet() throws Exception {
        ALL.await(2, TimeUnit.MINUTES);
        return "met";
    }

    static String nap() throws Exception {
        Thread.sleep(5);
        return "woke";
    }

    public static void main(String[] arguments) throws Exception {
        ExecutorService threads = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        List<Callable<String>> calls = new ArrayList<>();
        calls.add(Main::plain);
        calls.add(() -> timed(1));
        calls.add(Main::abandoned);
        calls.add(Main::limited);
        calls.add(Main::once);
        for (Callable<String> call : calls) {
            System.out.println(everywhere(threads, call));
        }
        System.err.println("seen " + everywhere(threads, Main::failing));
    }

    private static ConcurrentSkipListSet<String> everywhere(ExecutorService threads, Callable<String> call) throws Exception {
        ConcurrentSkipListSet<String> answers = new ConcurrentSkipListSet<>();
        for (Future<String> answer : threads.invokeAll(java.util.Collections.nCopies(THREADS, call))) {
            try {
                answers.add(answer.get());
            } catch (ExecutionException e) {
                answers.add("failed");
            }
        }
        return answers;
    }
}
