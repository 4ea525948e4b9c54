// What the page adds to a figure before it is shown or saved. The looks are those of `src/figure/overlay.rs`.

const HIT_PAINT = { fill: "#f8ee7a", "stroke-width": 2 };
const LEGEND_ROW_HEIGHT = 20;

/**
 * Adds a row to the legend of `figure`, unless it has this `caption` already.
 * @param {SVGSVGElement} figure
 * @param {string} caption
 * @param {Attributes} paint
 */
function addLegendKey(figure, caption, paint) {
  const legend = figure.querySelector(".legend");
  if (!legend || [...legend.querySelectorAll("text")].some(({ textContent }) => textContent === caption)) return;
  const getY = (/** @type {Element | null} */ key) => Number(key?.getAttribute("transform")?.match(/(\d+)\)/)?.[1]);
  const y = (getY(legend.lastElementChild) || Number(figure.querySelector(".panel")?.getAttribute("height"))) + LEGEND_ROW_HEIGHT;
  const sample = svg("rect", { y: -6, width: 26, height: 12, ...paint, rx: 6 });
  legend.append(svg("g", { transform: `translate(0 ${y})` }, sample, svg("text", { x: 32, y: 4 }, caption)));
  const height = Number(figure.getAttribute("height")) + LEGEND_ROW_HEIGHT;
  for (const element of [figure, figure.querySelector("rect")]) element?.setAttribute("height", String(height));
  figure.setAttribute("viewBox", `0 0 ${figure.getAttribute("width")} ${height}`);
}

/**
 * The SVG `text` with the proteins that were searched for marked. A protein that is absent from its side of a
 * comparison keeps its fill, which says so.
 * @param {string} text
 */
function markHits(text) {
  const figure = parseSvg(text);
  const nodes = [...figure.querySelectorAll("[data-protein]")].filter((node) => isHit(Number(node.getAttribute("data-protein"))));
  if (nodes.length === 0) return text;
  for (const box of nodes.flatMap((node) => node.querySelector("rect") ?? [])) {
    const isMember = !["#fff", "#f8f9fb"].includes(box.getAttribute("fill") ?? "");
    if (isMember || !data.sides) box.setAttribute("fill", HIT_PAINT.fill);
    box.setAttribute("stroke-width", String(HIT_PAINT["stroke-width"]));
  }
  addLegendKey(figure, "In your list", { ...HIT_PAINT, stroke: "#7d8794" });
  return new XMLSerializer().serializeToString(figure);
}
