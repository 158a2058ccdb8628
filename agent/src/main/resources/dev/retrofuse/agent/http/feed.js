// Reads from the agent, and notices when what comes back is not a fresh report.

const POLL_MILLIS = 1000;
const SILENT_MILLIS = 2000;
const SLOW_MILLIS = 10000;
const LONGEST_PATIENCE_MILLIS = 80000;
const TIMES_REMEMBERED = 60;

/** The history of more breakers than this is large, so it is read only as often as an interval ends. */
const MANY_BREAKERS = 100;
const INTERVAL_MILLIS = 10000;

/** The latest good answers, and why the report is stale: null while it is not. */
const feed = { report: null, history: null, staleBecause: null };

class BadAnswer extends Error {}

const pause = millis => new Promise(resolve => setTimeout(resolve, millis));
const isTime = text => typeof text === 'string' && !Number.isNaN(Date.parse(text));
const isListOf = (list, test) => Array.isArray(list) && list.every(each => typeof each?.name === 'string' && test(each));

const isReport = body => isTime(body?.time)
  && isListOf(body.breakers, breaker => breaker.state in WORDS && breaker.rejections && Array.isArray(breaker.transitions))
  && isListOf(body.rules, rule => [rule.methods, rule.problems, rule.fallbacks].every(Array.isArray));

const isHistory = body => Array.isArray(body?.times) && body.times.every(isTime)
  && isListOf(body.breakers, breaker => PLOTTED.every(outcome => Array.isArray(breaker[outcome])));

/** Returns a function that reads the route. It tells onLate of a delay, but goes on for as long as bytes arrive. */
function readerOf(route, isValid, onLate = () => {}) {
  let patience = SLOW_MILLIS;
  return async () => {
    const request = new AbortController();
    const slow = setTimeout(onLate, SLOW_MILLIS);
    let timers = [];
    const restartTimers = () => {
      timers.forEach(clearTimeout);
      timers = [setTimeout(onLate, SILENT_MILLIS), setTimeout(() => request.abort(), patience)];
    };
    try {
      restartTimers();
      const body = await readJson(await fetch(route, { cache: 'no-store', signal: request.signal }), restartTimers);
      if (!isValid(body)) {
        throw new BadAnswer('The answer is not the agent\'s report. A proxy may want you to log in again.');
      }
      return body;
    } finally {
      [slow, ...timers].forEach(clearTimeout);
      // The agent may only have needed longer.
      patience = request.signal.aborted ? Math.min(2 * patience, LONGEST_PATIENCE_MILLIS) : patience;
    }
  };
}

/** Null if the body is not JSON. */
async function readJson(response, onProgress) {
  if (response.status !== 200) {
    response.body?.cancel();
    throw new BadAnswer(`The answer was HTTP ${response.status}.`);
  }
  const chunks = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  for (let chunk = { value: '' }; !chunk.done; chunk = await chunks.read()) {
    onProgress();
    text += chunk.value;
  }
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

async function followStatus(onChange) {
  const setStale = reason => {
    feed.staleBecause = reason;
    queueMicrotask(onChange);
  };
  const read = readerOf('status', isReport, () => setStale('The agent\'s answer is late. Its JVM may be frozen.'));
  // Not only the latest time: several caches may take turns, and the agent's clock may be set back.
  let timesSeen = [];
  for (;;) {
    try {
      const report = await read();
      if (timesSeen.includes(report.time)) {
        throw new BadAnswer('The same report keeps coming. A proxy may be caching it.');
      }
      timesSeen = [report.time, ...timesSeen].slice(0, TIMES_REMEMBERED);
      feed.report = report;
      setStale(null);
    } catch (error) {
      setStale(error instanceof BadAnswer ? error.message : 'The agent does not answer.');
    }
    await pause(POLL_MILLIS);
  }
}

/** Apart from the status, so that neither delays the other. A history that cannot be read leaves the last one in place. */
async function followHistory(onChange) {
  const read = readerOf('history', isHistory);
  for (;;) {
    const body = await read().catch(() => null);
    if (body) {
      feed.history = { times: body.times.map(Date.parse), byName: new Map(body.breakers.map(each => [each.name, each])) };
      queueMicrotask(onChange);
    }
    await pause(body?.breakers.length > MANY_BREAKERS ? INTERVAL_MILLIS : POLL_MILLIS);
  }
}
