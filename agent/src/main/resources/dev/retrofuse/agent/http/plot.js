// One breaker's calls a second. Successes rise from the axis, and the rest hang below it.

const PLOTTED = ['successful', 'failed', 'rejected', 'wouldReject'];
const PLOT = { width: 360, axis: 22, millis: 15 * 60 * 1000 };

/** The intervals that fall within the plot, each with its rates in the order of PLOTTED. */
function intervalsOf(name, history, now) {
  const calls = history?.byName.get(name);
  if (!calls) {
    return [];
  }
  return history.times.slice(1).map((to, index) => {
    const from = history.times[index];
    // One call in an interval that has just begun is not a peak.
    const seconds = Math.max(1, (to - from) / 1000);
    return { from, to, rates: PLOTTED.map(outcome => calls[outcome][index] / seconds) };
  }).filter(({ to }) => now - to < PLOT.millis);
}

function plot(name, { history, report }) {
  const { width, axis, millis } = PLOT;
  const now = Math.max(Date.parse(report.time), history?.times.at(-1) ?? 0);
  const intervals = intervalsOf(name, history, now);
  const peak = Math.max(0, ...intervals.map(({ rates: [good, ...bad] }) => Math.max(good, bad.reduce((a, b) => a + b))));
  const x = time => Math.max(0, width - (now - time) / millis * width);
  const bars = PLOTTED.map(() => '');
  for (const { from, to, rates } of intervals) {
    const wide = Math.max(2, x(to) - x(from) - 0.7);
    const left = Math.min(x(from), width - wide);
    let depth = axis;
    rates.forEach((rate, outcome) => {
      const tall = rate && Math.max(1.5, rate / peak * (axis - 3));
      const top = outcome ? depth : axis - tall;
      bars[outcome] += tall ? `M${left.toFixed(1)} ${top.toFixed(1)}h${wide.toFixed(1)}v${tall.toFixed(1)}H${left.toFixed(1)}z` : '';
      depth += outcome ? tall : 0;
    });
  }
  const scale = peak ? `peak ${rounded(peak)} calls/s` : history ? 'no calls' : 'no history yet';
  return svg('svg', { class: 'plot', viewBox: `0 0 ${width} ${2 * axis}`, role: 'img', 'aria-label': scale },
    svg('path', { class: 'axis', d: `M0 ${axis}H${width}` }),
    PLOTTED.map((outcome, index) => svg('path', { class: outcome, d: bars[index] })),
    svg('text', { x: 0, y: 2 * axis - 2 }, scale));
}
