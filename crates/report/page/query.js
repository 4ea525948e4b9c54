// The complexes that a list of genes hits. It repeats the crate `asmodel-query`, and the browser tests compare the two.

/** `text` without the quotes, brackets and separators that a spreadsheet, R or Python puts around a name. */
const unwrapped = (text) => text.replace(/^c\(/, "").replace(/^[\s"'“”‘’`[({,;]+|[\s"'“”‘’`\])},;]+$/g, "");

/** The distinct names in `text`. A word is cut at commas and the like only if it is no protein's name, as ADE5,7 is. */
function namesIn(text) {
  const known = (word) => [word, word.replace(/[,;]$/, ""), unwrapped(word)].find((form) => proteinsCalled(form).length > 0);
  const split = (word) => known(word) ?? word.split(/[,;]/).map((part) => known(part) ?? unwrapped(part));
  const names = text.split(/\s+/).flatMap(split).filter(Boolean);
  return [...new Set(names)];
}

/**
 * Tells the `names` apart as unknown, ambiguous or found. A name that several species have goes to the one that knows
 * most of the list, so that RAD51 in a human list is not also yeast's.
 */
function resolveNames(names) {
  const matches = names.map(proteinsCalled);
  const votes = new Map(networks.map((network) => [network, 0]));
  for (const proteins of matches) new Set(proteins.map(networkOf)).forEach((network) => votes.set(network, votes.get(network) + 1));
  const resolved = { proteins: new Set(), unknown: [], ambiguous: [] };
  matches.forEach((proteins, place) => {
    const most = Math.max(...proteins.map((protein) => votes.get(networkOf(protein))));
    const best = proteins.filter((protein) => votes.get(networkOf(protein)) === most);
    const sure = best.filter((protein) => best.every((other) => other === protein || networkOf(other) !== networkOf(protein)));
    sure.forEach((protein) => resolved.proteins.add(protein));
    if (proteins.length === 0) resolved.unknown.push(names[place]);
    else if (sure.length === 0) resolved.ambiguous.push({ name: names[place], proteins: best });
  });
  return resolved;
}

let lnFactorials;

function lnChoose(n, k) {
  if (!lnFactorials) {
    lnFactorials = new Float64Array(data.proteins.length + 1);
    for (let next = 1; next < lnFactorials.length; next++) lnFactorials[next] = lnFactorials[next - 1] + Math.log(next);
  }
  return lnFactorials[n] - lnFactorials[k] - lnFactorials[n - k];
}

/** ln P(X ≥ `hits`), where X counts the `marked` among `drawn` of `size` proteins. */
function lnTail(size, marked, drawn, hits) {
  const lnTerms = [];
  for (let x = hits; x <= Math.min(marked, drawn); x++) lnTerms.push(lnChoose(marked, x) + lnChoose(size - marked, drawn - x));
  const largest = lnTerms.reduce((a, b) => Math.max(a, b));
  const sum = lnTerms.reduce((total, lnTerm) => total + Math.exp(lnTerm - largest), 0);
  return Math.min(largest + Math.log(sum) - lnChoose(size, drawn), 0);
}

/** Each complex that holds any of the set `proteins`, with its `lnP` and its `lnQ` by Benjamini and Hochberg. */
function testComplexes(proteins) {
  const listed = new Map();
  for (const network of [...proteins].map(networkOf)) listed.set(network, (listed.get(network) ?? 0) + 1);
  const tested = ofKind.complex.filter((complex) => listed.has(complex.networks[0]));
  const tests = tested.flatMap((complex) => {
    const [network] = complex.networks;
    const hits = complex.members.filter((protein) => proteins.has(protein)).length;
    return hits > 0 ? [{ complex, lnP: lnTail(network.end - network.start, listed.get(network), complex.members.length, hits) }] : [];
  });
  tests.sort((a, b) => a.lnP - b.lnP);
  let least = 0;
  for (let rank = tests.length; rank > 0; rank--) {
    least = Math.min(least, tests[rank - 1].lnP + Math.log(tested.length / rank));
    tests[rank - 1].lnQ = least;
  }
  return new Map(tests.map((test) => [test.complex, test]));
}
