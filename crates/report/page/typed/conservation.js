// The family-by-species matrix, and what a complex's page says of its family and its sources.

const FAMILY_PAGE_SIZE = 25;
/** With more species, their names are set upright. */
const MAX_HORIZONTAL_SPECIES = 6;

/** @type {Record<string, { name: string, symbol: string, meaning: string }>} By the letters of `Family.states`. */
const STATES = {
  o: { name: "observed", symbol: "●", meaning: "The species' own interactions show the complex." },
  i: { name: "inferred", symbol: "○", meaning: "Its proteins are there, and their homologues form the complex in another species." },
  p: { name: "partial", symbol: "◐", meaning: "The species has homologues of only part of the complex." },
  a: { name: "absent", symbol: "–", meaning: "The proteome has no homologues of the members." },
  " ": { name: "unknown", symbol: "?", meaning: "The inputs cannot tell. Give the species' proteome and its similarities." },
};

const LIST_FORMAT = new Intl.ListFormat("en-GB");

/** @param {number[]} indices */
const nameSpecies = (indices) => LIST_FORMAT.format(indices.map((index) => networks[index].name));

/**
 * "inferred from yeast and human" for an inferred complex, or else false.
 * @param {Cluster} cluster
 */
function describeInference({ is_inferred: isInferred, sources = [] }) {
  return isInferred === true && describeMemberEvidence(sources);
}

/**
 * Whether a member was observed in its complex, or else from which species it is inferred.
 * @param {number[] | undefined} sources
 */
const describeMemberEvidence = (sources) => (sources ? `inferred${sources.length > 0 ? ` from ${nameSpecies(sources)}` : ""}` : "observed");

/**
 * What the species at `index` has of `family`, in a sentence.
 * @param {Family} family
 * @param {number} index
 */
function describeEntry(family, index) {
  const state = STATES[family.states[index]];
  const reference = clusters[family.reference];
  const listLabels = (/** @type {number[]} */ proteins) => proteins.map(labelOf).join(", ");
  const missing = state.name === "absent" ? reference.members : family.missing[index];
  return [
    `${family.name} is ${state.name} in ${networks[index].name}. ${state.meaning}`,
    family.proteins[index].length > 0 && `Homologues: ${listLabels(family.proteins[index])}.`,
    missing.length > 0 && `Missing, as named in ${reference.networks[0].name}: ${listLabels(missing)}.`,
  ].filter(Boolean).join(" ");
}

/**
 * A link to the species' complex of `family`, or else a button that writes what it has into `note`.
 * @param {Family} family
 * @param {number} index
 * @param {HTMLElement} note
 */
function drawStateCell(family, index, note) {
  const [{ name, symbol }, complex, title] = [STATES[family.states[index]], family.complexes[index], describeEntry(family, index)];
  const attributes = { class: `state ${name}`, title, "aria-label": `${name} in ${networks[index].name}` };
  const content = networks.length > MAX_HORIZONTAL_SPECIES ? symbol : `${symbol} ${name}`;
  if (complex != null) return html("a", { ...attributes, href: `#${clusters[complex].id}` }, content);
  return html("button", { ...attributes, type: "button", onclick: () => show(note, title) }, content);
}

/**
 * @param {Family[]} families
 * @param {HTMLElement} note
 */
function drawMatrix(families, note) {
  const header = html("tr", {}, html("th", {}, "Family"), networks.map(({ name }) => html("th", {}, html("span", { title: name }, name))));
  const drawRow = (/** @type {Family} */ family) => {
    const label = html("td", {}, html("span", { class: "muted" }, `F${data.families.indexOf(family) + 1} `), family.name);
    return html("tr", {}, label, networks.map((_, index) => html("td", {}, drawStateCell(family, index, note))));
  };
  const classes = networks.length > MAX_HORIZONTAL_SPECIES ? "matrix compact" : "matrix";
  return html("div", { class: "scrolls" }, html("table", { class: classes }, html("thead", {}, header), html("tbody", {}, families.map(drawRow))));
}

/**
 * The row of the matrix for the family of `cluster`.
 * @param {Cluster} cluster
 */
function drawFamily({ family }) {
  if (family == null) return null;
  const note = html("p", { class: "muted", role: "status" });
  return [html("h3", {}, "Its family in each species"), drawMatrix([data.families[family]], note), note];
}

function drawConservation() {
  const { families } = data;
  for (const element of [byId("conservation"), document.querySelector("nav [href='#conservation']")]) {
    element?.toggleAttribute("hidden", families.length === 0);
  }
  const search = /** @type {HTMLInputElement} */ (byId("family-search"));
  const pattern = /** @type {HTMLSelectElement} */ (byId("family-pattern"));
  const letters = new Set(families.map(({ states }) => states).join(""));
  const keys = Object.entries(STATES).filter(([letter]) => letter !== " " || letters.has(letter));
  const drawKey = (/** @type {typeof keys[0]} */ [, { name, symbol, meaning }]) =>
    html("div", {}, html("dt", { class: `state ${name}` }, `${symbol} ${name}`), html("dd", {}, meaning));
  show(byId("states"), keys.map(drawKey));

  let limit = FAMILY_PAGE_SIZE;
  const draw = () => {
    const text = search.value.trim();
    const [proteins, expression] = [new Set(text ? proteinsCalled(text) : []), new RegExp(pattern.value)];
    const hasProtein = (/** @type {Family} */ family) =>
      proteins.size > 0 &&
      family.complexes.some((complex, index) => (complex == null ? family.proteins[index] : clusters[complex].members).some((protein) => proteins.has(protein)));
    const listed = families.filter((family) => expression.test(family.states) && (family.name.toLowerCase().includes(text.toLowerCase()) || hasProtein(family)));
    show(byId("matrix"), drawMatrix(listed.slice(0, limit), byId("family-note")));
    byId("family-count").textContent = `${grouped(Math.min(limit, listed.length))} of ${grouped(listed.length)} shown`;
    byId("more-families").hidden = listed.length <= limit;
  };
  byId("family-filters").addEventListener("input", () => {
    limit = FAMILY_PAGE_SIZE;
    draw();
  });
  byId("more-families").addEventListener("click", () => {
    limit *= 2;
    draw();
  });
  draw();
}

/**
 * The SVG text of an inferred complex for which the page holds no figure: its members, in a grid.
 * @param {Cluster} cluster
 */
function drawMemberGrid(cluster) {
  const [margin, top, rowHeight, { name: species, colour }] = [16, 30, 30, cluster.networks[0]];
  const labels = cluster.members.map((protein) => labelOf(protein).slice(0, 22));
  const nodeWidth = 14 + 9 * Math.max(...labels.map(({ length }) => length));
  const columnCount = Math.max(Math.floor(560 / (nodeWidth + 8)), 1);
  const [panelWidth, panelHeight] = [584, 60 + rowHeight * Math.ceil(labels.length / columnCount)];
  const [width, height] = [panelWidth + 2 * margin, top + panelHeight + 28 + 2 * margin];
  const paint = { fill: "#fdeee2", stroke: "#d55e00" };
  const drawNode = (/** @type {number} */ protein, /** @type {number} */ index) => {
    const [x, y] = [12 + Math.round(nodeWidth / 2) + (nodeWidth + 8) * (index % columnCount), 66 + rowHeight * Math.floor(index / columnCount)];
    const box = svg("rect", { x: -nodeWidth / 2, y: -10, width: nodeWidth, height: 20, rx: 10, ...paint });
    return svg("g", { "data-protein": protein, transform: `translate(${x} ${y})` }, svg("title", {}, data.proteins[protein]), box, svg("text", { y: 4 }, labels[index]));
  };
  const note = `${counted(labels.length, "protein")}; asmodel export --cluster ${cluster.id} also draws the borrowed interactions`;
  const key = [svg("rect", { y: -6, width: 26, height: 12, rx: 6, ...paint }), svg("text", { x: 32, y: 4 }, "Inferred member")];
  const body = svg(
    "g",
    { class: "body", transform: `translate(0 ${top})` },
    svg("rect", { class: "panel", width: panelWidth, height: panelHeight, rx: 8, fill: "#f8f9fb", stroke: colour }),
    svg("text", { x: 12, y: 21, "font-size": 13, "font-weight": "bold" }, species),
    svg("text", { class: "note", x: 12, y: 37, "font-size": 11.5, fill: "#5b6573" }, note),
    svg("g", { class: "nodes", "font-size": 12, "text-anchor": "middle" }, cluster.members.map(drawNode)),
    svg("g", { class: "legend", "font-size": 11.5, fill: "#5b6573" }, svg("g", { transform: `translate(0 ${panelHeight + 20})` }, key)),
  );
  const heading = svg("text", { y: 15 }, `Complex ${cluster.id} (${describeInference(cluster) || "inferred"})`);
  const content = svg("g", { transform: `translate(${margin} ${margin})` }, svg("g", { class: "title", "font-size": 15, "font-weight": "bold" }, heading), body);
  const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Arial, Helvetica, sans-serif", fill: "#1c2430" };
  return new XMLSerializer().serializeToString(svg("svg", attributes, svg("rect", { width, height, fill: "#fff" }), content));
}
