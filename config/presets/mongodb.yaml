# MongoDB's sync driver, and the legacy API on top of it. Every operation goes through an executor, a lazy find when
# it is first read. A cursor's later batches do not. They are left alone, since nothing shows which cursors wait by design.
name: mongodb
method:
  - com.mongodb.client.internal.OperationExecutor#execute
  - com.mongodb.operation.OperationExecutor#execute   # before 3.7
set-up: com.mongodb.client.internal.MongoClientDelegate#createClientSession   # older drivers wait for a server here
clean-up:
  - com.mongodb.client.internal.ClientSessionImpl#commitTransaction
  - com.mongodb.client.internal.ClientSessionImpl#abortTransaction
# An executor is an inner class of what holds the cluster.
key: this.this$0.cluster.settings.srvHost
  or this.this$0.cluster.settings.hosts.sortedText
  or this.cluster.settings.srvHost
  or this.cluster.settings.hosts.sortedText
long-poll: {"args[0].class.simpleName": CreateIndexesOperation}
record-exceptions:
  - com.mongodb.MongoSocketException
  - com.mongodb.MongoTimeoutException
  - com.mongodb.MongoExecutionTimeoutException
  - com.mongodb.MongoNotPrimaryException
  - com.mongodb.MongoNodeIsRecoveringException
  # These go by name, since older drivers lack them.
  - type: com.mongodb.MongoException
    when:
      exception.class.simpleName:
        [MongoConnectionPoolClearedException, MongoServerUnavailableException, MongoStalePrimaryException]
  - type: com.mongodb.MongoException
    when:
      exception.code: &server-in-trouble
        - 1       # InternalError
        - 6       # HostUnreachable
        - 7       # HostNotFound
        - 50      # MaxTimeMSExpired
        - 64      # WriteConcernFailed
        - 89      # NetworkTimeout
        - 91      # ShutdownInProgress
        - 133     # FailedToSatisfyReadPreference
        - 134     # ReadConcernMajorityNotAvailableYet
        - 189     # PrimarySteppedDown
        - 202     # NetworkInterfaceExceededTimeLimit
        - 262     # ExceededTimeLimit
        - 365     # TemporarilyUnavailable
        - 9001    # SocketException
        - 10107   # NotWritablePrimary
        - 11600   # InterruptedAtShutdown
        - 11602   # InterruptedDueToReplStateChange
        - 13435   # NotPrimaryNoSecondaryOk
        - 13436   # NotPrimaryOrSecondary
        - 14031   # OutOfDiskSpace
  - {type: com.mongodb.MongoBulkWriteException, when: {exception.writeConcernError.code: *server-in-trouble}}
ignore-exceptions:
  # The app's own pool is used up.
  - type: com.mongodb.MongoClientException
    when:
      exception.message:
        - "Timeout waiting for a pooled item*"
        - "Timed out after * ms while waiting for a connection*"
        - "Timed out after * waiting for a connection from the connection pool*"
        - "Too many * are already waiting for a connection*"
  # No answer from a server: the client is closed, or a document cannot be encoded.
  - {type: java.lang.RuntimeException, unless: {exception.class.name: "com.mongodb.*"}}
# What the driver throws when it finds no server, and what Spring Data takes for a resource failure.
reject-with: com.mongodb.MongoTimeoutException
requires:
  library: com.mongodb.ServerAddress
  versions: MongoDB's driver 3.0 or later
  needs:
    key: com.mongodb.connection.ClusterSettings#getHosts()

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: com.mongodb.client.MongoCollection
  calls: com\.mongodb\.(client\.MongoCollection|DBCollection)#(find|insert|update|replace|delete|remove|save|count|aggregate|bulkWrite)\w*
  used-if-present: true
