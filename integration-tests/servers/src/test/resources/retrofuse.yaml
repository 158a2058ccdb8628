breakers:
  brief: {threshold: 2, reset-timeout: 1s}
  patient: {threshold: 1000}
protect:
  - {preset: http-url-connection, breaker: patient}
  - {name: prices, method: shop.Prices#price, breaker: brief, fallbacks: [method: spare]}
  - {name: stock, method: shop.Prices#stock, retry: {attempts: 2, delay: 1ms}, timeout: 1m}
