package dev.retrofuse.internal;

/** Leave to run one call. Its holder ends it with exactly one of these methods. */
public interface Permit {
    void succeeded();

    void failed(Failure failure);

    void ignored();

    /** Gives the permit back uncounted, because the call that it was for did not happen. */
    void release();
}
