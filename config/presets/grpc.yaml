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
reject-with: io.grpc.StatusRuntimeException
requires:
  library: io.grpc.stub.ClientCalls
  versions: gRPC 1.21 or later
  needs:
    key: io.grpc.MethodDescriptor#getServiceName()
