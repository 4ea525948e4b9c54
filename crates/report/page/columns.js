// The columns of the table of clusters.

/** More than fit on a row. */
const MEMBERS_IN_ROW = 14;

const isHit = (protein) => list.hits?.proteins.has(protein) ?? false;

const testOf = (cluster) => list.hits.tests.get(cluster) ?? { lnP: 0, lnQ: 0 };

/** `key` sorts, and `first` is the direction of the first click. A minor column is hidden where room is short. */
const COLUMNS = {
  id: { title: "ID", key: (cluster) => cluster.index, first: 1, cell: idCell },
  name: { title: "Cluster", key: (cluster) => cluster.name.toLowerCase() || "\uffff", first: 1, cell: nameCell, class: "wide" },
  size: numberColumn("Size", "Proteins", (cluster) => cluster.members.length),
  score: numberColumn("Score", "Strength of the evidence", (cluster) => cluster.score, formatScore),
  confidence: numberColumn("Conf.", "Estimated chance of matching a curated complex", (cluster) => cluster.confidence ?? 0, (share) => share.toFixed(2)),
  paired: numberColumn("Paired", "Members that have a homologue on another side", (cluster) => cluster.score, formatShare),
  fdr: { ...numberColumn("FDR", "Estimated false discovery rate", (cluster) => cluster.fdr, formatFdr), first: 1 },
  observed: minor(numberColumn("Obs.", "Interactions observed among its members", (cluster) => cluster.observed)),
  borrowed: minor(numberColumn("Borr.", "Interactions borrowed from another species", (cluster) => cluster.borrowed)),
  pairs: numberColumn("Pairs", "Pairs of homologous members", (cluster) => cluster.pairs),
  shared: minor(numberColumn("Shared", "Interactions observed on both sides", (cluster) => cluster.observed)),
  complexes: numberColumn("Complexes", "Complexes that lie mostly in it", (cluster) => cluster.related.length),
  hits: numberColumn("Hits", "Members that are in your list", (cluster) => cluster.members.filter(isHit).length),
  q: {
    ...numberColumn(data.sides ? "List q" : "q-value", "Enrichment for your list, corrected for the number of complexes", (cluster) => testOf(cluster).lnP),
    cell: (cluster) => formatLogarithm(testOf(cluster).lnQ / Math.LN10),
    first: 1,
  },
  change: {
    ...numberColumn("Change q", "The q-value of a difference between the two sides", ({ change }) => change.log_q, formatLogarithm),
    first: 1,
  },
  relevance: { key: (cluster) => list.hits.relevance.get(cluster), first: -1 },
  changeRank: { key: computeChangeRank, first: 1 },
};

/** The names of the columns for clusters of this `kind`. */
function columnsOf(kind) {
  if (list.hits?.tests) return ["id", "name", "size", "hits", ...(kind === "complex" ? ["q"] : []), ...(data.sides ? ["change"] : [])];
  if (kind === "conserved") return ["id", "name", "size", "pairs", "paired", "shared"];
  if (kind === "module") return ["id", "name", "size", "observed", "complexes"];
  if (data.sides) return ["id", "name", "size", "change"];
  const rating = complexesHave("confidence") ? "confidence" : "score";
  return ["id", "name", "size", rating, "fdr", "observed", ...(networks.length > 1 ? ["borrowed"] : [])];
}

function numberColumn(title, hint, key, format = grouped) {
  return { title, hint, key, first: -1, cell: (cluster) => format(key(cluster)), class: "number" };
}

function minor(column) {
  return { ...column, class: `${column.class} minor` };
}

function idCell(cluster) {
  return html("a", { href: `#${cluster.id}`, tabindex: -1 }, cluster.id);
}

/** Short words for what a reader should know of a complex before opening it. */
function tagsOf(cluster) {
  const side = cluster.change?.side;
  const status = side == null ? statusOf(cluster) : `only in ${abbreviateSide(side)}`;
  return [
    status && html("span", { class: `tag ${statusOf(cluster)}` }, status),
    drawMissingTags(cluster),
    drawParalogueTag(cluster),
    cluster.is_inferred && html("span", { class: "tag borrowed" }, describeInference(cluster)),
  ];
}

/** Its name over its members, with the members that were searched for first. `depth` counts the rows that it is under. */
function nameCell(cluster, depth) {
  const members = [...cluster.members.filter(isHit), ...cluster.members.filter((protein) => !isHit(protein))];
  const labels = joined(
    members.slice(0, MEMBERS_IN_ROW).map((protein) => html(isHit(protein) ? "mark" : "span", {}, labelOf(protein))),
    ", ",
  );
  const where = networks.length > 1 && (cluster.networks.length === 1 ? networkLabel(cluster.networks[0]) : networkShares(cluster));
  const parent = depth === 0 && cluster.parent != null && `part of ${clusters[cluster.parent].id}`;
  const notes = [tagsOf(cluster), joined([parent, where, cluster.name && labels].filter(Boolean), " · ")];
  return html(
    "div",
    { class: depth > 0 ? "part" : null, style: `--depth:${depth}` },
    html("div", { class: cluster.name ? "name" : null, title: cluster.name || null }, cluster.name || labels),
    html("div", { class: cluster.change || cluster.is_inferred ? "muted wraps" : "muted" }, notes),
  );
}

function networkShares(cluster) {
  const share = (network) =>
    html("span", { class: "share", title: network.name }, dot(network.colour), grouped(shareOf(cluster, network).length));
  return cluster.networks.length > 6 ? `${cluster.networks.length} species` : cluster.networks.map(share);
}
