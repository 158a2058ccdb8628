fallback-classpath: [fallbacks]
breakers:
  patient: {threshold: 1000}
  shut: {threshold: 1, reset-timeout: 1h}
protect:
  - {method: war.Prices#byMethod, breaker: patient, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: spare]}
  - {method: war.Prices#byValue, breaker: patient, fallbacks: [value: {source: value}]}
  - {method: war.Prices#byCache, breaker: patient, key: "args[0].source", fallbacks: [last-good: {key: args}]}
  - {method: war.Prices#byOperator, breaker: patient, fallbacks: [method: operator.Spares#quote]}
  - {method: war.Prices#once, idempotency: {key: args}, timeout: 1m}
  - {method: war.Prices#elsewhere, timeout: 1m, timeout-mode: abandon}
  - {method: war.Prices#later, breaker: patient, timeout: 1m, fallbacks: [value: {source: async}]}
  - {method: java.time.Year#parse, breaker: patient, key: "args[0].length", fallbacks: [value: "1999"]}
  - {method: war.Prices#bare, breaker: shut}
