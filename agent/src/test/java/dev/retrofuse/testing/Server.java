package dev.retrofuse.testing;

import java.io.IOException;

/** A server on loopback. Those that have logins accept this one. */
public interface Server {
    String USER = "shop";
    String PASSWORD = "hunter2";

    int port();

    /** A new way in, with a port of its own, which one test can break while others use the server. */
    default TcpProxy proxy() throws IOException {
        return new TcpProxy(port());
    }
}
