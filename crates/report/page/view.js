// What the reader is looking at, and its place in the browser's history.
//
// The address names the chosen cluster, so that it can be shared. The search, tab and filters are kept in the history's
// own state, which Back and reload restore and which a copied link does not give away.

/** Whether the newest entry of the history was made by typing, in which case further typing overwrites it. */
let isTyping = false;

const valueOf = (control) => (control.type === "checkbox" ? "checked" : "value");

/** Records the view. `how` is "push" for a new entry, "replace" or "type". */
function remember(how) {
  const filters = filterControls().map((control) => control[valueOf(control)]);
  const { tab, kind, column, direction } = list;
  const state = { text: byId("search").value, filters, list: { tab, kind, column, direction } };
  const address = list.chosen ? `#${list.chosen.id}` : location.href.split("#")[0];
  const isRepeat = JSON.stringify(state) === JSON.stringify(history.state) && new URL(address, location).href === location.href;
  const isNew = how === "push" ? !isRepeat : how === "type" && !isTyping;
  history[isNew ? "pushState" : "replaceState"](state, "", address);
  isTyping = how === "type";
}

function choose(cluster) {
  byId("notice").hidden = true;
  markChosen(cluster);
  return drawDetail(cluster);
}

/** Shows `cluster` under its own tab. */
function open(cluster, how) {
  if (cluster.kind !== list.kind) changeList({ kind: cluster.kind, column: null });
  const drawn = choose(cluster);
  remember(how);
  return drawn;
}

/** Shows the first row, unless the chosen cluster is still listed. */
function chooseListed(how) {
  choose(list.rows.includes(list.chosen) ? list.chosen : (list.rows[0] ?? null));
  remember(how);
}

/** The reader's own tab is shown whenever it has a match, even one that the filters hide. */
function runSearch(how, keepsChosen = false) {
  list.searched = byId("search").value;
  list.hits = search(list.searched);
  const kind = [keepsChosen ? list.kind : list.tab, ...Object.keys(KINDS)].find((kind) => matching(kind).length > 0) ?? list.tab;
  if (!keepsChosen && list.hits) list.chosen = null;
  changeList({ kind });
  chooseListed(how);
}

function clearFilters() {
  for (const control of filterControls()) control[valueOf(control)] = control.type === "checkbox" ? false : "";
  list.hits = search(byId("search").value);
  changeList({});
  chooseListed("push");
}

/** Shows what the address and the history's state describe: on opening, on reload, and on Back or Forward. */
async function restore() {
  const { state } = history;
  const name = location.hash.slice(1);
  const cluster = clusterCalled(name);
  if (state) {
    byId("search").value = state.text;
    filterControls().forEach((control, place) => (control[valueOf(control)] = state.filters[place]));
  }
  list.searched = byId("search").value;
  list.hits = search(list.searched);
  const kind = (cluster ?? list.chosen ?? clusters[0])?.kind ?? "complex";
  changeList(state?.list ?? { kind });
  const drawn = choose(cluster ?? (state ? null : list.chosen) ?? list.rows[0] ?? null);
  const section = [...document.querySelectorAll("main > section")].find(({ id }) => id === name);
  if (name && !cluster && !section) {
    const ranges = Object.values(ofKind).filter(({ length }) => length > 0).map((all) => `${all[0].id} to ${all.at(-1).id}`);
    Object.assign(byId("notice"), { hidden: false, textContent: `This report has no cluster ${name}. It has ${ranges.join(", ") || "none"}.` });
  } else {
    remember("replace");
  }
  await drawn;
  if (!state && section) section.scrollIntoView();
  else if (!state && cluster) revealDetail();
}

/** Scrolls to the figure if it is out of sight, as it is under the list on a narrow screen. */
function revealDetail() {
  const { top } = byId("detail").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("detail").scrollIntoView();
}
