// A rule's row.

const ruleStandingOf = rule => rule.mode === 'off' ? 'OFF' : rule.status;

/** Lower comes first. */
const ruleRankOf = rule =>
  ['FAILED', 'WAITING', 'ACTIVE', 'OFF'].indexOf(ruleStandingOf(rule)) + (rule.problems.length ? 0 : 4);

function fallbackRow({ name, answered, failed, skipped }) {
  return html('div', { class: 'fallback' }, html('span', {}, shortened(name)),
    number(answered, 'answered'), number(failed, 'failed'), number(skipped, 'skipped'));
}

function ruleRow(rule) {
  const line = text => text && html('div', { class: 'methods muted' }, text);
  const counts = ['retries', 'hedges', 'timeouts'].filter(count => rule[count]);
  return html('div', { class: 'rule-row', 'data-key': rule.name },
    badge(ruleStandingOf(rule)),
    html('div', {}, nameOf(rule),
      rule.mode === 'observe' && tag('observing'), rule.injecting && tag('injecting faults'),
      line(ruleStandingOf(rule) === 'WAITING' ? 'no matching class has loaded yet' : some(rule.methods)),
      line(rule.breaker !== rule.name && `breaker ${shortened(rule.breaker)}`),
      line(counts.map(count => `${count} ${digits(rule[count])}`).join(', '))),
    html('div', {}, rule.fallbacks.length ? rule.fallbacks.map(fallbackRow) : span('zero', 'no fallbacks')),
    rule.problems.length > 0 && notice('FAILED',
      rule.problems.length > 1 ? `${digits(rule.problems.length)} problems:` : 'Problem:', scrolling(rule.problems)));
}
