# Any JDBC driver, with any pool or none: connecting, and running statements.
name: jdbc
method:
  - java.sql.Statement#execute
  - java.sql.Statement#executeQuery
  - java.sql.Statement#executeUpdate
  - java.sql.Statement#executeLargeUpdate
  - java.sql.Statement#executeBatch
  - java.sql.Statement#executeLargeBatch
  - java.sql.PreparedStatement#execute
  - java.sql.PreparedStatement#executeQuery
  - java.sql.PreparedStatement#executeUpdate
  - java.sql.PreparedStatement#executeLargeUpdate
  - java.sql.Driver#connect
  - java.sql.DriverManager#getConnection(String, Properties, Class)   # which asks each driver in turn
  - javax.sql.DataSource#getConnection
# Drivers do these with statements of their own. Refusing one would leave a transaction open, or a connection as it was.
clean-up:
  - java.sql.Connection#commit
  - java.sql.Connection#rollback
  - java.sql.Connection#releaseSavepoint
  - java.sql.Connection#isValid
  - java.sql.Connection#setAutoCommit
  - java.sql.Connection#setReadOnly
  - java.sql.Connection#setTransactionIsolation
  - java.sql.Connection#setCatalog
  - java.sql.Connection#setSchema
  - javax.transaction.xa.XAResource#end
  - javax.transaction.xa.XAResource#prepare
  - javax.transaction.xa.XAResource#commit
  - javax.transaction.xa.XAResource#rollback
# A pool's wrapper counts, and rejects, so that the pool does not take a rejection for a broken connection.
once-per: outermost
key: this.jdbcDatabase or args[0].jdbcDatabase
unless:
  # A closed statement, or a DataSource that only passes the call on.
  - {"this.jdbcDatabase?": null, "args[0].jdbcDatabase?": null}
  - {"args[0]?": ["COMMIT*", "Commit*", "commit*", "ROLLBACK*", "Rollback*", "rollback*"]}
record-exceptions:
  # With a state of 22, it is the app's own stream that could not be read.
  - {type: java.io.IOException, unless: {"exception.getSQLState?": "22*"}}
  - java.sql.SQLTimeoutException
  - java.sql.SQLRecoverableException
  # The connection, the server's resources, a shutdown or a cancelled statement, its system, a timeout, a bug in it.
  - type: java.sql.SQLException
    when: {exception.getSQLState: ["08*", "53*", "57*", "58*", "HYT*", "XX*"]}
    unless: {"exception.getSQLState?": [58P01, 58P02]}   # a file that the statement names
  - java.sql.SQLNonTransientConnectionException
  # A state overrules this type, since MariaDB's driver uses it for every state that it does not know.
  - {type: java.sql.SQLTransientConnectionException, when: {exception.getSQLState: [null, ""]}}
ignore-exceptions:
  # The app's own pool is used up or closed, and names no trouble with the database.
  - type: java.sql.SQLException
    when: {"this.jdbcDatabase?": "pool of *"}
    unless:
      - {"exception.getSQLState?": ["08*", "53*", "57*", "58*", "HYT*"]}
      - {exception.class.name: "java.net.*"}
  # A connection that was closed before the call: the standard state, and MariaDB's.
  - {type: java.sql.SQLException, when: {exception.getSQLState: "08003"}}
  - {type: java.sql.SQLException, when: {exception.getSQLState: "08000", exception.errorCode: 1220}}
  # The app has cancelled it. PostgreSQL says the same of the driver's own timeout.
  - type: java.sql.SQLException
    when: {exception.getSQLState: "57014", exception.message: "*user request*", "this.queryTimeout?": 0}
  - {type: java.sql.SQLException, when: {exception.message: "No suitable driver*"}}
  - java.io.FileNotFoundException
  - java.nio.file.FileSystemException
# Spring and Hibernate translate it as they do a lost connection.
reject-with: java.sql.SQLNonTransientConnectionException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library:
    - org.postgresql.Driver
    - org.mariadb.jdbc.Driver
    - com.mysql.jdbc.Driver
    - com.mysql.cj.jdbc.Driver
    - oracle.jdbc.OracleDriver
    - com.microsoft.sqlserver.jdbc.SQLServerDriver
    - net.sourceforge.jtds.jdbc.Driver
    - com.ibm.db2.jcc.DB2Driver
    # For an app whose server lends it the driver.
    - org.springframework.jdbc.core.JdbcTemplate
    - org.hibernate.Session
  calls:
    - java.sql.DriverManager#getConnection
    - javax.sql.DataSource#getConnection
    - java.sql.\w*Statement#execute\w*
  used-if-present: true
exceptions:
  java.sql.SQLNonTransientConnectionException: new(message, "08001", cause)
