# gRPC: unary calls on a blocking stub.
name: grpc
method: io.grpc.stub.ClientCalls#blockingUnaryCall(Channel, MethodDescriptor, CallOptions, Object)
key: args[1].serviceName
record-exceptions:
  - type: io.grpc.StatusRuntimeException
    when:
      exception.status.code: [UNAVAILABLE, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED, INTERNAL, UNKNOWN, DATA_LOSS]
ignore-exceptions:
  - {type: io.grpc.StatusRuntimeException, when: {exception.status.code: CANCELLED}}
  # The caller's own doing, under a code that would otherwise blame the server.
  - type: io.grpc.StatusRuntimeException
    when:
      exception.status.description:
        - "ClientCall started after*"   # its deadline was spent before it began
        - "deadline exceeded: -*"       # the same, in older versions
        - "Channel shutdown*"
        - "Unable to find compressor*"
        - "message too large*"
        - "gRPC message exceeds maximum size*"
        - "Compressed gRPC message exceeds maximum size*"
        - "Decompressed gRPC message exceeds maximum size*"
reject-with: io.grpc.StatusRuntimeException
requires:
  library: io.grpc.stub.ClientCalls
  versions: gRPC 1.21 or later
  needs:
    key: io.grpc.MethodDescriptor#getServiceName()

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: io.grpc.stub.ClientCalls
  calls: .*Grpc\$\w+BlockingStub#(?!with|build|get(Channel|CallOptions))\w+
  used-if-present: true
exceptions:
  # A call that really fails has trailers, if only empty ones, and handlers read them.
  io.grpc.StatusRuntimeException: &unavailable
    new(io.grpc.Status.UNAVAILABLE.withDescription(message).withCause(cause), io.grpc.Metadata.new())
  io.grpc.StatusException: *unavailable
