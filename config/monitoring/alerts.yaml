# Prometheus alert rules for Retrofuse. Name this file under rule_files in prometheus.yml.
# Each alert keeps the labels of its target, such as job and instance, so it fires once for each JVM.
# A breaker that only observes raises none, and nor does one that is idle.
groups:
  - name: retrofuse
    rules:
      # An open breaker turns half-open for each probe, so this tests for "not closed".
      - alert: BreakerNotClosed
        expr: |
          retrofuse_breaker_state{state="closed"} == 0
          unless ignoring (state) (retrofuse_breaker_observed == 1 or retrofuse_breaker_idle == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Breaker {{ $labels.name }} on {{ $labels.instance }} is not closed."

      # This and the next need a breaker that was closed throughout, so that an outage which is over does not count.
      - alert: ClosedBreakerRejecting
        expr: |
          sum without (reason) (rate(retrofuse_breaker_rejections_total[5m]))
            / sum without (outcome) (rate(retrofuse_breaker_calls_total[5m])) > 0.25
          and sum without (reason) (increase(retrofuse_breaker_rejections_total[5m])) >= 10
          and ignoring (state) min_over_time(retrofuse_breaker_state{state="closed"}[5m]) == 1
          unless retrofuse_breaker_observed == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Breaker {{ $labels.name }} on {{ $labels.instance }} is closed, but rejects {{ $value | humanizePercentage }} of its calls."

      - alert: ClosedBreakerFailing
        expr: |
          sum without (outcome) (rate(retrofuse_breaker_calls_total{outcome="failed"}[5m]))
            / sum without (outcome) (rate(retrofuse_breaker_calls_total[5m])) > 0.25
          and sum without (outcome) (increase(retrofuse_breaker_calls_total{outcome="failed"}[5m])) >= 10
          and ignoring (state) min_over_time(retrofuse_breaker_state{state="closed"}[5m]) == 1
          unless retrofuse_breaker_observed == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Breaker {{ $labels.name }} on {{ $labels.instance }} is closed, but {{ $value | humanizePercentage }} of its calls fail."

      - alert: BreakerFlapping
        expr: |
          increase(retrofuse_breaker_transitions_total{state="closed"}[15m]) > 3
          unless ignoring (state) (retrofuse_breaker_observed == 1 or retrofuse_breaker_idle == 1)
        labels: {severity: warning}
        annotations:
          summary: "Breaker {{ $labels.name }} on {{ $labels.instance }} keeps opening and closing."

      - alert: BreakerLeftForced
        expr: retrofuse_breaker_forced == 1 unless retrofuse_breaker_observed == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Breaker {{ $labels.name }} on {{ $labels.instance }} has been forced for an hour. Reset it."

      # It must last longer than the window, or one failure would be enough.
      - alert: FallbackFailing
        expr: rate(retrofuse_fallback_calls_total{outcome="failed"}[5m]) > 0
        for: 6m
        labels: {severity: warning}
        annotations:
          summary: "Fallback {{ $labels.fallback }} of rule {{ $labels.rule }} on {{ $labels.instance }} keeps failing."

      - alert: RuleProtectsNothing
        expr: retrofuse_rule_methods == 0 unless ignoring (mode) retrofuse_rule_mode{mode="off"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Rule {{ $labels.rule }} on {{ $labels.instance }} covers no method."

      - alert: RuleHasProblems
        expr: retrofuse_rule_problems > 0
        labels: {severity: warning}
        annotations:
          summary: "Rule {{ $labels.rule }} on {{ $labels.instance }} has problems, which its status lists."

      - alert: FaultsInjected
        expr: retrofuse_rule_injecting == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Rule {{ $labels.rule }} on {{ $labels.instance }} is still injecting faults."

      - alert: ConfigNotReloaded
        expr: retrofuse_config_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The config file of {{ $labels.instance }} was refused. The old config is still in force."
