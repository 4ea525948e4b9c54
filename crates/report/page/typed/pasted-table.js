// Finding the column of genes in a pasted table, as `asmodel query` does in a file.

/** The rows by which the columns are judged. */
const SAMPLE_ROW_COUNT = 2000;
/** A table of scores with fewer genes than this is a list of hits, however small the run is. */
const MIN_SCORE_TABLE_SIZE = 100;

/** @param {string} field */
const isNumeric = (field) => /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?%?$/i.test(field);

/** @param {string} field */
const isMissingValue = (field) => ["", "-", "NA"].includes(field);

/**
 * The fields of each row of `text`, or null if it is no table.
 * @param {string} text
 */
function splitTable(text) {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() && !line.startsWith("#"));
  const sample = lines.slice(0, SAMPLE_ROW_COUNT);
  const separator = ["\t", ";", ",", " "].find((mark) => 2 * sample.filter((line) => line.includes(mark)).length > sample.length);
  if (lines.length < 2) return null;
  if (!separator) return lines.map((line) => [line.trim()]);
  const field = new RegExp(`${separator === " " ? " +" : separator}(?:"((?:[^"]|"")*)"|([^${separator}]*))`, "g");
  return lines.map((line) => {
    const fields = (separator + (separator === " " ? line.trim() : line)).matchAll(field);
    return Array.from(fields, ([, quoted, plain]) => (quoted?.replaceAll('""', '"') ?? plain).trim());
  });
}

/**
 * The one name that stands for a protein group such as A;B: its first known member.
 * @param {string} field
 */
function pickGroupMember(field) {
  const names = namesIn(field.replaceAll("///", ";"));
  return names.find((name) => proteinsCalled(name).length > 0) ?? names.slice(0, 1);
}

/**
 * The names in `text` if it is a table with a header or with numbers, and where they are from. Otherwise null.
 * @param {string} text
 * @returns {{ names: string[], column: string | null, numericColumns: string[] } | null}
 */
function readPastedTable(text) {
  const rows = splitTable(text);
  if (!rows) return null;
  const hasProtein = (/** @type {string} */ field) => {
    const names = namesIn(field);
    const knownCount = names.filter((name) => proteinsCalled(name).length > 0).length;
    // In a description such as "MYC binding protein", most words are no names.
    return knownCount > 0 && (!field.includes(" ") || field.includes(";") || 2 * knownCount > names.length);
  };
  const sample = rows.slice(0, SAMPLE_ROW_COUNT);
  const columns = Array.from({ length: Math.max(...sample.map(({ length }) => length)) }, (_, index) => {
    const fields = sample.map((row) => row[index] ?? "").filter((field) => !isMissingValue(field));
    return { index, isNumeric: 2 * fields.filter(isNumeric).length > fields.length, fields, knownCount: 0 };
  });
  // Ranks and counts look like Entrez identifiers, so numbers count only if no other column has a known name.
  for (const takesNumbers of [false, true]) {
    if (columns.some(({ knownCount }) => knownCount > 0)) break;
    for (const column of columns.filter(({ isNumeric }) => isNumeric === takesNumbers)) {
      column.knownCount = [...new Set(column.fields)].filter(hasProtein).length;
    }
  }
  const best = columns.reduce((a, b) => (b.knownCount > a.knownCount ? b : a));
  if (best.knownCount === 0) return null;

  const numeric = columns.filter((column) => column.isNumeric && column !== best);
  const firstKnown = rows.findIndex((row) => hasProtein(row[best.index] ?? "") && !isHeaderRow(row));
  /** @param {string[]} row */
  function isHeaderRow(row) {
    if (numeric.length > 0) return !row.some(isNumeric) && numeric.some(({ index }) => !isMissingValue(row[index] ?? ""));
    return !row.some(hasProtein) && row.some((field) => /^(gene|symbol|protein|name|id$)|(symbol|name|[_ ]id)s?$/i.test(field));
  }
  const headerIndex = rows.slice(0, Math.max(firstKnown, 0)).findLastIndex(isHeaderRow);
  if (headerIndex < 0 && numeric.length === 0 && columns.length > 1) return null;
  // R leaves out the header of its row names.
  const header = headerIndex < 0 ? [] : [...(rows[headerIndex].length === columns.length - 1 ? [""] : []), ...rows[headerIndex]];
  const getColumnName = (/** @type {{ index: number }} */ { index }) => header[index] || String(index + 1);
  const fields = rows.slice(headerIndex + 1).map((row) => row[best.index] ?? "");
  const readField = (/** @type {string} */ field) => (columns.length > 1 || /[;/]/.test(field) ? pickGroupMember(field) : namesIn(field));
  return {
    names: [...new Set(fields.filter((field) => !isMissingValue(field)).flatMap(readField))],
    column: columns.length > 1 ? getColumnName(best) : null,
    numericColumns: numeric.map(getColumnName),
  };
}

/**
 * Whether `proteins` are over half of a species, so that their table scores every gene and is no list of hits.
 * @param {Set<number>} proteins
 */
function coversMostProteins(proteins) {
  const counts = new Map(networks.map((species) => [species, 0]));
  for (const species of [...proteins].map(networkOf)) counts.set(species, (counts.get(species) ?? 0) + 1);
  return [...counts].some(([{ start, end }, count]) => count >= MIN_SCORE_TABLE_SIZE && 2 * count > end - start);
}
