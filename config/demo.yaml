# The config that demo-app/run gives the demo's price service for its failure. The hang needs none.
# Its breaker has numbers in place of auto, so that each state lasts long enough to see.
breakers:
  upstream:
    threshold: 5          # failures in a row that open it
    reset-timeout: 1.5s   # short, so that the demo is; 30s is more usual
    success-threshold: 2  # good probes that close it

protect:
  - name: prices
    method: com.example.prices.PriceClient#fetch
    breaker: upstream
    record-exceptions: java.io.IOException
    idempotency:
      key:
        - args[0]         # the product
        - args[1]         # the request's Idempotency-Key
    fallbacks:
      - method: this.catalog.extract

http:
  port: 0                 # any free port; the log says which
