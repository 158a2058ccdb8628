# HikariCP: taking a connection from the pool. What the app then does with it is not counted.
name: hikari
method: com.zaxxer.hikari.HikariDataSource#getConnection()
key: this.poolName
record-exceptions:
  - java.io.IOException
  # No connection; and PostgreSQL's "out of resources", "shutting down" and "starting up".
  - {type: java.sql.SQLException, when: {exception.getSQLState: ["08*", "53*", "57P0*"]}}
  # The pool's timeout has no state when the database accepts a connection and never answers.
  - {type: java.sql.SQLTransientConnectionException, when: {exception.getSQLState: null}}
ignore-exceptions:
  # The app holds the pool's connections, and the pool has had no trouble with the database.
  - type: java.sql.SQLTransientConnectionException
    when:
      exception.getSQLState: null
      exception.cause: null
      this.hikariPoolMXBean.activeConnections: 1..1000000
reject-with: java.sql.SQLTransientConnectionException
requires:
  library: com.zaxxer.hikari.HikariDataSource
  versions: HikariCP 2.6.3 or later
  needs:
    ignore-exceptions: com.zaxxer.hikari.HikariDataSource#getHikariPoolMXBean()
