protect:
  - {method: bundle.Activator.Prices#fetch, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: spare]}
  - {method: bundle.Activator#quote, fallbacks: [value: {amount: 3}]}
