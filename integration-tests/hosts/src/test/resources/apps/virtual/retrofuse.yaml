breakers:
  narrow: {max-concurrent: 2, max-wait: 2m}
  patient: {threshold: 1000}
protect:
  - {method: virtual.Main#plain}
  - {method: virtual.Main#timed, timeout: 2m, key: "args[0]"}
  - {method: virtual.Main#abandoned, timeout: 2m, timeout-mode: abandon}
  - {method: virtual.Main#limited, breaker: narrow}
  - {method: virtual.Main#once, idempotency: {key: none}}
  - method: virtual.Main#failing
    breaker: patient
    retry: {attempts: 2, delay: 5ms}
    fallbacks: [last-good: {key: args}, method: virtual.Main.Spare#fetch]
