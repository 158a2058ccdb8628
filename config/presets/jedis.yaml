# Jedis: JedisPooled, JedisPool and single connections.
name: jedis
method:
  - redis.clients.jedis.executors.DefaultCommandExecutor#executeCommand   # JedisPooled, with its wait for the pool
  - redis.clients.jedis.Connection#executeCommand
set-up:
  - redis.clients.jedis.Connection#initializeFromClientConfig
  - redis.clients.jedis.DefaultJedisSocketFactory#createSocket
# A connection knows its server. A pool's is in its factory, in one place up to Jedis 6 and in another from 7.
key: this.hostAndPort
  or this.provider.pool.factory.jedisSocketFactory.hostAndPort
  or this.provider.pool.factory.connectionBuilder.socketFactory.hostAndPort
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
ignore-exceptions: java.util.NoSuchElementException   # the app's own pool is used up
reject-with: redis.clients.jedis.exceptions.JedisConnectionException
requires:
  library: redis.clients.jedis.Connection
  versions: Jedis 4.0 or later
  needs:
    method: redis.clients.jedis.Connection#executeCommand
    set-up: redis.clients.jedis.Connection#initializeFromClientConfig
    key: redis.clients.jedis.Connection#getHostAndPort()

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: redis.clients.jedis.Jedis
  calls: redis.clients.jedis.(Jedis|JedisPooled|UnifiedJedis)#(?!close|getPool|getConnection|pipelined)\w+
  used-if-present: true
