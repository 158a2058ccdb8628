# Every key of the first release, and every form of value that its manual gives. Add to this file; never take from it.
mode: observe
fallback-classpath: [spares, spares.jar]
http: {host: 127.0.0.1, port: 9500}
fleet: {url: "rediss://user:p%25ss@localhost:6380/2", group: "${group:checkout}", quorum: 3}
breakers:
  full: &full
    threshold: 3
    failure-rate: 40%
    window: 50 calls
    minimum-calls: 10
    slow-call: 500ms
    reset-timeout: 30s
    max-reset-timeout: 1.5m
    success-threshold: 2
    probe-timeout: 2 hours
    max-concurrent: 20
    rate-limit: 100/s
    max-wait: PT30S
    max-keys: 50
  merged: {<<: *full, failure-rate: 50, window: 1d, rate-limit: 20/5m, max-wait: 0}
  defaults: {}
  spare: {threshold: "${FROM_ENVIRONMENT}", max-keys: "${from.property}"}
protect:
  - name: full
    method: com.acme.Prices#fetch(String, int)
    mode: ENFORCE
    breaker: full
    key: ["args[0].hostAndPort or this.host", "bean(com.acme.Tenants).current"]
    set-up: com.acme.Prices#connect
    record-exceptions:
      - java.io.IOException
      - {type: java.sql.SQLException, when: {exception.getSQLState: ["08*"]}}
    ignore-exceptions: java.io.FileNotFoundException
    record-results:
      - {result.statusCode: [429, 500..599], result.cached: false}
      - {result.state: BROKEN}
      - {result: null}
    reject-with: java.io.IOException
    timeout: 2s
    timeout-mode: Abandon
    retry: {attempts: 4, delay: 50ms, max-delay: 1s, budget: 20%}
    idempotency: {key: ["args[0]", "args[1]"], ttl: 1h, max-entries: 100}
    inject: {rate: 10%, delay: 1s, exception: java.io.IOException}
    fallbacks:
      - method: fetchFromReplica
      - {method: this.backup.fetch, breaker: spare}
      - method: com.acme.Estimates#estimate
      - last-good: {key: args, max-age: 5m, max-entries: 200}
      - value: {amount: 0, code: 01234, country: NO, text: "$${literal}"}
  - name: defaults
    method: [com.acme.Outer.Inner#run, com.acme.Outer$Other#run, com.acme.Stock#get*, com.acme.*Client#fetch]
    breaker: defaults
    timeout: 1s
    retry: {}
    idempotency: {key: none}
    inject: {}
    fallbacks: [{last-good: {key: none}}, {value: null}]
  - method: com.acme.Request#send
    breaker: merged
    once-per: this
    timeout: 1s
    timeout-mode: interrupt
    reject-with: com.acme.Errors#unavailable
  - {method: com.acme.Smallest#run}
  - {method: com.acme.Exempt#run, mode: off}
