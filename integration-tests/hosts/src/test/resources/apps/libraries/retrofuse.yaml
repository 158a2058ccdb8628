protect:
  - {method: libraries.Main.Prices#fetch, fallbacks: [value: {amount: 3}]}
