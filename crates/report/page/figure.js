// The chosen cluster's drawing, which `figure/svg.rs` wrote: fitting it to its box, and pointing into it.

/** Below this scale labels are unreadable, so a wider figure scrolls. Small figures grow up to the other. */
const FIGURE_SCALES = [0.72, 1.25];
/** The room for one protein that is added under a panel, and the most that are added to one. */
const ADDED = { height: 30, gap: 8, most: 60 };

/** The figure as it is saved, and whether the reader chose to see it "whole" or at "full" size. */
const drawing = { text: "", size: null };

const parseSvg = (text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement;

const pointsIn = (text) => text.match(/-?\d+ -?\d+/g);

const centreOf = (node) => pointsIn(node.getAttribute("transform"))[0];

function drawFigure(cluster, { text, omitted }) {
  const wanted = [...omitted].filter(([protein]) => isHit(protein));
  drawing.text = markHits(wanted.length > 0 ? withProteins(text, wanted) : text);
  const figure = parseSvg(drawing.text);
  for (const node of figure.querySelectorAll("[data-protein]")) {
    node.classList.toggle("hit", isHit(Number(node.dataset.protein)));
    node.addEventListener("pointerenter", () => trace(figure, node));
    node.addEventListener("pointerleave", () => trace(figure, null));
  }
  for (const key of figure.querySelectorAll(".legend [data-screen]")) {
    key.addEventListener("pointerenter", () => isolate(figure, key.dataset.screen));
    key.addEventListener("pointerleave", () => isolate(figure, null));
  }
  // The page has its own heading, so the figure's is cropped.
  const view = figure.viewBox.baseVal;
  const crop = Number(pointsIn(figure.querySelector(".body").getAttribute("transform"))[0].split(" ")[1]);
  figure.querySelector(".title").remove();
  figure.removeAttribute("height");
  figure.setAttribute("viewBox", `0 ${crop} ${view.width} ${view.height - crop}`);
  show(byId("figure"), figure);
  sizeFigure();
  centreOn(figure, cluster);
}

/** The SVG `text` with rows under its panels for the members that are `wanted`, each given with its partners. */
function withProteins(text, wanted) {
  const figure = parseSvg(text);
  const number = (element, name) => Number(element.getAttribute(name));
  const grow = (element, by) => element.setAttribute("height", number(element, "height") + by);
  const panels = [...figure.querySelectorAll(".panel")];
  const bottom = number(panels[0], "height");
  let rows = 0;
  const marks = [];
  panels.forEach((panel, place) => {
    const nodes = figure.querySelectorAll(".nodes")[place];
    const links = svg("g", { class: "links observed", fill: "none", stroke: "#48515e", "stroke-width": 1.2, "stroke-opacity": 0.6 });
    figure.querySelector(".nodes").before(links);
    const own = wanted.filter(([, { panels }]) => place in panels).slice(0, ADDED.most);
    const [left, right] = [number(panel, "x") + ADDED.gap, number(panel, "x") + number(panel, "width") - ADDED.gap];
    let [x, row] = [left, 0];
    for (const [protein, { label, width, panels }] of own) {
      if (x > left && x + width > right) [x, row] = [left, row + 1];
      const centre = `${Math.round(x + width / 2)} ${bottom + row * ADDED.height + ADDED.gap}`;
      const box = { x: -width / 2, y: -10, width, height: 20, rx: 10, fill: nodes.dataset.tint, stroke: nodes.dataset.outline, ...panels[place].mark?.[1] };
      if (panels[place].mark) marks.push(panels[place].mark);
      const parts = [svg("title", {}, data.proteins[protein]), svg("rect", box), svg("text", { y: 4 }, label)];
      for (const partner of panels[place].partners) {
        links.append(svg("path", { d: `M${centre} ${centreOf(nodes.querySelector(`[data-protein="${partner}"]`))}` }));
      }
      nodes.append(svg("g", { "data-protein": protein, transform: `translate(${centre})` }, parts));
      [x, rows] = [x + width + ADDED.gap, Math.max(rows, row + 1)];
    }
    if (own.length > 0) figure.querySelectorAll(".note")[place].append(`, and ${own.length} searched for below`);
  });
  const extra = rows * ADDED.height;
  [figure, figure.querySelector("rect"), ...panels].forEach((element) => grow(element, extra));
  figure.setAttribute("viewBox", `0 0 ${number(figure, "width")} ${number(figure, "height")}`);
  figure.querySelector(".legend").setAttribute("transform", `translate(0 ${extra})`);
  marks.forEach(([caption, paint]) => addLegendKey(figure, caption, paint));
  return new XMLSerializer().serializeToString(figure);
}

/** The button offers the whole figure while it overflows its box, and the full size while it is shrunk. */
function sizeFigure() {
  const figure = byId("figure").firstChild;
  if (!figure) return;
  const { width } = figure.viewBox.baseVal;
  const room = byId("figure").clientWidth;
  const least = { whole: 0, full: 1 }[drawing.size] ?? FIGURE_SCALES[0];
  const shown = Math.floor(width * Math.min(Math.max(room / width, least), FIGURE_SCALES[1]));
  figure.style.width = `${shown}px`;
  const overflows = shown > room;
  Object.assign(byId("zoom"), { hidden: width <= room, value: overflows ? "whole" : "full", textContent: overflows ? "Fit to screen" : "Full size" });
}

/** Where the figure is wider than its box, scrolls to the protein searched for, or else to the first members. */
function centreOn(figure, cluster) {
  const isMember = (node) => cluster.members.includes(Number(node.dataset.protein));
  const shown = figure.querySelector(".hit") ?? [...figure.querySelectorAll("[data-protein]")].find(isMember).parentNode;
  const [box, target] = [byId("figure"), shown].map((element) => element.getBoundingClientRect());
  byId("figure").scrollLeft += (target.left + target.right - box.left - box.right) / 2;
}

/** Fades all but the protein of `node`, its links and their far ends. Links start and end at their nodes' centres. */
function trace(figure, node) {
  const centres = node ? [...figure.querySelectorAll(`[data-protein="${node.dataset.protein}"]`)].map(centreOf) : [];
  const reached = new Set(centres);
  for (const link of figure.querySelectorAll(".links path")) {
    const points = pointsIn(link.getAttribute("d"));
    const ends = [points[0], points.at(-1)];
    const touches = ends.some((end) => centres.includes(end));
    if (touches) ends.forEach((end) => reached.add(end));
    link.setAttribute("class", touches ? "traced" : node ? "faded" : "");
  }
  for (const other of figure.querySelectorAll("[data-protein]")) {
    other.classList.toggle("faded", node !== null && !reached.has(centreOf(other)));
  }
}

/** Fades the links of all screens but one. */
function isolate(figure, screen) {
  for (const links of figure.querySelectorAll(".links")) {
    links.classList.toggle("faded", screen !== null && links.dataset.screen !== screen);
    links.classList.toggle("traced", links.dataset.screen === screen);
  }
}
