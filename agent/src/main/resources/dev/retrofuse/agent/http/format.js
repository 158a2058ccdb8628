// How numbers, times, names and states are written.

const LONGEST_NAME = 80;
const LONGEST_REASON = 280;
const WORDS = {
  OPEN: 'Open', HALF_OPEN: 'Half-open', TROUBLED: 'In trouble', WOULD_OPEN: 'Would open', IDLE: 'Idle', CLOSED: 'Closed',
  ACTIVE: 'Active', WAITING: 'Waiting', FAILED: 'Failed', OFF: 'Off',
};
const DATE_AND_TIME = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric', month: 'short', year: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit', timeZoneName: 'short',
});

const digits = value => value.toLocaleString('en');
const rounded = value => value.toLocaleString('en', { maximumSignificantDigits: 2 });
const moment = time => DATE_AND_TIME.format(new Date(time));

function latency(millis) {
  const shown = Number(millis.toPrecision(2));
  if (shown >= 1000) {
    return `${rounded(shown / 1000)} s`;
  }
  return shown >= 1 ? `${rounded(shown)} ms` : `${rounded(shown * 1000)} µs`;
}

function duration(millis) {
  const seconds = Math.max(0, Math.floor(millis / 1000));
  const [minutes, hours, days] = [60, 3600, 86400].map(unit => Math.floor(seconds / unit));
  if (hours) {
    return days ? `${days} d ${hours % 24} h` : `${hours} h ${minutes % 60} min`;
  }
  return minutes ? `${minutes} min` : `${seconds} s`;
}

/** Leaves out the middle, since keys and messages often differ only at the end. */
function shortened(text, longest = LONGEST_NAME) {
  const letters = [...text];
  return letters.length <= longest
    ? text : `${letters.slice(0, longest * 3 / 4).join('')}…${letters.slice(-longest / 4).join('')}`;
}

const some = names => names.slice(0, 3).map(name => shortened(name)).join(', ')
  + (names.length > 3 ? ` and ${digits(names.length - 3)} more` : '');

const shape = standing => span(`shape ${standing}`);
const badge = standing => span(`badge ${standing}`, shape(standing), WORDS[standing]);
const tag = text => span('tag', text);
const nameOf = ({ name }) => html('span', { class: 'name', title: name }, shortened(name));
const number = (value, label) => html('span', { class: value ? 'number' : 'number zero', 'data-label': label }, digits(value));
const facts = pairs => html('dl', {}, pairs.map(([name, value]) => [html('dt', {}, name), html('dd', {}, `${value}`)]));
const notice = (tone, title, ...text) => html('p', { class: `alert ${tone}` }, html('b', {}, title), ' ', ...text);

/** Any number of lines, in a box that scrolls once it has a few. */
const scrolling = lines => html('span', { class: 'lines', tabindex: 0 }, lines.join('\n'));
