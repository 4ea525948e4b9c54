// The table of clusters: its tabs, filters and order.

const ROWS_AT_ONCE = 100;

/**
 * `tab` is the kind that the reader asked for, and `kind` the one shown, which differs while `tab` has no match.
 * `column` is null until a heading is clicked. `matching` counts the rows there would be without the filters.
 */
const list = { tab: "complex", kind: null, column: null, direction: 1, limit: ROWS_AT_ONCE, hits: null, rows: [], depths: new Map(), matching: 0, chosen: null };

const filterControls = () => [...byId("filters").querySelectorAll("input, select")];

const matching = (kind) => ofKind[kind].filter((cluster) => !list.hits || list.hits.clusters.has(cluster.index));

/** The clusters of one kind that pass the search and the filters. */
function passing(kind) {
  const [network, status] = [networks[byId("network").value], byId("status").value];
  const [leastSize, mostFdr, leastConfidence] = ["least-size", "most-fdr", "least-confidence"].map((id) => byId(id).valueAsNumber);
  const onlyConserved = byId("only-conserved").checked;
  // Values are compared as they are shown. An empty field is NaN, and no comparison with that is true.
  const passesAsComplex = (complex) =>
    !((complex.fdr < 0.001 ? complex.fdr : Number(complex.fdr?.toFixed(3))) > mostFdr || Number(complex.confidence?.toFixed(2)) < leastConfidence) &&
    (!status || statusOf(complex) === status) &&
    (!onlyConserved || relatedOf(complex, "conserved").length > 0);
  return matching(kind).filter(
    (cluster) =>
      (!network || cluster.networks.includes(network)) &&
      !(cluster.members.length < leastSize) &&
      (kind !== "complex" || passesAsComplex(cluster)),
  );
}

/** The column and direction that sort the table. A list of genes puts its best hit first. */
function sorting() {
  const columns = columnsOf(list.kind);
  if (columns.includes(list.column)) return list;
  const column = list.hits?.relevance ? "relevance" : (["q", "hits"].find((name) => columns.includes(name)) ?? (data.sides ? "changeRank" : "id"));
  return { column, direction: COLUMNS[column].first };
}

/** The depth of each of `rows`, with each part under its whole. A family stands where its first member would. */
function nested(rows) {
  const [listed, depths] = [new Set(rows), new Map()];
  const visit = (cluster, depth) => {
    depths.set(cluster, depth);
    cluster.parts.filter((part) => listed.has(part)).forEach((part) => visit(part, depth + 1));
  };
  const topOf = (cluster) => (listed.has(clusters[cluster.parent]) ? topOf(clusters[cluster.parent]) : cluster);
  new Set(rows.map(topOf)).forEach((cluster) => visit(cluster, 0));
  return depths;
}

/** Applies `change` to the list's state, and redraws it from the top. */
function changeList(change) {
  Object.assign(list, { offset: 0, limit: ROWS_AT_ONCE }, change);
  const { column, direction } = sorting();
  const keyed = passing(list.kind).map((cluster) => [COLUMNS[column].key(cluster), cluster]);
  const rows = keyed.sort(([a], [b]) => direction * ((a > b) - (a < b))).map(([, cluster]) => cluster);
  const nest = direction > 0 && { id: nested, q: nestGroups }[column];
  list.depths = nest ? nest(rows) : new Map(rows.map((cluster) => [cluster, 0]));
  list.rows = [...list.depths.keys()];
  list.matching = matching(list.kind).length;
  drawControls();
  drawAnswer();
  drawRows();
  byId("rows").scrollTop = 0;
}

function drawControls() {
  const tab = ([kind, { many }]) =>
    (ofKind[kind].length > 0 || kind === "complex") &&
    html(
      "button",
      { type: "button", id: `tab-${kind}`, "aria-pressed": kind === list.kind, "data-tab": kind },
      `${many} `,
      html("span", { class: "muted" }, grouped(passing(kind).length)),
    );
  const { column, direction } = sorting();
  const heading = (name) => {
    const { title, hint, class: classes } = COLUMNS[name];
    const order = name === column ? (direction > 0 ? "ascending" : "descending") : null;
    const button = html("button", { type: "button", id: `sort-${name}`, title: hint, "data-sort": name }, title);
    return html("th", { class: classes, "aria-sort": order }, button);
  };
  const focused = document.activeElement.id;
  show(byId("kinds"), Object.entries(KINDS).map(tab));
  show(byId("rows").querySelector("thead"), html("tr", {}, columnsOf(list.kind).map(heading)));
  if (focused) byId(focused)?.focus({ preventScroll: true });

  const applies = {
    status: byId("status").options.length > 1,
    "most-fdr": complexesHave("fdr"),
    "least-confidence": complexesHave("confidence"),
    "only-conserved": ofKind.conserved.length > 0,
  };
  for (const [id, isUseful] of Object.entries(applies)) {
    (byId(id).closest("label") ?? byId(id)).hidden = !isUseful || list.kind !== "complex";
  }
}

function drawRows() {
  const columns = columnsOf(list.kind).map((name) => COLUMNS[name]);
  const cells = (cluster) => columns.map((column) => html("td", { class: column.class }, column.cell(cluster, list.depths.get(cluster))));
  show(byId("rows").querySelector("tbody"), list.rows.slice(list.offset, list.limit).map((cluster) => html("tr", { "data-cluster": cluster.id }, cells(cluster))));
  byId("save-table").disabled = list.rows.length === 0;
  byId("earlier").hidden = list.offset === 0;
  byId("more").hidden = list.rows.length <= list.limit;
  byId("nothing").textContent = list.rows.length > 0 ? "" : whyEmpty();
  markRows();
}

function whyEmpty() {
  if (ofKind[list.kind].length === 0) return absences.join(" ") || "No complex was found.";
  return list.matching > 0 ? "Nothing passes the filters." : "Nothing matches.";
}

/** The table is one stop for the Tab key, on the chosen row. The arrow keys move within it. */
function markRows() {
  const rows = [...byId("rows").querySelector("tbody").rows];
  const place = list.rows.indexOf(list.chosen) - list.offset;
  rows.forEach((row, other) => {
    row.setAttribute("aria-current", other === place);
    row.querySelector("a").tabIndex = other === (place in rows ? place : 0) ? 0 : -1;
  });
  return rows[place];
}

/** Marks the row of `cluster`, and scrolls the list, not the page, to it. */
function markChosen(cluster) {
  list.chosen = cluster;
  const place = list.rows.indexOf(cluster);
  if (place >= list.limit || (place >= 0 && place < list.offset)) {
    // Drawing thousands of rows takes seconds, so those far above are left out.
    list.offset = place < 5 * ROWS_AT_ONCE ? 0 : place - ROWS_AT_ONCE;
    list.limit = place + ROWS_AT_ONCE;
    drawRows();
  }
  const [box, row] = [byId("rows"), markRows()];
  if (!row) return;
  const top = row.getBoundingClientRect().top - box.getBoundingClientRect().top;
  const headings = box.querySelector("thead").offsetHeight;
  if (top < headings || top + row.offsetHeight > box.clientHeight) box.scrollTop += top - box.clientHeight / 3;
}
