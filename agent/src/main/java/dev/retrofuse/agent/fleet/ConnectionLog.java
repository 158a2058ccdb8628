package dev.retrofuse.agent.fleet;

import dev.retrofuse.agent.jvm.Log;

/** Logs once that Redis has gone and once that it is back, however often it fails or flaps in between. */
final class ConnectionLog {
    private final RedisAddress address;
    private boolean warned;
    private boolean announced;

    ConnectionLog(RedisAddress address) {
        this.address = address;
    }

    void connected(String group) {
        if (!announced) {
            announced = true;
            Log.info("fleet: connected to " + address + " in group " + group);
        }
    }

    /** The connection has stayed up for a while, so the next failure is logged again. */
    void stable() {
        warned = false;
    }

    /** Returns true for the first failure of an outage, which is the only one that is logged. */
    boolean failed(Throwable failure) {
        if (warned) {
            return false;
        }
        warned = true;
        announced = false;
        Log.warn("fleet: no connection to " + address + ", so this JVM carries on alone until there is one: "
                + address.describe(failure));
        return true;
    }
}
