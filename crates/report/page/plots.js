// Small SVG charts. Like the figures, they carry their own styling, so a saved one looks the same.

const PLOT = { width: 340, height: 230, left: 52, right: 326, top: 12, bottom: 186 };
const PLOT_INK = "#5b6573";
const PLOT_GRID = "#e8ebef";
const PLOT_COLOUR = "#0072b2";
/** More than a plot has pixels. */
const MOST_POINTS = 600;

const label = (x, y, anchor, text, attributes = {}) => svg("text", { x, y, "text-anchor": anchor, ...attributes }, text);

function canvas(height, ...children) {
  const { width } = PLOT;
  const font = { "font-family": "Arial, Helvetica, sans-serif", "font-size": 11.5, fill: PLOT_INK };
  const background = svg("rect", { width, height, fill: "#fff" });
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", ...font }, background, children);
}

/** About five round values that span `least` to `most`, at least `finest` apart. */
function ticksFor(least, most, finest = 1e-6) {
  const rough = Math.max((most - least) / 5, finest);
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(rough))).find((step) => step >= rough);
  const first = Math.floor(least / step + 1e-9);
  const count = Math.max(Math.ceil(most / step - 1e-9) - first, 1) + 1;
  return Array.from({ length: count }, (_, place) => Number(((first + place) * step).toPrecision(12)));
}

const scaleOf = (ticks, from, to) => (value) => from + ((value - ticks[0]) / (ticks.at(-1) - ticks[0])) * (to - from);

const formatTick = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 6 });

/** The grid, the vertical axis and both titles. */
function frame(yTicks, y, [xTitle, yTitle]) {
  const { left, right, top, bottom } = PLOT;
  return [
    yTicks.map((tick, place) => [
      svg("path", { d: `M${left} ${y(tick)}H${right}`, stroke: place ? PLOT_GRID : PLOT_INK }),
      label(left - 6, y(tick) + 4, "end", formatTick(tick)),
    ]),
    label((left + right) / 2, bottom + 36, "middle", xTitle),
    label(0, 0, "middle", yTitle, { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }),
  ];
}

/** Each series is `{ values, colour, name }`, plotted against rank. Named ones get a legend below. */
function rankPlot(series, titles, least) {
  const extreme = (pick) => series.flatMap(({ values }) => values).reduce((a, b) => pick(a, b));
  const xTicks = ticksFor(0, Math.max(...series.map(({ values }) => values.length)), 1);
  const yTicks = ticksFor(least ?? extreme(Math.min), extreme(Math.max), 1e-3);
  const [x, y] = [scaleOf(xTicks, PLOT.left, PLOT.right), scaleOf(yTicks, PLOT.bottom, PLOT.top)];
  const curve = ({ values, colour }) => {
    const stride = Math.ceil(values.length / MOST_POINTS);
    const ranks = indicesWhere([...values.keys()], (rank) => rank % stride === 0 || rank === values.length - 1);
    const points = [0, ...ranks].map((rank) => `${x(rank + 1).toFixed(1)} ${y(values[rank]).toFixed(1)}`);
    return svg("path", { d: `M${points.join("L")}`, fill: "none", stroke: colour, "stroke-width": 2, "stroke-linecap": "round" });
  };
  const key = ({ name, colour }, place) => {
    const height = PLOT.height + 8 + 15 * place;
    const swatch = svg("path", { d: `M${PLOT.left + 8} ${height - 4}h14`, stroke: colour, "stroke-width": 2 });
    return name ? [swatch, label(PLOT.left + 27, height, "start", name.length > 40 ? `${name.slice(0, 15)}…${name.slice(-24)}` : name)] : null;
  };
  const xAxis = xTicks.map((tick) => label(x(tick), PLOT.bottom + 16, "middle", formatTick(tick)));
  return canvas(PLOT.height + 15 * series.filter(({ name }) => name).length, frame(yTicks, y, titles), xAxis, series.map(curve), series.map(key));
}

/** Each series is `{ sizes, colour, name }`, counted in bins that end at powers of two. */
function sizePlot(series) {
  const binOf = (size) => Math.ceil(Math.log2(size));
  const bins = series.flatMap(({ sizes }) => sizes.map(binOf));
  const [first, last] = [Math.min, Math.max].map((pick) => bins.reduce((a, b) => pick(a, b)));
  const shown = Array.from({ length: last - first + 1 }, (_, place) => first + place);
  const counts = series.map(({ sizes }) => shown.map((bin) => sizes.filter((size) => binOf(size) === bin).length));
  const yTicks = ticksFor(0, Math.max(...counts.flat()), 1);
  const y = scaleOf(yTicks, PLOT.bottom, PLOT.top);
  const pitch = (PLOT.right - PLOT.left) / shown.length;
  const width = Math.min((0.8 * pitch) / series.length, 36);
  const centre = (place) => PLOT.left + (place + 0.5) * pitch;

  const bars = ({ colour, name }, which) => [
    counts[which].map((count, place) => {
      const box = { x: centre(place) + (which - series.length / 2) * width, y: y(count), width, height: PLOT.bottom - y(count) };
      return svg("rect", { ...box, fill: colour }, svg("title", {}, `${name}: ${grouped(count)}`));
    }),
    svg("rect", { x: PLOT.right - 76, y: PLOT.top + 3 + 15 * which, width: 10, height: 10, fill: colour }),
    label(PLOT.right - 62, PLOT.top + 12 + 15 * which, "start", name),
  ];
  const everyNth = Math.ceil(shown.length / 7);
  const xAxis = shown.map((bin, place) => place % everyNth === 0 && label(centre(place), PLOT.bottom + 16, "middle", `≤${2 ** bin}`));
  return canvas(PLOT.height, frame(yTicks, y, ["Proteins", "Clusters"]), series.map(bars), xAxis);
}

/** `phases` are pairs of a name and seconds. */
function timePlot(phases) {
  const [left, right, pitch] = [84, PLOT.width - 56, 26];
  const longest = Math.max(...phases.map(([, seconds]) => seconds), 1e-9);
  const bar = ([name, seconds], place) => {
    const [y, width] = [PLOT.top + place * pitch, Math.max(((right - left) * seconds) / longest, 1)];
    return [
      label(left - 8, y + 13, "end", name),
      svg("rect", { x: left, y, width, height: 18, fill: PLOT_COLOUR }),
      label(left + width + 6, y + 13, "start", `${seconds.toFixed(longest < 1 ? 3 : 2)} s`),
    ];
  };
  return canvas(PLOT.top + phases.length * pitch, phases.map(bar));
}
