package dev.retrofuse.agent.cli;

/** Ends a command with a reason for the operator, and no stack trace. */
final class CommandFailure extends Exception {
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;

    private static final long serialVersionUID = 1L;

    final int exitStatus;

    CommandFailure(int exitStatus, String reason) {
        super(reason, null, false, false);
        this.exitStatus = exitStatus;
    }
}
