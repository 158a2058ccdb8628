# The rules of the "calls" benchmarks.
breakers:
  window: {failure-rate: 50%, window: 100 calls}
  flaky: {failure-rate: 50%, window: 100 calls}
  timed: {failure-rate: 50%, window: 100 calls, slow-call: 1m}
  down: {threshold: 1, reset-timeout: 1h}

protect:
  - method: dev.retrofuse.benchmarks.Dependency#consecutive
  - {method: dev.retrofuse.benchmarks.Dependency#windowed, breaker: window}
  - {method: dev.retrofuse.benchmarks.Dependency#flaky, breaker: flaky}
  - {method: dev.retrofuse.benchmarks.Dependency#timed, breaker: timed}
  - {name: hosts, method: dev.retrofuse.benchmarks.PresetCall$Client#send, preset: jdk-httpclient, breaker: auto}
  - {method: dev.retrofuse.benchmarks.Dependency#down, breaker: down, fallbacks: [method: fallback]}
