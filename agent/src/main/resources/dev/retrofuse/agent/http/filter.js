// Finds breakers and rules by name, together with those that they work with.

const declaredName = breaker => breaker.parent ?? breaker.name;
const keyOf = breaker => breaker.name.slice(declaredName(breaker).length);
const breakersOf = rule => [rule.breaker, ...rule.fallbacks.map(fallback => fallback.breaker)].filter(Boolean);

/** A rule brings its breakers. A breaker brings its rules and their other breakers, but of those only its own key's. */
function filtered({ breakers, rules }, text) {
  // A name that was copied from the page may have been shortened.
  const parts = text.trim().toLowerCase().split('…');
  const matches = ({ name }) => parts.every(part => name.toLowerCase().includes(part));
  const found = new Set(breakers.filter(matches));
  const names = new Set(breakers.map(breaker => breaker.name));
  const keysFound = new Map([...found].map(breaker => [declaredName(breaker), new Set()]));
  found.forEach(breaker => keysFound.get(declaredName(breaker)).add(keyOf(breaker)));

  const withEveryKey = new Set();
  const withOneKey = new Set();
  const rulesFound = rules.filter(rule => matches(rule) || breakersOf(rule).some(name => keysFound.has(name)));
  for (const rule of rulesFound) {
    const keys = new Set(breakersOf(rule).flatMap(name => [...keysFound.get(name) ?? []]));
    for (const name of breakersOf(rule)) {
      if (matches(rule) || keys.has('')) {
        withEveryKey.add(name);
      } else {
        keys.forEach(key => withOneKey.add(names.has(name + key) ? name + key : name));
      }
    }
  }
  return {
    breakers: breakers.filter(each => found.has(each) || withEveryKey.has(declaredName(each)) || withOneKey.has(each.name)),
    rules: rulesFound,
  };
}
