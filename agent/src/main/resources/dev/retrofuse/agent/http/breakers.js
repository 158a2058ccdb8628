// A breaker's row, and what opens under it.

/** What the page calls a breaker, most urgent first. Only the first two refuse calls because a dependency is down. */
const STANDINGS = ['OPEN', 'HALF_OPEN', 'TROUBLED', 'WOULD_OPEN', 'IDLE', 'CLOSED'];

function standingOf({ state, trouble, idle, observed }) {
  if (state === 'CLOSED') {
    return trouble ? 'TROUBLED' : 'CLOSED';
  }
  if (idle) {
    return 'IDLE';
  }
  return observed ? 'WOULD_OPEN' : state;
}

/** Lower comes first. Open and half-open are equal, so that a probe does not move its row. */
function rankOf(breaker) {
  const standing = standingOf(breaker);
  if (standing === 'CLOSED' && (breaker.forced || breaker.consecutiveFailures)) {
    return STANDINGS.indexOf('IDLE') - 0.5;
  }
  return STANDINGS.indexOf(standing === 'HALF_OPEN' ? 'OPEN' : standing);
}

/** What it is doing now. */
function activityOf({ state, forced, idle, auto, probeRunningMillis, retryAfterMillis, consecutiveFailures }) {
  if (forced) {
    return `held ${state === 'CLOSED' ? 'closed' : 'open'} until reset`;
  }
  if (state === 'CLOSED') {
    return consecutiveFailures && !auto ? `${digits(consecutiveFailures)} failed in a row` : '';
  }
  if (idle) {
    return `${WORDS[state].toLowerCase()}, but no call needs it`;
  }
  if (probeRunningMillis !== null) {
    return `probe running for ${duration(probeRunningMillis)}`;
  }
  if (auto) {
    return '';
  }
  return state === 'OPEN' ? `probe in ${duration(retryAfterMillis + 999)}` : 'ready to probe';
}

function reasonOf({ idle, trouble, downSince, firstCause }, now) {
  if (trouble) {
    return [html('b', {}, 'closed, but'), ' ', shortened(trouble, LONGEST_REASON)];
  }
  return downSince && !idle && [
    html('b', {}, `down since ${moment(downSince)} (${duration(Date.parse(now) - Date.parse(downSince))})`),
    ' ', shortened(firstCause ?? '', LONGEST_REASON)];
}

function explanationOf({ auto, idle, forced, state, successfulCalls, failedCalls }) {
  // The parent of keyed breakers usually gets no call, and has nothing to explain.
  const isUsed = auto && (state !== 'CLOSED' || auto.running || successfulCalls || failedCalls);
  return isUsed && !idle && !forced && auto.explanation;
}

function breakerRow(breaker, isExpanded) {
  const standing = standingOf(breaker);
  const reason = reasonOf(breaker, feed.report.time);
  const explanation = explanationOf(breaker);
  const wouldReject = breaker.wouldRejectCalls;
  return html('details', { open: isExpanded && '', 'data-key': breaker.name },
    html('summary', { class: 'breaker-row' },
      badge(standing),
      span('subject', nameOf(breaker),
        breaker.auto && tag('auto'), breaker.forced && tag('forced'), breaker.observed && tag('observing'),
        breaker.openedByFleet && tag('by the fleet'),
        span('note muted', activityOf(breaker)),
        explanation && span('explanation muted', explanation)),
      plot(breaker.name, feed),
      number(breaker.successfulCalls, 'succeeded'),
      number(breaker.failedCalls, 'failed'),
      span('rejections', number(breaker.rejectedCalls - wouldReject, 'rejected'),
        wouldReject > 0 && span('would-reject muted', `would reject ${digits(wouldReject)}`)),
      reason && span(`reason ${standing}`, reason)),
    isExpanded && html('div', { class: 'detail' }, eventsOf(breaker), figuresOf(breaker)));
}

function eventsOf({ name, transitions, lastFailure, firstCause }) {
  const section = (title, text) => text && [html('h3', {}, title), html('p', {}, text)];
  const entry = ({ time, to, cause, observed }) => [
    html('time', { datetime: time }, moment(time)),
    badge(observed && to === 'OPEN' ? 'WOULD_OPEN' : to),
    span('cause', cause, observed && to !== 'OPEN' && ' (only observed)')];
  return html('div', {},
    section('Name', shortened(name) !== name && name),
    section('First cause', firstCause && shortened(firstCause, LONGEST_REASON) !== firstCause && firstCause),
    section('Last failure', lastFailure),
    html('h3', {}, 'Latest transitions, newest first'),
    html('div', { class: 'transitions' }, transitions.length ? [...transitions].reverse().map(entry) : 'None yet.'));
}

function figuresOf({ settings, auto, observations, rejections, ignoredCalls }) {
  const section = (title, pairs) => pairs?.length > 0 && [html('h3', {}, title), facts(pairs)];
  return html('div', {},
    section('Auto', auto && [
      ['usual latency', auto.usualLatencyMillis === null ? 'not known' : latency(auto.usualLatencyMillis)],
      ['usual rate', `${rounded(auto.usualRate)} calls/s`],
      ['running', digits(auto.running)],
      ['overdue', digits(auto.overdue)],
      ['limit', auto.limit === null ? 'none' : digits(auto.limit)],
    ]),
    section('Rejected, by reason',
      Object.entries(rejections).filter(([, calls]) => calls).map(([reason, calls]) => [reason, digits(calls)])),
    section('Settings', Object.entries(settings)),
    ignoredCalls > 0 && facts([['ignored calls', digits(ignoredCalls)]]),
    observations && section(`Measured over ${digits(observations.calls)} calls`, [
      ['failure rate', `${observations.failureRate}%`],
      ['longest failure streak', digits(observations.longestFailureStreak)],
      ['peak concurrency', digits(observations.peakConcurrency)],
      ...Object.entries(observations.latencyMillis).map(([name, millis]) => [`latency ${name}`, latency(millis)]),
    ]));
}
