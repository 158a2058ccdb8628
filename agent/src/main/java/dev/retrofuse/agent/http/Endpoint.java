package dev.retrofuse.agent.http;

import com.sun.net.httpserver.HttpServer;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A server that is listening. */
final class Endpoint {
    private static final Pattern SERVER_THREAD = Pattern.compile("HTTP-Dispatcher|.*-timeout-task|server-timer1?");

    private final String host;
    private final HttpServer server;
    private final RequestExecutor executor;
    private final int port;
    private final List<Thread> threads;

    Endpoint(String host, int port, AgentRegistry registry) throws IOException {
        InetAddress address = InetAddress.getByName(host);
        // The JDK's server leaks its socket if the port is busy, and every reload tries again.
        new ServerSocket(port, 0, address).close();
        this.host = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
        executor = new RequestExecutor(registry.threads("retrofuse-http"));
        List<Thread> ofOtherServers = serverThreads();
        server = PrivateServer.create(new InetSocketAddress(address, port));
        server.setExecutor(executor);
        server.createContext("/", new Routes(registry, new HostCheck(this.host, address)));
        server.start();
        this.port = server.getAddress().getPort();
        threads = serverThreads();
        threads.removeAll(ofOtherServers);
        threads.forEach(
                thread -> thread.setUncaughtExceptionHandler((dead, fault) -> Log.fault("serving HTTP", fault)));
    }

    int port() {
        return port;
    }

    String url() {
        return "http://" + host + ":" + port + "/";
    }

    /** An {@code OutOfMemoryError} ends the server's dispatcher or its timer, and it does not replace them. */
    boolean hasLostAThread() {
        return !threads.stream().allMatch(Thread::isAlive);
    }

    void stop() {
        server.stop(0);
        PrivateServer.closeSelector(server);
        executor.stop();
    }

    /** The server does not hand out its threads. They are daemons in the group of the thread that made it. */
    private static List<Thread> serverThreads() {
        Thread[] all = new Thread[2 * Thread.activeCount() + 16];
        return Arrays.stream(all, 0, Thread.currentThread().getThreadGroup().enumerate(all, false))
                .filter(thread -> thread.isDaemon()
                        && SERVER_THREAD.matcher(thread.getName()).matches())
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
