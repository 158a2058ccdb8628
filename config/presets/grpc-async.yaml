# gRPC: future and async stubs, and the start of a stream on any stub.
name: grpc-async
method: io.grpc.internal.ManagedChannelImpl#newCall
# A unary call on a blocking stub belongs to the grpc preset.
unless:
  args[0].type: UNARY
  args[1].executor.class.name: io.grpc.stub.ClientCalls$ThreadlessExecutor
key: args[0].serviceName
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
        - "deadline exceeded: -*"       # the same in older versions
        - "Channel shutdown*"
        - "Unable to find compressor*"
        - "message too large*"
        - "gRPC message exceeds maximum size*"
        - "Compressed gRPC message exceeds maximum size*"
        - "Decompressed gRPC message exceeds maximum size*"
reject-with: io.grpc.StatusRuntimeException
requires:
  library: io.grpc.internal.ManagedChannelImpl
  versions: gRPC 1.21 or later
  needs:
    key: io.grpc.MethodDescriptor#getServiceName()

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: io.grpc.stub.ClientCalls
  calls: .*Grpc\$\w+(?<!Blocking|BlockingV2)Stub#(?!with|build|get(Channel|CallOptions))\w+
  used-if-present: true
