// What the page says of the whole run.

/** With more, the warnings start folded, so that they do not push the results off the screen. */
const MOST_OPEN_WARNINGS = 3;

function drawHeader() {
  const title = data.sides?.join(" versus ") ?? screens.slice(0, 5).map(({ name }) => name).join(" + ") + (screens.length > 5 ? ` and ${screens.length - 5} more` : "");
  document.title = `${title} · asmodel`;
  byId("title").textContent = title;
  byId("version").textContent = `asmodel ${overview.version}`;

  const byKind = Object.entries(KINDS)
    .filter(([kind]) => kind !== "conserved" || networks.length > 1)
    .map(([kind, { many }]) => [many, ofKind[kind].length]);
  const byStatus = CHANGES.map((status) => [capitalised(status), ofKind.complex.filter((c) => statusOf(c) === status).length]);
  const totals = [["Proteins", data.proteins.length], ...(data.sides ? byStatus : byKind)];
  show(byId("totals"), totals.map(([name, count]) => html("div", {}, html("dt", {}, name), html("dd", {}, grouped(count)))));

  const { warnings } = overview;
  const box = Object.assign(byId("warnings"), { hidden: warnings.length === 0, open: warnings.length <= MOST_OPEN_WARNINGS || absences.length > 0 });
  box.querySelector("summary").textContent = counted(warnings.length, "warning");
  show(box.querySelector("ul"), warnings.map((warning) => html("li", {}, warning)));
}

function drawPlots() {
  const sizes = (kind, colour) => ({ name: KINDS[kind].many, colour, sizes: ofKind[kind].map(({ members }) => members.length) });
  const sizeSeries = [sizes("complex", "#d55e00"), sizes("module", PLOT_COLOUR)].filter(({ sizes }) => sizes.length > 0);
  const [rated, rating] = complexesHave("confidence") ? ["confidence", "Confidence"] : ["fdr", "Estimated FDR"];
  const rates = networks
    .map((network) => ({ ...network, values: ofKind.complex.filter((c) => c.networks[0] === network).flatMap((c) => c[rated] ?? []).sort((a, b) => (rated === "fdr" ? a - b : b - a)) }))
    .filter(({ values }) => values.length > 0)
    .slice(0, 5); // The species' colours repeat after five.
  const spectra = overview.spectra.map((values, place, all) => ({ ...(all.length > 1 ? screens[place] : { colour: PLOT_COLOUR }), values }));

  const plots = {
    "Cluster sizes": sizeSeries.length > 0 && sizePlot(sizeSeries),
    Confidence: rates.length > 0 && rankPlot(rates, ["Complexes, surest first", rating], 0),
    Spectrum: spectra.length > 0 && rankPlot(spectra, ["Rank", "Eigenvalue of the walk"]),
    "Time per phase": timePlot(overview.phases),
  };
  const card = ([title, plot, note]) => {
    if (!plot) return null;
    plot.setAttribute("aria-label", title);
    const onclick = () => saveSvg(title.toLowerCase().replaceAll(" ", "-"), new XMLSerializer().serializeToString(plot));
    const bar = html("div", { class: "bar" }, html("h3", {}, title), html("button", { type: "button", onclick }, "Save SVG"));
    return html("div", { class: "card" }, bar, plot, note && html("p", { class: "muted" }, note));
  };
  show(byId("plots").querySelector(".cards"), [...data.curves.map(drawReferenceCurve), ...Object.entries(plots)].map(card));
}

function drawSummary() {
  const card = ({ title, note, columns, rows }) => {
    const drawn = table(columns, rows);
    const fold = foldAfter(20, drawn.querySelector("tbody").rows);
    return rows.length > 0 && html("div", { class: "card" }, html("h3", {}, title), html("p", { class: "muted" }, note), drawn, fold);
  };
  show(byId("summary").querySelector(".cards"), overview.tables.map(card));
  byId("methods-text").textContent = overview.methods;
}
