package com.acme;

import java.io.IOException;

/** Answers with the status that it is sent. */
public class Ledger {
    public enum Status {
        OK,
        BUSY,
        DOWN
    }

    public static class Reply {
        Status status;
    }

    public interface Listener {
        void onReply(Reply reply);

        void onError(Exception error);
    }

    private final String region = "eu";

    public Reply send(String command) throws IOException {
        return replyTo(command);
    }

    public void sendLater(String command, Listener listener) {
        new Thread(() -> listener.onReply(replyTo(command))).start();
    }

    private static Reply replyTo(String command) {
        Reply reply = new Reply();
        reply.status = Status.valueOf(command.replace("watch ", ""));
        return reply;
    }
}
