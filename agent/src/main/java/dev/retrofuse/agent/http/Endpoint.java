package dev.retrofuse.agent.http;

import com.sun.net.httpserver.HttpServer;
import dev.retrofuse.agent.status.Board;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** A server that is listening. */
final class Endpoint {
    private final String host;
    private final HttpServer server;
    private final Workers workers;

    Endpoint(String host, int port, Board board, TransitionCounts transitions) throws IOException {
        InetAddress address = InetAddress.getByName(host);
        // The JDK's server leaks its socket if the port is busy, and every reload tries again.
        new ServerSocket(port, 0, address).close();
        this.host = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
        workers = new Workers(board.threads("retrofuse-http"));
        server = PrivateServer.create(new InetSocketAddress(address, port));
        server.setExecutor(workers);
        server.createContext("/", new Routes(board, transitions, new HostCheck(this.host, address)));
        server.start();
    }

    String url() {
        return "http://" + host + ":" + server.getAddress().getPort() + "/";
    }

    void stop() {
        server.stop(0);
        workers.stop();
    }
}
