# Jedis: RedisClient, JedisPooled, JedisPool and single connections.
name: jedis
method:
  - redis.clients.jedis.executors.DefaultCommandExecutor#executeCommand   # JedisPooled, with its wait for the pool
  - redis.clients.jedis.Connection#executeCommand
  # Before Jedis 4, only a command's own method both sends it and reads its reply.
  - redis.clients.jedis.BinaryJedis#*
  - redis.clients.jedis.Jedis#*
set-up:
  - redis.clients.jedis.Connection#initializeFromClientConfig
  - redis.clients.jedis.DefaultJedisSocketFactory#createSocket
  - redis.clients.jedis.BinaryJedis#initializeClientFromURI
  - redis.clients.jedis.BinaryJedis#connect
  - redis.clients.jedis.BinaryJedis#auth
  - redis.clients.jedis.BinaryJedis#select
  - redis.clients.jedis.BinaryJedis#clientSetname
clean-up:
  # What Jedis 2 and 3 need to test, give back and close a connection, or to run a pipeline or a transaction.
  - redis.clients.jedis.BinaryJedis#ping
  - redis.clients.jedis.BinaryJedis#close
  - redis.clients.jedis.BinaryJedis#quit
  - redis.clients.jedis.BinaryJedis#disconnect
  - redis.clients.jedis.BinaryJedis#resetState
  - redis.clients.jedis.BinaryJedis#pipelined
  - redis.clients.jedis.BinaryJedis#multi
  - redis.clients.jedis.BinaryJedis#watch
  - redis.clients.jedis.BinaryJedis#unwatch
  # Their methods that send nothing.
  - redis.clients.jedis.BinaryJedis#is*
  - redis.clients.jedis.BinaryJedis#getClient
  - redis.clients.jedis.BinaryJedis#getDB
  - redis.clients.jedis.BinaryJedis#setDataSource
  # Their commands that wait by design, which differ from the rest in nothing but their names.
  - redis.clients.jedis.BinaryJedis#b*pop*
  - redis.clients.jedis.BinaryJedis#blmove
  - redis.clients.jedis.BinaryJedis#xread*
  - redis.clients.jedis.BinaryJedis#waitReplicas
  - redis.clients.jedis.BinaryJedis#sendBlockingCommand
  - redis.clients.jedis.BinaryJedis#monitor
unless:
  - {"args[0].subscribedChannels?": "*"}   # a subscription, whose listener's own commands still count
  - {"this.connection?": "*"}              # a later Jedis itself, if "requires" has been replaced
long-poll:
  - {"args[0].arguments.blocking?": true}
  - {"args[0].arguments.command?": [WAIT, WAITAOF]}
# A connection knows its server. A pool's is in its factory, in one place up to Jedis 6 and in another from 7.
# Jedis 2 and 3 have a client, once their constructor has read its URI.
key: this.hostAndPort
  or this.provider.pool.factory.jedisSocketFactory.hostAndPort
  or this.provider.pool.factory.connectionBuilder.socketFactory.hostAndPort
  or this.client.hostAndPort
  or args[0].rawAuthority.hostAndPort?
record-exceptions:
  - redis.clients.jedis.exceptions.JedisConnectionException
  - type: redis.clients.jedis.exceptions.JedisDataException
    when:
      exception.message:
        - "LOADING *"
        - "BUSY *"
        - "MASTERDOWN *"
        - "CLUSTERDOWN *"
        - "OOM *"
        - "MISCONF *"
        - "NOREPLICAS *"
        - "ERR max number of clients*"
ignore-exceptions:
  - java.util.NoSuchElementException   # the app's own pool is used up
  # The app's own mistakes, which Jedis 2 and 3 refuse without asking the server.
  - type: java.lang.RuntimeException
    when: {exception.message: ["Cannot use Jedis when in *", value sent to redis cannot be null]}
reject-with: redis.clients.jedis.exceptions.JedisConnectionException
requires:
  library: redis.clients.jedis.Connection
  versions: Jedis 2.9 or later
  needs:
    method: redis.clients.jedis.Connection#executeCommand
      or redis.clients.jedis.BinaryJedis#checkIsInMultiOrPipeline
    set-up: redis.clients.jedis.Connection#initializeFromClientConfig or redis.clients.jedis.BinaryJedis#connect
    key: redis.clients.jedis.Connection#getHostAndPort() or redis.clients.jedis.Connection#getPort()
  only-with:
    redis.clients.jedis.Connection: redis.clients.jedis.Connection#executeCommand
    redis.clients.jedis.DefaultJedisSocketFactory: redis.clients.jedis.Connection#executeCommand
    redis.clients.jedis.BinaryJedis: redis.clients.jedis.BinaryJedis
    redis.clients.jedis.Jedis: redis.clients.jedis.BinaryJedis

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: redis.clients.jedis.Jedis
  calls: redis.clients.jedis.(BinaryJedis|Jedis|JedisPooled|RedisClient|UnifiedJedis)#(?!close|getPool|getConnection|pipelined|create|builder)\w+
  used-if-present: true
