// The chosen cluster: its heading and its evidence.

/** How many chips or rows are shown before a button offers the rest. */
const MOST_CHIPS = 300;
const MOST_MEMBER_ROWS = 30;

/** Shows `cluster`, or an empty card for null. */
async function drawDetail(cluster) {
  const figure = cluster && (await figureOf(cluster));
  if (cluster !== list.chosen) return;
  byId("actions").hidden = !cluster;
  if (!cluster) {
    byId("cluster-title").textContent = "No cluster to show";
    ["facts", "verdict", "figure", "evidence"].forEach((id) => show(byId(id)));
    return;
  }
  byId("cluster-title").textContent = `${KINDS[cluster.kind].one} ${cluster.id}${cluster.name && `: ${cluster.name}`}`;
  show(byId("facts"), tagsOf(cluster), factsOf(cluster).filter(Boolean).join(" · "));
  show(byId("verdict"), explainStatus(cluster));
  drawFigure(cluster, figure);
  const sections = [changes, relations, cluster.subunits ? memberTable : memberLists, drawFamily, knownComplexes, novelty, enrichedTerms, predictedFunctions, drawGlossary];
  show(byId("evidence"), sections.map((section) => section(cluster)));
}

function factsOf({ kind, members, observed, borrowed, pairs, score, fdr, confidence, change }) {
  const proteins = counted(members.length, "protein");
  const interactions = counted(observed, "interaction");
  if (kind === "module") return [proteins, `${interactions} inside`];
  if (kind === "conserved") {
    return [proteins, `${formatShare(score)} of them in ${counted(pairs, "homologue pair")}`, `${interactions} observed on both sides`];
  }
  if (change) {
    const sides = data.sides.map((name, side) => `${counted(change.observed[side], "interaction")} in ${name}`);
    return [proteins, ...sides, `q = ${formatLogarithm(change.log_q)}`];
  }
  const evidence = `${interactions} observed${networks.length > 1 ? `, ${grouped(borrowed)} borrowed` : ""}`;
  return [proteins, evidence, confidence != null && `confidence ${confidence.toFixed(2)}`, `score ${formatScore(score)}`, `estimated FDR ${formatFdr(fdr)}`];
}

/** A heading over `items`, each drawn by `chip`, or nothing if there is none. */
function chips(title, items, chip) {
  const drawn = items.map(chip);
  return items.length > 0 && [html("h3", {}, title), html("div", { class: "chips" }, drawn, foldAfter(MOST_CHIPS, drawn))];
}

/** A click searches for the protein, and opens `complex` if that is a cluster. */
function proteinChip(protein, complex) {
  return html(
    "button",
    { type: "button", class: "protein", "data-protein": protein, "data-opens": complex?.id, title: [...data.aliases[protein], ...data.synonyms[protein]].join(", ") || null },
    html(isHit(protein) ? "mark" : "span", {}, labelOf(protein)),
    labelOf(protein) !== data.proteins[protein] && html("span", { class: "muted" }, ` ${data.proteins[protein]}`),
  );
}

function clusterLink(cluster) {
  return html("a", { href: `#${cluster.id}` }, cluster.kind === "complex" && dot(cluster.networks[0].colour), `${cluster.id} ${cluster.name}`);
}

function changes({ change }) {
  return (
    change && [
      chips(`Lost in ${data.sides[1]}`, change.lost, proteinChip),
      chips(`Gained in ${data.sides[1]}`, change.gained, proteinChip),
      data.sides.map((name, side) => chips(`Not measured in ${name}`, change.unmeasured[side], proteinChip)),
    ]
  );
}

function novelty({ novelty }) {
  if (!novelty) return null;
  const known = novelty.reference.replace(/^#(\d+)$/, "no. $1 of the reference");
  return [chips(`Added to ${known}`, novelty.added, proteinChip), chips(`In ${known}, but missing here`, novelty.missing, proteinChip)];
}

function relations(cluster) {
  const titles = { conserved: "Conserved as", complex: "Its complexes", module: "Mostly in module" };
  return [
    chips("Part of", cluster.parent == null ? [] : [clusters[cluster.parent]], clusterLink),
    chips("Its parts", cluster.parts, clusterLink),
    Object.entries(titles).map(([kind, title]) => chips(title, relatedOf(cluster, kind), clusterLink)),
  ];
}

/** A table whose second column is the network, which is left out if `cluster` lies in one. */
function evidenceTable(cluster, columns, rows) {
  const cells = (row) => row.filter((_, place) => place !== 1 || cluster.networks.length > 1);
  return table(cells(columns), rows.map(cells));
}

function knownComplexes(cluster) {
  const { known } = cluster;
  const row = ({ name, number, network, shared, size, affinity }) => [
    name || `No. ${number} of the reference`,
    networkLabel(networks[network]),
    `${shared} of ${size}`,
    affinity.toFixed(2),
  ];
  const columns = ["Complex", "Network", "Its proteins found", "Affinity"];
  return known.length > 0 && [html("h3", {}, "Closest known complex"), evidenceTable(cluster, columns, known.map(row))];
}

function termLabel(term) {
  return [html(list.hits?.terms.has(term) ? "mark" : "span", {}, terms[term].name), " ", html("span", { class: "muted" }, terms[term].id)];
}

function enrichedTerms(cluster) {
  const row = ({ term, network, count, log_q }) => [
    termLabel(term),
    networkLabel(networks[network]),
    `${grouped(count)} of ${grouped(shareOf(cluster, networks[network]).length)}`,
    formatLogarithm(log_q),
  ];
  const shown = new Set(cluster.findings.map(({ term }) => term));
  const alsoFound = cluster.terms.filter((term) => !shown.has(term) && list.hits?.terms.has(term));
  return (
    cluster.findings.length > 0 && [
      html("h3", {}, `Enriched GO terms${shown.size < cluster.terms.length ? `, the best of ${cluster.terms.length}` : ""}`),
      evidenceTable(cluster, ["Term", "Network", "Members", "q-value"], cluster.findings.map(row)),
      chips("Other enriched terms that match the search", alsoFound, (term) => html("span", { title: terms[term].id }, terms[term].name)),
    ]
  );
}

/** The protein, the term, and how many of the complex's annotated members have the term. */
const predictionCells = ({ protein, complex, term, count, annotated }) => [proteinChip(protein, clusters[complex]), termLabel(term), `${count} of ${annotated}`];

function predictedFunctions(cluster) {
  const rows = predictions.filter(({ complex }) => complex === cluster.index).map(predictionCells);
  return rows.length > 0 && [html("h3", {}, "Predicted functions"), table(["Poorly annotated member", "Prediction", "Members with it"], rows)];
}

function memberLists(cluster) {
  const hitsFirst = (network) => shareOf(cluster, network).sort((a, b) => isHit(b) - isHit(a));
  return cluster.networks.map((network) => chips(`Members in ${network.name}`, hitsFirst(network), proteinChip));
}

/** The members that were searched for, and then the others by their support. */
function memberTable(cluster) {
  const members = cluster.members.map((protein, place) => ({ protein, ...cluster.subunits[place] }));
  members.sort((a, b) => isHit(b.protein) - isHit(a.protein) || b.support - a.support);
  const isShown = [true, true, true, cluster.networks[0].screens.length > 1, members.some(({ sources }) => sources)];
  const keepShown = (cells) => cells.filter((_, column) => isShown[column]);
  const observers = (seen) => seen.map((screen) => html("span", { class: "share", title: screens[screen].name }, dot(screens[screen].colour), html("span", {}, screens[screen].name)));
  const row = ({ protein, role, support, seen_by = [], sources }) => keepShown([proteinChip(protein), role, support.toFixed(2), observers(seen_by), describeMemberEvidence(sources)]);
  const drawn = table(keepShown(["Protein", "Role", "Support", "Seen in the complex by", "Evidence"]), members.map(row));
  drawn.id = "members";
  return [html("h3", {}, `Members in ${cluster.networks[0].name}`), drawn, foldAfter(MOST_MEMBER_ROWS, drawn.querySelector("tbody").rows)];
}
