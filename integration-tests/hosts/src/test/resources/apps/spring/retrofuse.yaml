breakers:
  once: {threshold: 1}
protect:
  - {method: spring.Orders#place, key: this.region, fallbacks: [method: spare]}
  - {method: spring.Orders#placeOrPark, fallbacks: [method: park]}
  - {method: spring.Orders#placeAgain, retry: {attempts: 2, delay: 1ms}}
  - {method: spring.Orders#bare, breaker: once}
  - {method: spring.Orders#ask, fallbacks: [method: bean(spring.Backup).answer, value: no bean]}
  - {method: spring.Proxies.Ledger#book, fallbacks: [method: spare]}
  - {method: spring.Items#name, fallbacks: [method: unnamed]}
  - {method: spring.Items#count, fallbacks: [value: -1]}
  - {method: spring.Orders#look, fallbacks: [method: bean(spring.Items).constant]}
