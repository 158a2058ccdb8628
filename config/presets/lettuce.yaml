# Lettuce: sync, async and reactive. Every command passes through the endpoint of one server, in a cluster too.
name: lettuce
method: io.lettuce.core.protocol.DefaultEndpoint#write(RedisCommand)
set-up: io.lettuce.core.RedisClient#connect
# An endpoint's watchdog remembers the server while the connection is down.
key: this.connectionWatchdog.remoteAddress.hostAndPort?
  or this.channel.remoteAddress.hostAndPort?
  or args[1].hostAndPort?
  or args[0].hostAndPort?
  or this.redisURI.hostAndPort?
unless:
  # Refusing one of these would split a transaction, or leave the connection in another state than the app believes.
  - {"this.connectionFacade.isMulti?": true}
  - args[0].type.toString?:
      [MULTI, EXEC, DISCARD, WATCH, UNWATCH, AUTH, HELLO, SELECT, CLIENT, RESET, QUIT, READONLY, READWRITE, ASKING,
       "*SUBSCRIBE*", CLUSTER, SENTINEL, ROLE]
  # What Lettuce sends by itself, to restore a connection or to find its servers.
  - {"this.inActivation?": true}
  - {"args[0].class.simpleName?": TimedAsyncCommand}
long-poll:
  - args[0].type.toString?:
      [BLPOP, BRPOP, BRPOPLPUSH, BLMOVE, BLMPOP, BZPOPMIN, BZPOPMAX, BZMPOP, XREAD, XREADGROUP, WAIT, WAITAOF]
  - {"this.autoFlushCommands?": false}   # a pipeline, which waits for the app to flush it
record-exceptions:
  - java.io.IOException
  - java.util.concurrent.TimeoutException
  - io.lettuce.core.RedisCommandTimeoutException
  - io.lettuce.core.RedisConnectionException
  - type: io.lettuce.core.RedisException
    when:
      exception.message:
        - "Currently not connected*"
        - "Connection disconnected*"
        # The server is up, but can serve nobody.
        - "LOADING *"
        - "BUSY *"
        - "MASTERDOWN *"
        - "CLUSTERDOWN *"
        - "OOM *"
        - "MISCONF *"
        - "NOREPLICAS *"
        - "ERR max number of clients*"
ignore-exceptions:
  # The app has closed the connection or filled its queue, or its password is wrong.
  - type: io.lettuce.core.RedisException
    when:
      exception.message:
        - "Connection is closed*"
        - "Connection closed"
        - "Request queue size exceeded*"
        - "Command buffer size exceeded*"
        - "Internal stack size exceeded*"
        - "WRONGPASS *"
        - "NOAUTH *"
        - "ERR invalid password*"
  - io.netty.handler.codec.EncoderException   # its codec has thrown
reject-with: io.lettuce.core.RedisConnectionException
requires:
  library: io.lettuce.core.RedisClient
  versions: Lettuce 6.0 or later
  needs:
    method: io.lettuce.core.protocol.ProtocolVersion   # any class that is new in 6.0 would do

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: io.lettuce.core.RedisClient
  calls: io\.lettuce\.core\.(cluster\.)?api\.(sync|async|reactive)\.\w+Commands#\w+
  used-if-present: true
