breakers:
  tolerant: {threshold: 1000}
protect:
  - {method: Calls#brief, breaker: tolerant, timeout: 500ms, timeout-mode: abort}
  - {method: Calls#patient, timeout: 1h, timeout-mode: abort}
  - {method: Calls#retried, timeout: 500ms, timeout-mode: abort, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: spare]}
  - {method: Calls#observed, mode: observe, timeout: 100ms, timeout-mode: abort}
  - {method: Calls#interrupted, timeout: 100ms}
