/** gRPC's {@code ClientCall}, compiled against gRPC and defined against the app's own copy of it. */
@NullMarked
package dev.retrofuse.agent.guard.async.grpc;

import org.jspecify.annotations.NullMarked;
