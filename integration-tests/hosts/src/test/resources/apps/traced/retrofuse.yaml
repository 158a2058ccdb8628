protect:
  - {method: traced.Prices#fetch, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: spare]}
  - {name: everything, method: "traced.Prices#*"}
