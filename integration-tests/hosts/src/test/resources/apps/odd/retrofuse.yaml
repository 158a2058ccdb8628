protect:
  - {method: odd.Main.Partial#divide, retry: {attempts: 2, delay: 1ms}, fallbacks: [method: spare]}
  - {name: rest, method: "odd.*#divide", retry: {attempts: 2, delay: 1ms}, fallbacks: [value: -1]}
