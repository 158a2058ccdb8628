breakers:
  once: {threshold: 1}
protect:
  - {method: modular.hidden.Prices#fetch, key: this.region, fallbacks: [method: spare]}
  - {method: modular.hidden.Prices#quote, fallbacks: [value: {amount: 3}]}
  - {method: modular.hidden.Prices#bare, breaker: once}
