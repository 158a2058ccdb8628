breakers:
  brief: {threshold: 2, reset-timeout: 1s}
  patient: {threshold: 1000}
  cdi-discount: &hasty {threshold: 1, reset-timeout: 1h}
  ejb-discount: *hasty
  local-discount: *hasty
protect:
  - {preset: http-url-connection, breaker: patient}
  - {name: prices, method: shop.Prices#price, breaker: brief, fallbacks: [method: spare]}
  - {name: stock, method: shop.Prices#stock, retry: {attempts: 2, delay: 1ms}, timeout: 1m}

  - {name: cdi-price, method: shop.CdiPrices#price, fallbacks: [method: spare]}
  - {name: cdi-order, method: shop.CdiPrices#order, fallbacks: [value: queued]}
  - {name: cdi-reserve, method: shop.CdiPrices#reserve, fallbacks: [value: queued]}
  - {name: cdi-discount, method: shop.CdiPrices#discount, breaker: cdi-discount, fallbacks: [last-good: {key: none}, value: usual]}
  - {name: cdi-invoice, method: shop.CdiPrices#invoice, idempotency: {key: none}}

  - {name: ejb-price, method: shop.EjbPrices#price, fallbacks: [method: spare]}
  - {name: ejb-order, method: shop.EjbPrices#order, fallbacks: [value: queued]}
  - {name: ejb-discount, method: shop.EjbPrices#discount, breaker: ejb-discount, fallbacks: [last-good: {key: none}, value: usual]}
  - {name: ejb-invoice, method: shop.EjbPrices#invoice, idempotency: {key: none}}
  - {name: ejb-later, method: shop.EjbPrices#later}

  - {name: local-price, method: shop.Catalog#price, fallbacks: [method: spare]}
  - {name: local-order, method: shop.Catalog#order, fallbacks: [value: queued]}
  - {name: local-discount, method: shop.Catalog#discount, breaker: local-discount, fallbacks: [last-good: {key: none}, value: usual]}
  - {name: local-invoice, method: shop.Catalog#invoice, idempotency: {key: none}}
