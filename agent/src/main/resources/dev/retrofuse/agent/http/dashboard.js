'use strict';

const SECONDS_PLOTTED = 60;
const ROWS_PER_PAGE = 20;
const FEW_BREAKERS = 4;
const MAX_MAPPED = 5000;
const STATES = ['OPEN', 'HALF_OPEN', 'CLOSED'];
const WORDS = {
  OPEN: 'Open', HALF_OPEN: 'Half-open', CLOSED: 'Closed', ACTIVE: 'Active', WAITING: 'Waiting', FAILED: 'Failed', OFF: 'Off',
};
const OUTCOMES = ['successful', 'failed', 'rejected'];

const view = { state: null, breakers: ROWS_PER_PAGE, rules: ROWS_PER_PAGE, expanded: new Map() };
let report = null;
let reachable = true;
let histories = new Map();

// Building the page. The app's text only ever becomes text nodes and attribute values, never markup.

function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => value === false || element.setAttribute(name, value));
  children.flat(2).forEach(child => child && element.append(child));
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const span = (classes, ...children) => html('span', { class: classes }, ...children);
const shape = state => span(`shape ${state}`);
const badge = state => span(`badge ${state}`, shape(state), WORDS[state]);
const digits = value => value.toLocaleString('en');
const rounded = value => digits(Number(value.toPrecision(2)));
const number = value => span(value ? 'number' : 'number zero', digits(value));
const clock = time => new Date(time).toLocaleTimeString('en-GB');
const notice = (tone, title, text) => html('p', { class: `alert ${tone}` }, html('b', {}, title, ' '), text);
const facts = pairs => html('dl', {}, pairs.map(([name, value]) => [html('dt', {}, name), html('dd', {}, `${value}`)]));

// Changes only what differs, so that focus, selected text and scrolling outlast each refresh.
function patch(parent, wanted) {
  const present = [...parent.childNodes];
  present.slice(wanted.length).forEach(node => node.remove());
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) {
      parent.append(node);
    } else if (old.nodeName !== node.nodeName) {
      old.replaceWith(node);
    } else if (!old.isEqualNode(node)) {
      update(old, node);
    }
  });
}

function update(old, node) {
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = node.data;
    return;
  }
  old.getAttributeNames().forEach(name => node.hasAttribute(name) || old.removeAttribute(name));
  node.getAttributeNames().forEach(name => old.setAttribute(name, node.getAttribute(name)));
  patch(old, [...node.childNodes]);
}

const show = (id, ...children) => patch(document.getElementById(id), [...html('div', {}, ...children).childNodes]);

function paged(list, items, row) {
  const hidden = items.length - view[list];
  show(list, items.slice(0, view[list]).map(row),
    hidden > 0 && html('button', { class: 'more', 'data-more': list }, `Show more (${digits(hidden)} not shown)`),
    !items.length && html('p', { class: 'more muted' }, 'None.'));
}

// The plot. The agent has only totals, so the page keeps the rates between its own readings.

function remember(now) {
  const time = Date.parse(now.time);
  histories = new Map(now.breakers.map(breaker => {
    const totals = OUTCOMES.map(outcome => breaker[`${outcome}Calls`]);
    const last = histories.get(breaker.name);
    const samples = last ? last.samples.filter(sample => time - sample.to < SECONDS_PLOTTED * 1000) : [];
    if (last && time > last.time) {
      const rates = totals.map((total, index) => Math.max(0, total - last.totals[index]) * 1000 / (time - last.time));
      samples.push({ from: last.time, to: time, rates });
    }
    return [breaker.name, { time, totals, samples }];
  }));
}

// Successes rise from the axis, and failures and rejections hang below it.
function plot({ time, samples }) {
  const [width, axis] = [360, 24];
  const peak = Math.max(0, ...samples.map(({ rates: [good, failed, rejected] }) => Math.max(good, failed + rejected)));
  const x = at => Math.max(0, width - (time - at) / 1000 / SECONDS_PLOTTED * width);
  const height = rate => rate && Math.max(2, rate / peak * (axis - 2));
  const bars = [[], [], []];
  for (const { from, to, rates } of samples) {
    const [good, failed, rejected] = rates.map(height);
    [[axis, -good], [axis, failed], [axis + failed, rejected]].forEach(([y, tall], outcome) =>
      tall && bars[outcome].push(`M${x(from)} ${y}v${tall}H${Math.max(x(from), x(to) - 1)}V${y}z`));
  }
  const scale = peak ? `peak ${rounded(peak)} calls/s` : 'no calls';
  return svg('svg', { class: 'plot', viewBox: `0 0 ${width} ${2 * axis}`, role: 'img', 'aria-label': scale },
    svg('path', { class: 'axis', d: `M0 ${axis}H${width}` }),
    OUTCOMES.map((outcome, index) => svg('path', { class: outcome, d: bars[index].join('') })),
    svg('text', { x: 0, y: 2 * axis - 2 }, scale));
}

// Breakers.

function note(breaker) {
  if (breaker.auto) {
    // The parent of keyed breakers usually gets no call, and has nothing to explain.
    const inUse = breaker.state !== 'CLOSED' || breaker.auto.running || breaker.successfulCalls || breaker.failedCalls;
    return inUse ? breaker.auto.explanation : '';
  }
  if (breaker.state === 'CLOSED') {
    return breaker.consecutiveFailures ? `${digits(breaker.consecutiveFailures)} failed in a row` : '';
  }
  if (breaker.forced) {
    return 'held open until reset';
  }
  const next = breaker.state === 'OPEN' ? `probe in ${Math.ceil(breaker.retryAfterMillis / 1000)} s` : 'ready to probe';
  return breaker.lastFailure ? `${next} · ${breaker.lastFailure}` : next;
}

function detail({ transitions, lastFailure, settings, auto, observations, ignoredCalls }) {
  return html('div', { class: 'detail' },
    html('div', {},
      lastFailure && [html('h3', {}, 'Last failure'), html('p', {}, lastFailure)],
      html('h3', {}, 'Transitions, newest first'),
      html('div', { class: 'transitions' }, transitions.length ? [...transitions].reverse().map(({ time, to, cause }) =>
        [html('time', { title: time }, clock(time)), badge(to), span('cause', cause)]) : 'None yet.')),
    html('div', {},
      auto && [html('h3', {}, 'Auto'), facts([
        ['usual latency', auto.usualLatencyMillis === null ? 'not known' : `${rounded(auto.usualLatencyMillis)} ms`],
        ['usual rate', `${rounded(auto.usualRate)} calls/s`],
        ['running', digits(auto.running)],
        ['overdue', digits(auto.overdue)],
        ['limit', auto.limit === null ? 'none' : digits(auto.limit)],
      ])],
      html('h3', {}, 'Settings'), facts(Object.entries(settings)),
      ignoredCalls > 0 && facts([['ignored calls', digits(ignoredCalls)]]),
      observations && [html('h3', {}, `Measured over ${digits(observations.calls)} calls`), facts([
        ['failure rate', `${observations.failureRate}%`],
        ['longest failure streak', observations.longestFailureStreak],
        ['peak concurrency', observations.peakConcurrency],
        ...Object.entries(observations.latencyMillis).map(([name, millis]) => [`latency ${name}`, `${digits(millis)} ms`]),
      ])]));
}

function breakerRow(breaker, _, shown) {
  const open = view.expanded.get(breaker.name) ?? (shown.length <= FEW_BREAKERS && breaker.transitions.length > 0);
  return html('details', { open: open && '', 'data-breaker': breaker.name },
    html('summary', { class: 'breaker-row' },
      badge(breaker.state),
      html('span', {}, span('name', breaker.name),
        breaker.auto && span('tag', 'auto'),
        breaker.forced && span('tag', 'forced'), breaker.observed && span('tag', 'observing'),
        breaker.openedByFleet && span('tag', 'by the fleet'),
        span(breaker.auto ? 'explanation muted' : 'note muted', note(breaker))),
      plot(histories.get(breaker.name)),
      OUTCOMES.map(outcome => number(breaker[`${outcome}Calls`]))),
    open && detail(breaker));
}

function stateButton(state, count) {
  return html('button',
    { class: `badge ${state} ${count ? '' : 'zero'}`, 'data-state': state, 'aria-pressed': `${view.state === state}` },
    shape(state), `${digits(count)} ${WORDS[state].toLowerCase()}`);
}

function showBreakers(breakers) {
  const trouble = breaker => breaker.state !== 'CLOSED' ? 2 : Math.min(1, breaker.consecutiveFailures);
  show('states', STATES.map(state => stateButton(state, breakers.filter(breaker => breaker.state === state).length)));
  show('map', breakers.length > ROWS_PER_PAGE && breakers.length <= MAX_MAPPED && breakers.map(({ name, state }) =>
    html('span', { class: `shape ${state}`, title: name, 'data-find': name })));
  paged('breakers', breakers.filter(breaker => !view.state || breaker.state === view.state)
    .sort((a, b) => trouble(b) - trouble(a)), breakerRow);
}

// Rules.

const standing = rule => rule.mode === 'off' ? 'OFF' : rule.status;
const some = names => names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${digits(names.length - 3)} more` : '');

function ruleRow(rule) {
  const covers = standing(rule) === 'WAITING' ? 'no matching class has loaded yet' : some(rule.methods);
  return html('div', { class: 'rule-row' },
    badge(standing(rule)),
    html('div', {}, span('name', rule.name),
      rule.mode === 'observe' && span('tag', 'observing'), rule.injecting && span('tag', 'injecting faults'),
      html('div', { class: 'methods muted' }, covers),
      rule.breaker !== rule.name && html('div', { class: 'methods muted' }, `breaker ${rule.breaker}`)),
    html('div', {}, rule.fallbacks.length ? rule.fallbacks.map(({ name, answered, failed, skipped }) =>
      html('div', { class: 'fallback' }, html('span', {}, name), [answered, failed, skipped].map(number)))
      : span('zero', 'none')),
    rule.problems.map(problem => notice('FAILED', 'Problem:', problem)));
}

function showRules(rules) {
  const trouble = rule => ['OFF', 'ACTIVE', 'WAITING', 'FAILED'].indexOf(standing(rule)) + (rule.problems.length && 4);
  paged('rules', rules.sort((a, b) => trouble(b) - trouble(a)), ruleRow);
}

function showAlerts() {
  const aboutRules = (tone, title, test) => {
    const names = report.rules.filter(test).map(rule => rule.name);
    return names.length > 0 && notice(tone, title, some(names));
  };
  show('alerts',
    !reachable && notice('FAILED', 'The agent does not answer.', `This is how things stood at ${clock(report.time)}.`),
    report.lastReloadError && notice('FAILED', 'The config was not reloaded.', report.lastReloadError),
    report.fleet && (report.fleet.connected
      ? notice('ACTIVE', 'Connected to the fleet:', `group ${report.fleet.group}, quorum ${report.fleet.quorum}.`)
      : notice('FAILED', 'Not connected to the fleet.', 'This JVM is on its own until Redis is back.')),
    aboutRules('FAILED', 'Injecting faults on purpose:', rule => rule.injecting),
    aboutRules('FAILED', 'Rules with problems:', rule => rule.problems.length),
    aboutRules('WAITING', 'Rules that protect nothing yet:', rule => standing(rule) === 'WAITING'));
}

function render() {
  if (!report) {
    return;
  }
  const search = document.getElementById('search').value.toLowerCase();
  const found = ({ name }) => name.toLowerCase().includes(search);
  const tripped = report.breakers.filter(breaker => breaker.state !== 'CLOSED').length;
  document.title = tripped ? `(${tripped} not closed) Retrofuse` : 'Retrofuse';
  document.body.classList.toggle('stale', !reachable);
  show('source', `${report.version} · ${report.configPath}`);
  show('pulse', reachable ? `Live · ${clock(report.time)}` : 'Reconnecting');
  showAlerts();
  showBreakers(report.breakers.filter(found));
  showRules(report.rules.filter(found));
}

async function refresh() {
  try {
    report = await (await fetch('status', { signal: AbortSignal.timeout(10000) })).json();
    reachable = true;
    remember(report);
  } catch {
    reachable = false;
  }
  setTimeout(refresh, 1000);
  render();
}

document.addEventListener('input', render);
document.addEventListener('click', event => {
  const target = event.target.closest('summary, button, [data-find]');
  if (!target) {
    return;
  }
  const { state, more, find } = target.dataset;
  if (state) {
    view.state = view.state === state ? null : state;
  } else if (more) {
    view[more] += 5 * ROWS_PER_PAGE;
  } else if (find) {
    document.getElementById('search').value = find;
    view.state = null;
  } else {
    event.preventDefault();
    view.expanded.set(target.parentNode.dataset.breaker, !target.parentNode.open);
  }
  render();
});
refresh();
