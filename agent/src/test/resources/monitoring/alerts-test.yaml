# For promtool test rules. In each test, the alert fires for the instance "a" and for no other.
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: BreakerNotClosed
    interval: 1m
    input_series:
      - {series: 'retrofuse_breaker_state{job="j",instance="a",name="http[a.b:443]",state="closed"}', values: 0x9}
      - {series: 'retrofuse_breaker_observed{job="j",instance="a",name="http[a.b:443]"}', values: 0x9}
      - {series: 'retrofuse_breaker_idle{job="j",instance="a",name="http[a.b:443]"}', values: 0x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="observed",name="http[a.b:443]",state="closed"}', values: 0x9}
      - {series: 'retrofuse_breaker_observed{job="j",instance="observed",name="http[a.b:443]"}', values: 1x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="idle",name="http[a.b:443]",state="closed"}', values: 0x9}
      - {series: 'retrofuse_breaker_idle{job="j",instance="idle",name="http[a.b:443]"}', values: 1x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="well",name="http[a.b:443]",state="closed"}', values: 1x9}
    alert_rule_test:
      - {eval_time: 1m, alertname: BreakerNotClosed}
      - eval_time: 3m
        alertname: BreakerNotClosed
        exp_alerts:
          - exp_labels: {job: j, instance: a, name: "http[a.b:443]", state: closed, severity: critical}
            exp_annotations: {summary: "Breaker http[a.b:443] on a is not closed."}

  - name: ClosedBreakerRejecting
    interval: 1m
    input_series:
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="a",name="b",outcome="rejected"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="a",name="b",outcome="successful"}', values: 0+20x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="a",name="b",state="closed"}', values: 1x9}
      - {series: 'retrofuse_breaker_rejections_total{job="j",instance="a",name="b",reason="rate-limit"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="few",name="b",outcome="rejected"}', values: 0+10x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="few",name="b",outcome="successful"}', values: 0+90x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="few",name="b",state="closed"}', values: 1x9}
      - {series: 'retrofuse_breaker_rejections_total{job="j",instance="few",name="b",reason="rate-limit"}', values: 0+10x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="quiet",name="b",outcome="rejected"}', values: 0+1x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="quiet",name="b",outcome="successful"}', values: 0+0x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="quiet",name="b",state="closed"}', values: 1x9}
      - {series: 'retrofuse_breaker_rejections_total{job="j",instance="quiet",name="b",reason="rate-limit"}', values: 0+1x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="recovered",name="b",outcome="rejected"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="recovered",name="b",outcome="successful"}', values: 0+20x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="recovered",name="b",state="closed"}', values: 0x4 1x4}
      - {series: 'retrofuse_breaker_rejections_total{job="j",instance="recovered",name="b",reason="rate-limit"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="observed",name="b",outcome="rejected"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="observed",name="b",outcome="successful"}', values: 0+20x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="observed",name="b",state="closed"}', values: 1x9}
      - {series: 'retrofuse_breaker_rejections_total{job="j",instance="observed",name="b",reason="rate-limit"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_observed{job="j",instance="observed",name="b"}', values: 1x9}
    alert_rule_test:
      - eval_time: 8m
        alertname: ClosedBreakerRejecting
        exp_alerts:
          - exp_labels: {job: j, instance: a, name: b, severity: warning}
            exp_annotations: {summary: "Breaker b on a is closed, but rejects 80% of its calls."}

  - name: ClosedBreakerFailing
    interval: 1m
    input_series:
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="a",name="b",outcome="failed"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="a",name="b",outcome="successful"}', values: 0+20x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="a",name="b",state="closed"}', values: 1x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="few",name="b",outcome="failed"}', values: 0+10x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="few",name="b",outcome="successful"}', values: 0+90x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="few",name="b",state="closed"}', values: 1x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="quiet",name="b",outcome="failed"}', values: 0+1x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="quiet",name="b",outcome="successful"}', values: 0+0x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="quiet",name="b",state="closed"}', values: 1x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="recovered",name="b",outcome="failed"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="recovered",name="b",outcome="successful"}', values: 0+20x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="recovered",name="b",state="closed"}', values: 0x4 1x4}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="observed",name="b",outcome="failed"}', values: 0+80x9}
      - {series: 'retrofuse_breaker_calls_total{job="j",instance="observed",name="b",outcome="successful"}', values: 0+20x9}
      - {series: 'retrofuse_breaker_state{job="j",instance="observed",name="b",state="closed"}', values: 1x9}
      - {series: 'retrofuse_breaker_observed{job="j",instance="observed",name="b"}', values: 1x9}
    alert_rule_test:
      - eval_time: 8m
        alertname: ClosedBreakerFailing
        exp_alerts:
          - exp_labels: {job: j, instance: a, name: b, severity: warning}
            exp_annotations: {summary: "Breaker b on a is closed, but 80% of its calls fail."}

  - name: BreakerFlapping
    interval: 1m
    input_series:
      - {series: 'retrofuse_breaker_transitions_total{job="j",instance="a",name="b",state="closed"}', values: 0+1x15}
      - {series: 'retrofuse_breaker_transitions_total{job="j",instance="once",name="b",state="closed"}', values: 0x7 1x7}
      - {series: 'retrofuse_breaker_transitions_total{job="j",instance="observed",name="b",state="closed"}', values: 0+1x15}
      - {series: 'retrofuse_breaker_observed{job="j",instance="observed",name="b"}', values: 1x15}
      - {series: 'retrofuse_breaker_transitions_total{job="j",instance="idle",name="b",state="closed"}', values: 0+1x15}
      - {series: 'retrofuse_breaker_idle{job="j",instance="idle",name="b"}', values: 1x15}
    alert_rule_test:
      - eval_time: 15m
        alertname: BreakerFlapping
        exp_alerts:
          - exp_labels: {job: j, instance: a, name: b, state: closed, severity: warning}
            exp_annotations: {summary: "Breaker b on a keeps opening and closing."}

  - name: BreakerLeftForced
    interval: 1m
    input_series:
      - {series: 'retrofuse_breaker_forced{job="j",instance="a",name="b"}', values: 1x61}
      - {series: 'retrofuse_breaker_forced{job="j",instance="well",name="b"}', values: 0x61}
      - {series: 'retrofuse_breaker_forced{job="j",instance="observed",name="b"}', values: 1x61}
      - {series: 'retrofuse_breaker_observed{job="j",instance="observed",name="b"}', values: 1x61}
    alert_rule_test:
      - {eval_time: 59m, alertname: BreakerLeftForced}
      - eval_time: 61m
        alertname: BreakerLeftForced
        exp_alerts:
          - exp_labels: {job: j, instance: a, name: b, severity: warning}
            exp_annotations: {summary: "Breaker b on a has been forced for an hour. Reset it."}

  - name: FallbackFailing
    interval: 1m
    input_series:
      - {series: 'retrofuse_fallback_calls_total{job="j",instance="a",rule="r",fallback="1: f",outcome="failed"}', values: 0+1x9}
      - {series: 'retrofuse_fallback_calls_total{job="j",instance="once",rule="r",fallback="1: f",outcome="failed"}', values: 0x2 1x6}
      - {series: 'retrofuse_fallback_calls_total{job="j",instance="well",rule="r",fallback="1: f",outcome="answered"}', values: 0+9x9}
    alert_rule_test:
      - eval_time: 8m
        alertname: FallbackFailing
        exp_alerts:
          - exp_labels: {job: j, instance: a, rule: r, fallback: "1: f", outcome: failed, severity: warning}
            exp_annotations: {summary: "Fallback 1: f of rule r on a keeps failing."}

  - name: RuleProtectsNothing
    interval: 1m
    input_series:
      - {series: 'retrofuse_rule_methods{job="j",instance="a",rule="r"}', values: 0x16}
      - {series: 'retrofuse_rule_mode{job="j",instance="a",rule="r",mode="enforce"}', values: 1x16}
      - {series: 'retrofuse_rule_methods{job="j",instance="off",rule="r"}', values: 0x16}
      - {series: 'retrofuse_rule_mode{job="j",instance="off",rule="r",mode="off"}', values: 1x16}
      - {series: 'retrofuse_rule_methods{job="j",instance="well",rule="r"}', values: 2x16}
    alert_rule_test:
      - {eval_time: 14m, alertname: RuleProtectsNothing}
      - eval_time: 16m
        alertname: RuleProtectsNothing
        exp_alerts:
          - exp_labels: {job: j, instance: a, rule: r, severity: warning}
            exp_annotations: {summary: "Rule r on a covers no method."}

  - name: RuleHasProblems
    interval: 1m
    input_series:
      - {series: 'retrofuse_rule_problems{job="j",instance="a",rule="r"}', values: 2x2}
      - {series: 'retrofuse_rule_problems{job="j",instance="well",rule="r"}', values: 0x2}
    alert_rule_test:
      - eval_time: 1m
        alertname: RuleHasProblems
        exp_alerts:
          - exp_labels: {job: j, instance: a, rule: r, severity: warning}
            exp_annotations: {summary: "Rule r on a has problems, which its status lists."}

  - name: FaultsInjected
    interval: 1m
    input_series:
      - {series: 'retrofuse_rule_injecting{job="j",instance="a",rule="r"}', values: 1x31}
      - {series: 'retrofuse_rule_injecting{job="j",instance="well",rule="r"}', values: 0x31}
    alert_rule_test:
      - {eval_time: 29m, alertname: FaultsInjected}
      - eval_time: 31m
        alertname: FaultsInjected
        exp_alerts:
          - exp_labels: {job: j, instance: a, rule: r, severity: warning}
            exp_annotations: {summary: "Rule r on a is still injecting faults."}

  - name: ConfigNotReloaded
    interval: 1m
    input_series:
      - {series: 'retrofuse_config_reload_failed{job="j",instance="a"}', values: 1x6}
      - {series: 'retrofuse_config_reload_failed{job="j",instance="well"}', values: 0x6}
    alert_rule_test:
      - {eval_time: 4m, alertname: ConfigNotReloaded}
      - eval_time: 6m
        alertname: ConfigNotReloaded
        exp_alerts:
          - exp_labels: {job: j, instance: a, severity: warning}
            exp_annotations: {summary: "The config file of a was refused. The old config is still in force."}
