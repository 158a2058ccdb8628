// Puts the page together from the latest report and from what the reader has chosen.

const ROWS_PER_PAGE = 20;
const MAX_MAPPED = 5000;
const ALWAYS_COUNTED = ['OPEN', 'HALF_OPEN', 'CLOSED'];

const view = { search: '', standing: null, breakers: ROWS_PER_PAGE, rules: ROWS_PER_PAGE, expanded: new Set() };

const breakerRows = () => [...document.querySelectorAll('#breakers > details')];
const sortedBy = (rank, items) => [...items].sort((a, b) => rank(a) - rank(b));

function showPage(list, rows, hidden) {
  show(list, rows,
    hidden > 0 && html('button', { class: 'more', 'data-key': '\0more', 'data-more': list },
      `Show more (${digits(hidden)} not shown)`),
    !rows.length && html('p', { class: 'more muted' }, 'None.'));
}

/** The rows that are held keep their positions, even if they no longer pass the filter or would be on a later page. */
function showBreakers(found, held) {
  const ordered = sortedBy(rankOf,
    found.filter(breaker => !held.has(breaker.name) && (!view.standing || standingOf(breaker) === view.standing)));
  held.forEach((position, name) => {
    const breaker = feed.report.breakers.find(each => each.name === name);
    if (breaker) {
      ordered.splice(position, 0, breaker);
    }
  });
  const rows = ordered.slice(0, view.breakers).map(breaker => breakerRow(breaker, view.expanded.has(breaker.name)));
  showPage('breakers', rows, ordered.length - rows.length);
}

function showRules(found) {
  showPage('rules', sortedBy(ruleRankOf, found).slice(0, view.rules).map(ruleRow), found.length - view.rules);
}

function showTotals(totals) {
  const isShown = standing => totals[standing] || ALWAYS_COUNTED.includes(standing) || view.standing === standing;
  show('states', STANDINGS.filter(isShown).map(standing => html('button', {
    class: `badge ${standing} ${totals[standing] ? '' : 'zero'}`,
    'data-key': standing,
    'data-standing': standing,
    'aria-pressed': `${view.standing === standing}`,
  }, shape(standing), `${digits(totals[standing])} ${WORDS[standing].toLowerCase()}`)));
}

function showMap(breakers) {
  show('map', breakers.length > ROWS_PER_PAGE && breakers.length <= MAX_MAPPED && breakers.map(breaker =>
    html('span', { class: `shape ${standingOf(breaker)}`, title: breaker.name, 'data-find': breaker.name })));
}

function showAlerts({ rules, lastReloadError, fleet }) {
  const aboutRules = (tone, title, test) => {
    const names = rules.filter(test).map(rule => rule.name);
    return names.length > 0 && notice(tone, title, some(names));
  };
  const errors = lastReloadError?.split('\n');
  show('alerts',
    errors && notice('FAILED', 'The config file was refused. The old config is still in force.',
      errors.length > 1 && `${digits(errors.length)} errors:`, scrolling(errors)),
    fleet && (fleet.connected
      ? notice('ACTIVE', 'Connected to the fleet:', `group ${shortened(fleet.group)}, quorum ${fleet.quorum}.`)
      : notice('FAILED', 'Not connected to the fleet.', 'This JVM is on its own until Redis is back.')),
    aboutRules('FAILED', 'Injecting faults on purpose:', rule => rule.injecting),
    aboutRules('FAILED', 'Rules with problems:', rule => rule.problems.length),
    aboutRules('WAITING', 'Rules that protect nothing yet:', rule => ruleStandingOf(rule) === 'WAITING'));
}

function showFreshness({ report, staleBecause }, totals) {
  const counted = [[totals.OPEN + totals.HALF_OPEN, 'not closed'], [totals.TROUBLED, 'in trouble'], [totals.WOULD_OPEN, 'would open']];
  const summary = staleBecause
    ? 'NOT LIVE' : counted.filter(([count]) => count).map(([count, words]) => `${digits(count)} ${words}`).join(', ');
  document.title = summary ? `(${summary}) Retrofuse` : 'Retrofuse';
  document.body.classList.toggle('stale', Boolean(staleBecause));
  show('pulse', staleBecause ? 'Reconnecting' : report ? `Live · ${moment(report.time)}` : 'Connecting');
  show('stale', staleBecause && notice('FAILED', 'This page is not live.', staleBecause, ' ',
    report ? `It shows how things stood at ${moment(report.time)}.` : 'No report has come yet.'));
}

function showAll(held) {
  const { report } = feed;
  const totals = Object.fromEntries(STANDINGS.map(standing => [standing, 0]));
  report?.breakers.forEach(breaker => totals[standingOf(breaker)]++);
  showFreshness(feed, totals);
  if (report) {
    const found = filtered(report, view.search);
    show('source', `${report.version} · ${shortened(report.configPath)}`);
    showAlerts(report);
    showTotals(totals);
    showBreakers(found.breakers, held);
    showRules(found.rules);
    showMap(found.breakers);
    document.querySelector('main').hidden = false;
  }
}

/** Leaves each row that is focused or expanded where it is. */
function refresh() {
  const rows = breakerRows();
  const held = rows.filter(isInUse);
  const visible = held.filter(isOnScreen);
  keepingInPlace(visible.find(row => row.contains(document.activeElement)) ?? visible[0],
    () => showAll(new Map(held.map(row => [row.dataset.key, rows.indexOf(row)]))));
}

/** A new filter starts from a list in which nothing is held. */
function filterBy(choice) {
  Object.assign(view, choice);
  document.getElementById('search').value = view.search;
  keepingInPlace(null, () => showAll(new Map()));
}

function toggle(summary) {
  const { key } = summary.parentNode.dataset;
  if (!view.expanded.delete(key)) {
    view.expanded.add(key);
  }
  // Not every browser focuses what is clicked.
  summary.focus({ preventScroll: true });
  refresh();
}

document.addEventListener('input', event => filterBy({ search: event.target.value }));
document.addEventListener('click', event => {
  const target = event.target.closest('summary, button, [data-find]');
  const { standing, more, find } = target?.dataset ?? {};
  if (standing) {
    filterBy({ standing: view.standing === standing ? null : standing });
  } else if (more) {
    view[more] += 5 * ROWS_PER_PAGE;
    refresh();
  } else if (find) {
    filterBy({ search: find, standing: null });
    scrollTo(0, 0);
  } else if (target) {
    event.preventDefault();
    toggle(target);
  }
});
followStatus(refresh);
followHistory(refresh);
