// Ranking the matches of a phrase, and grouping the complexes that a list hits.

/** How much a match counts by where it is. A cluster's own name counts fully. */
const SOURCE_WEIGHTS = { members: 0.9, known: 0.8, finding: 0.5, term: 0.25 };
/** Words that say nothing of which complex is meant. */
const STOP_WORDS = new Set(["complex", "the", "of", "and", "with"]);

/** @param {string} text */
const splitWords = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * How well `text` answers the query `words`, from 0 to 1. Whole words beat prefixes, which beat other substrings, and a
 * text with few other words beats a long one.
 * @param {string[]} words
 * @param {string} text
 */
function scoreText(words, text) {
  const own = splitWords(text).filter((word) => !STOP_WORDS.has(word) || words.includes(word));
  const scoreWord = (/** @type {string} */ word) => {
    if (own.includes(word)) return 1;
    if (own.some((other) => other.startsWith(word))) return 0.4;
    return own.some((other) => other.includes(word)) ? 0.05 : 0;
  };
  const isContiguous = ` ${own.join(" ")} `.includes(` ${words.join(" ")} `);
  const coverage = Math.min(words.length / Math.max(own.length, 1), 1);
  return Math.min(...words.map(scoreWord)) * (isContiguous ? 1 : 0.8) * (0.4 + 0.6 * coverage);
}

/**
 * The relevance to `phrase` of each cluster whose index is in `matches`.
 * @param {string} phrase
 * @param {{ clusters: Set<number>, terms: Set<number>, proteins: Set<number> }} matches
 */
function computeRelevance(phrase, matches) {
  const allWords = splitWords(phrase);
  const specificWords = allWords.filter((word) => !STOP_WORDS.has(word));
  const words = specificWords.length > 0 ? specificWords : allWords;
  const termScores = new Map([...matches.terms].map((term) => [term, scoreText(words, terms[term].name) || 1]));
  const scoreTerm = (/** @type {number} */ term) => termScores.get(term) ?? 0;
  const scoreProtein = (/** @type {number} */ protein) => {
    if (!matches.proteins.has(protein)) return 0;
    return labelOf(protein).toLowerCase().startsWith(phrase.toLowerCase()) ? 1 : 0.05;
  };
  const scoreCluster = (/** @type {Cluster} */ { name, members, known, findings, terms: enriched }) => {
    const memberScore = members.reduce((sum, protein) => sum + scoreProtein(protein), 0);
    const scores = [
      scoreText(words, name),
      (SOURCE_WEIGHTS.members * memberScore) / Math.sqrt(members.length * (memberScore + 1)),
      SOURCE_WEIGHTS.known * Math.max(0, ...known.map((match) => scoreText(words, match.name) * Math.sqrt(match.affinity))),
      SOURCE_WEIGHTS.finding * Math.max(0, ...findings.map(({ term }) => scoreTerm(term))),
      SOURCE_WEIGHTS.term * Math.max(0, ...enriched.map(scoreTerm)),
    ];
    // Rounded, so that the better complex wins among matches that are about as good.
    return Math.round(10 * Math.max(...scores));
  };
  return new Map([...matches.clusters].map((index) => [clusters[index], scoreCluster(clusters[index])]));
}

/**
 * The words of `phrase` that the name of some cluster has whole, if it is a few words that nothing matches together.
 * @param {string} phrase
 */
function findPartialPhrase(phrase) {
  const words = phrase.trim().split(/ +/);
  if (words.length < 2 || words.length > 6 || /[,;\t\n]/.test(phrase.trim())) return null;
  const names = [...clusters.flatMap(({ name, known }) => [name, ...known.map((match) => match.name)]), ...terms.map(({ name }) => name)];
  const vocabulary = new Set(names.flatMap(splitWords));
  const isDescriptive = (/** @type {string} */ word) => /\p{Ll}{3}/u.test(word) && !STOP_WORDS.has(word.toLowerCase());
  const known = words.filter((word) => isDescriptive(word) && proteinsCalled(word).length === 0 && vocabulary.has(word.toLowerCase()));
  const proteinCount = words.filter((word) => proteinsCalled(word).length > 0).length;
  return known.length >= Math.max(proteinCount, 1) ? known.join(" ") : null;
}

/**
 * The depth of each of `rows`, which are in the order of significance, with each complex under the first whose hits
 * are nested with its own. These are the groups of `asmodel query`.
 * @param {Cluster[]} rows
 */
function nestGroups(rows) {
  /** @type {Map<Cluster, Cluster[]>} */
  const groups = new Map();
  /** @type {Map<number, { leader: Cluster, hitCount: number, rank: number }[]>} */
  const earlierByProtein = new Map();
  rows.forEach((cluster, rank) => {
    const hits = cluster.members.filter(isHit);
    const earlier = hits.flatMap((protein) => earlierByProtein.get(protein) ?? []).sort((a, b) => a.rank - b.rank);
    const isNested = (/** @type {typeof earlier[0]} */ other) =>
      2 * (earlier.lastIndexOf(other) - earlier.indexOf(other) + 1) > Math.min(hits.length, other.hitCount);
    const entry = { leader: earlier.find(isNested)?.leader ?? cluster, hitCount: hits.length, rank };
    groups.set(entry.leader, [...(groups.get(entry.leader) ?? []), cluster]);
    for (const protein of hits) earlierByProtein.set(protein, [...(earlierByProtein.get(protein) ?? []), entry]);
  });
  return new Map([...groups].flatMap(([leader, members]) => members.map((cluster) => [cluster, cluster === leader ? 0 : 1])));
}
