http: {port: 0}
breakers:
  pricing: {threshold: 2, reset-timeout: 1h}
  tuned: {failure-rate: 90%, window: 50 calls, slow-call: 1h, max-reset-timeout: 2h, max-concurrent: 9, rate-limit: 900/s, max-wait: 1s}
  regions: {threshold: 1, reset-timeout: 1h}
protect:
  - name: prices
    method: Shop#price
    breaker: pricing
    ignore-exceptions: java.lang.IllegalArgumentException
    fallbacks: [{method: replica}, {last-good: {key: args}}, {value: unknown}]
  - {name: regions, method: Shop#region, breaker: regions, key: "args[0]"}
  - {name: orders, method: Shop#order, breaker: tuned, retry: {attempts: 2, delay: 1ms}, idempotency: {key: args}}
  - {name: watched, method: Shop#watched, mode: observe}
  - {name: slow, method: Shop#slow, timeout: 20ms}
  - {name: rehearsed, method: Shop#rehearsed, inject: {exception: java.io.IOException}}
  - {name: waiting, method: Absent#call}
