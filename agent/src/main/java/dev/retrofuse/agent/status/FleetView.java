package dev.retrofuse.agent.status;

/** This JVM's membership of a fleet. */
public interface FleetView {
    String group();

    int quorum();

    boolean isConnected();

    /** Opens a breaker that has only just appeared, if the fleet has already voted for that. It never blocks. */
    void openIfQuorum(BreakerView breaker);
}
