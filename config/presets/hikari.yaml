# HikariCP: taking a connection from the pool. What the app then does with it is not counted.
name: hikari
method: com.zaxxer.hikari.HikariDataSource#getConnection()
key: this.poolName
# Whatever the driver's SQL state, the pool has had no connection from the database.
record-exceptions: [java.sql.SQLException, java.io.IOException]
ignore-exceptions:
  # The app holds the pool's connections, and the pool has had no trouble with the database.
  - type: java.sql.SQLTransientConnectionException
    when:
      exception.getSQLState: null
      exception.cause: null
      this.hikariPoolMXBean.activeConnections: 1..1000000
  # The app has closed or suspended its pool.
  - {type: java.sql.SQLException, when: {this.isClosed: true}}
  - {type: java.sql.SQLTransientException, when: {exception.message: "The pool is currently suspended*"}}
reject-with: java.sql.SQLTransientConnectionException
requires:
  library: com.zaxxer.hikari.HikariDataSource
  versions: HikariCP 2.6.3 or later
  needs:
    ignore-exceptions: com.zaxxer.hikari.HikariDataSource#getHikariPoolMXBean()

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: com.zaxxer.hikari.HikariDataSource
  used-if-present: true
exceptions:
  # Hibernate and Spring sort exceptions by their state; this one is "unable to connect".
  java.sql.SQLTransientConnectionException: new(message, "08001", cause)
