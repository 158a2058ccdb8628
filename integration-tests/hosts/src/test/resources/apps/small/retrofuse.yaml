protect:
  - name: INVOICE
    method: small.Main#fetch
    retry: {ATTEMPTS: 2, delay: 0.5ms}
    timeout: 2 MINUTES
    timeout-mode: INTERRUPT
    fallbacks:
      - value: {amount: 1.5, label: "çay ☕", kind: invoice}
