# The rules of the "features" benchmark: one setting each.
breakers:
  timeWindow: {failure-rate: 50%, window: 30s}
  maxConcurrent: {max-concurrent: 100}
  rejectedWithKey: {threshold: 1, reset-timeout: 1h}
  rejectedAndThrown: {threshold: 1, reset-timeout: 1h}

protect:
  - {name: timeWindow, method: dev.retrofuse.benchmarks.Features$Client#timeWindow, breaker: timeWindow}
  - {name: maxConcurrent, method: dev.retrofuse.benchmarks.Features$Client#maxConcurrent, breaker: maxConcurrent}
  - {name: observe, method: dev.retrofuse.benchmarks.Features$Client#observe, mode: observe}
  - {name: retry, method: dev.retrofuse.benchmarks.Features$Client#retry, retry: {attempts: 3}}
  - {name: timeout, method: dev.retrofuse.benchmarks.Features$Client#timeout, timeout: 1m}
  - {name: abandon, method: dev.retrofuse.benchmarks.Features$Client#abandon, timeout: 1m, timeout-mode: abandon}
  - {name: lastGood, method: dev.retrofuse.benchmarks.Features$Client#lastGood, fallbacks: [last-good: {key: args}]}
  - {name: future, method: dev.retrofuse.benchmarks.Features$Client#future}
  - {name: preset, method: dev.retrofuse.benchmarks.Features$Client#send, preset: jdk-httpclient}
  - {method: dev.retrofuse.benchmarks.Features$Client#rejectedAndThrown, breaker: rejectedAndThrown}
  - method: dev.retrofuse.benchmarks.Features$Client#rejectedWithKey
    breaker: rejectedWithKey
    key: args[0]
    fallbacks: [method: fallback]
