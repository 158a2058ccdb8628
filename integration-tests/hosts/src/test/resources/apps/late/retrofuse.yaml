breakers:
  once: {threshold: 1}
protect:
  - {method: late.Main#fetch, breaker: once, timeout: 1m, fallbacks: [last-good: {key: none}, value: [spare]]}
