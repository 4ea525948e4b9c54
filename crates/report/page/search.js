// Reading the search box: as names of proteins and clusters, or as a phrase.

const indicesWhere = (list, test) => list.flatMap((item, index) => (test(item, index) ? [index] : []));

const clusterCalled = (name) => clusterById.get(name.toUpperCase());

/** What holds every word of `phrase`: names of clusters and GO terms and, for a single word, names of proteins. */
function matchPhrase(phrase) {
  const words = phrase.toLowerCase().split(/[\s,;"“”()]+/).filter(Boolean);
  const mentions = (text) => words.length > 0 && words.every((word) => text.toLowerCase().includes(word));
  const namesOf = (protein) => [data.proteins[protein], data.symbols[protein], ...data.aliases[protein], ...data.synonyms[protein]];
  return {
    proteins: new Set(words.length === 1 ? indicesWhere(data.proteins, (_, protein) => namesOf(protein).some(mentions)) : []),
    terms: new Set(indicesWhere(terms, (term) => mentions(term.name) || term.id.toLowerCase() === words.join())),
    clusters: new Set(indicesWhere(clusters, ({ name, known }) => mentions(name) || known.some(({ name }) => mentions(name)))),
  };
}

/** Whole names only, so RAD5 does not bring RAD51. C3 is both a gene and a complex, but in a list it is the gene. */
function matchNames(names) {
  const isCluster = (name) => clusterCalled(name) && (names.length === 1 || proteinsCalled(name).length === 0);
  const resolved = resolveNames(names);
  const isList = names.length > 1 && resolved.proteins.size > 0;
  // One ambiguous name shows every protein that it may mean. A list is tested, so it leaves them out.
  if (names.length === 1) resolved.ambiguous.splice(0).forEach(({ proteins }) => proteins.forEach((protein) => resolved.proteins.add(protein)));
  return {
    ...resolved,
    names,
    unknown: resolved.unknown.filter((name) => !isCluster(name)),
    terms: new Set(),
    clusters: new Set(names.filter(isCluster).map((name) => clusterCalled(name).index)),
    tests: isList ? testComplexes(resolved.proteins) : null,
  };
}

/** The proteins, terms and clusters that `text` matches, or null if it is empty. Only a match by `names` has those. */
function search(text) {
  if (!text.trim()) return null;
  const table = readPastedTable(text);
  const names = table?.names ?? (proteinsCalled(text.trim()).length > 0 ? [text.trim()] : namesIn(text));
  const isKnown = (name) => proteinsCalled(name).length > 0 || clusterCalled(name);
  const tryPhrase = (phrase) => {
    const found = phrase && matchPhrase(phrase);
    return found && Object.values(found).some(({ size }) => size > 0) && { ...found, phrase };
  };
  const mayBePhrase = !table && !text.trim().includes("\n") && !(names.length > 0 && names.every(isKnown));
  const hits = (mayBePhrase && (tryPhrase(unwrapped(text)) || tryPhrase(findPartialPhrase(text)))) || { ...matchNames(names), table };
  if (table?.numericColumns.length > 0 && coversMostProteins(hits.proteins)) {
    return { proteins: new Set(), terms: new Set(), clusters: new Set(), scoreTable: table };
  }
  for (const { index, members, terms } of clusters) {
    if (members.some((protein) => hits.proteins.has(protein)) || terms.some((term) => hits.terms.has(term))) {
      hits.clusters.add(index);
    }
  }
  if (hits.phrase) Object.assign(hits, { relevance: computeRelevance(hits.phrase, hits), isPartial: hits.phrase !== unwrapped(text) });
  return hits;
}
