// Saving the listed rows as a table, and a figure as PNG.

/** Pixels of a PNG for each pixel of the figure: about 300 dpi. */
const PNG_SCALE = 3;
/** Safari refuses a larger canvas. */
const MAX_CANVAS_AREA = 4096 * 4096;

/**
 * The text that `element` holds in zlib's format and base64.
 * @param {Element} element
 */
function decompressText(element) {
  const encoded = atob(element.textContent ?? "");
  const bytes = new Uint8Array(encoded.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = encoded.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

/**
 * @param {string} fileName
 * @param {Blob} blob
 */
function saveBlob(fileName, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Saves the SVG document `text` as `name`.png.
 * @param {string} name
 * @param {string} text
 */
async function savePng(name, text) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, Math.sqrt(MAX_CANVAS_AREA / (image.width * image.height)));
  const [width, height] = [image.width, image.height].map((length) => Math.floor(length * scale));
  const raster = Object.assign(document.createElement("canvas"), { width, height });
  raster.getContext("2d")?.drawImage(image, 0, 0, width, height);
  raster.toBlob((blob) => blob && saveBlob(`${name}.png`, blob));
}

/**
 * `text` as a field of a TSV that a spreadsheet does not take for a formula.
 * @param {string} text
 */
function formatField(text) {
  const inert = /^\s*[-=+@]/.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Saves every listed row, as `export --format tsv` writes it. The test of a pasted list adds its columns. */
async function saveListedRows() {
  const { kind, rows, hits } = list;
  const [header, ...lines] = (await decompressText(byId(`table-${kind}`))).replace(/\n$/, "").split(/\n(?=[CSM]\d+\t)/);
  /** @type {Map<string, string[]>} */
  const linesById = new Map();
  for (const line of lines) {
    const id = line.slice(0, line.indexOf("\t"));
    linesById.set(id, [...(linesById.get(id) ?? []), line]);
  }
  const tests = kind === "complex" ? hits?.tests : null;
  const formatTest = (/** @type {Cluster} */ cluster) => {
    if (!tests) return "";
    const { lnP, lnQ } = tests.get(cluster) ?? { lnP: 0, lnQ: 0 };
    const listed = cluster.members.filter(isHit).map(labelOf);
    const probabilities = [lnP, lnQ].map((ln) => (ln > -700 ? Math.exp(ln).toExponential(8) : formatLogarithm(ln / Math.LN10)));
    return ["", listed.length, formatField(listed.join(" ")), ...probabilities].join("\t");
  };
  const body = rows.flatMap((cluster) => (linesById.get(cluster.id) ?? []).map((line) => `${line}${formatTest(cluster)}\n`));
  const testHeader = tests ? "\thit_count\thit_symbols\tlist_p_value\tlist_q_value" : "";
  const fileName = { complex: data.sides ? "changes" : "complexes", conserved: "conserved", module: "modules" }[kind];
  saveBlob(`listed-${fileName}.tsv`, new Blob([`${header}${testHeader}\n`, ...body], { type: "text/tab-separated-values" }));
}
