package dev.retrofuse.internal;

/** Permission to run one call. Its holder ends it with one of these methods. */
public interface Permit {
    void succeeded();

    void failed(Failure failure);

    void ignored();

    /** Gives the permit back uncounted, because the call that it was for did not happen. Harmless after any ending. */
    void release();
}
