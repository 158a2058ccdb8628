package dev.retrofuse.benchmarks.outages;

/**
 * One request to the app. Its luck is drawn beforehand, so that every set-up meets the very same traffic.
 *
 * @param work how long a healthy dependency takes over it or, for a bystander, how long the app does
 * @param luck from 0 to 1, for the shapes in which only some calls suffer
 */
record Request(double arrival, int client, boolean bystander, double work, double luck) {}
