// Connects the controls.

/** Calls `act` with the value of the `data-NAME` attribute of whatever is clicked inside `parent`. */
function onClickOf(parent, name, act) {
  parent.addEventListener("click", ({ target }) => {
    const element = target.closest(`[data-${name}]`);
    if (element) act(element.dataset[name], element);
  });
}

function connectList() {
  const option = (value, text) => html("option", { value }, text);
  const statuses = [...NOVELTIES, ...CHANGES].filter((status) => ofKind.complex.some((complex) => statusOf(complex) === status));
  fill(byId("network"), {}, networks.map(({ name }, index) => option(index, name)));
  fill(byId("status"), {}, statuses.map((status) => option(status, capitalised(status))));
  byId("network").hidden = networks.length === 1;
  // One edit of many lines can fire an event for each.
  byId("search").addEventListener("input", ({ target }) => target.value !== list.searched && runSearch("type"));
  byId("search").addEventListener("keydown", (event) => event.key === "Enter" && !event.shiftKey && event.preventDefault());
  byId("save-table").addEventListener("click", saveListedRows);
  byId("filters").addEventListener("input", ({ target }) => {
    if (target.id === "network") list.hits = search(byId("search").value);
    changeList({});
    chooseListed("type");
  });
  onClickOf(byId("kinds"), "tab", (kind) => {
    changeList({ tab: kind, kind, column: null });
    chooseListed("push");
  });
  onClickOf(byId("rows"), "sort", (column) => {
    const sorted = sorting();
    changeList({ column, direction: column === sorted.column ? -sorted.direction : COLUMNS[column].first });
    remember("replace");
  });
  byId("rows").querySelector("tbody").addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const from = clusterById.get(event.target.closest("tr").dataset.cluster);
    const next = step && list.rows[list.rows.indexOf(from) + step];
    if (!next) return;
    event.preventDefault();
    open(next, "type");
    byId("rows").querySelector("[aria-current='true'] a").focus({ preventScroll: true });
  });
  byId("more").addEventListener("click", () => {
    list.limit += list.limit - list.offset;
    drawRows();
  });
  byId("earlier").addEventListener("click", () => {
    list.offset = Math.max(2 * list.offset - list.limit, 0);
    drawRows();
  });
}

/** Follows rows, and links within the page. A link to a section scrolls, and leaves the cluster in the address. */
async function follow(event) {
  const link = event.target.closest("a[href^='#'], [data-cluster]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const name = link.dataset.cluster ?? link.hash.slice(1);
  if (clusterById.has(name)) {
    await open(clusterById.get(name), "push");
    revealDetail();
    // A click that the Enter key made has no count.
    if (event.detail === 0) byId("detail").focus({ preventScroll: true });
  } else {
    history.pushState(history.state, "");
    byId(name).scrollIntoView();
    byId(name).focus({ preventScroll: true });
  }
}

function connectDetail() {
  onClickOf(document.querySelector("main"), "protein", async (protein, { dataset }) => {
    const selected = getSelectedSpecies();
    if (selected && selected !== networkOf(Number(protein))) byId("network").value = "";
    byId("search").value = data.proteins[protein];
    runSearch("push", true);
    if (dataset.opens) await open(clusterById.get(dataset.opens), "replace");
    revealDetail();
  });
  byId("zoom").addEventListener("click", ({ currentTarget: button }) => {
    drawing.size = button.value;
    sizeFigure();
  });
  byId("save").addEventListener("click", () => saveSvg(list.chosen.id, drawing.text));
  byId("save-png").addEventListener("click", () => savePng(list.chosen.id, drawing.text));
  copiesOnClick(byId("copy-link"), () => new URL(`#${list.chosen.id}`, location).href);
  addEventListener("resize", sizeFigure);
}

drawHeader();
connectList();
connectDetail();
document.addEventListener("click", follow);
addEventListener("popstate", restore);
restore();
drawConservation();
drawNews();
drawPlots();
drawSummary();
copiesOnClick(byId("copy-methods"), () => overview.methods);
