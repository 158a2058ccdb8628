protect:
  - {method: tour.Shapes.Plain#fetch, fallbacks: [method: spare]}
  - {method: tour.Shapes.Remote#fetch, retry: {attempts: 2, delay: 1ms}, fallbacks: [value: proxy]}
  - {method: tour.Shapes.Defaulted#fetch, retry: {attempts: 2, delay: 1ms}, fallbacks: [value: default]}
  - {method: tour.Shapes.Source#fetch, fallbacks: [value: generic]}
  - {method: tour.Shapes.Heir#fetch, fallbacks: [value: inherited]}
  - {method: tour.Shapes.Slow#fetch, timeout: 1m, timeout-mode: abandon, fallbacks: [value: abandon]}
  - {method: tour.Shapes.Async#fetch, fallbacks: [value: async]}
  - {method: java.net.URI#create, key: "args[0].length", fallbacks: [method: tour.Shapes#blank]}
