// The lines under the search box, which say what became of each name and what the filters hide.

/** The level at which a complex is counted as enriched. */
const MAX_Q = 0.05;

function drawAnswer() {
  const { hits } = list;
  const line = (id, ...parts) => html("p", { id }, parts);
  const lines = [];
  if (hits?.scoreTable) {
    const { numericColumns } = hits.scoreTable;
    const command = html("code", {}, "asmodel query DIR TABLE --score-column COLUMN");
    const advice = `, where COLUMN is one of ${numericColumns.join(", ")}.`;
    lines.push(line("scores", html("strong", {}, "This table scores most genes, so it is no list of hits. "), "Paste only its hits, or test the scores with ", command, advice));
  }
  if (hits?.isPartial) lines.push(line("partial", `No name has every word. These have “${hits.phrase}”.`));
  if (hits?.tests) {
    const enriched = [...hits.tests.values()].filter(({ lnQ }) => lnQ <= Math.log(MAX_Q)).length;
    const found = hits.names.length - hits.unknown.length - hits.ambiguous.length;
    const where = networks.length > 1 && ` in ${[...new Set([...hits.proteins].map(networkOf))].map(({ name }) => name).join(" and ")}`;
    const outcome = `They hit ${counted(hits.tests.size, "complex")}, ${grouped(enriched)} at q ≤ ${MAX_Q}.`;
    lines.push(line("found", `${grouped(found)} of ${counted(hits.names.length, "name")} found`, hits.table?.column && ` in column ${hits.table.column}`, where && (hits.table?.column ? `,${where}` : where), ". ", outcome));
  }
  if (hits?.names) {
    const choices = ({ name, proteins }) => `${name} (${proteins.map(labelOf).join(" or ")})`;
    const alone = [...hits.proteins].filter((protein) => !inSomeComplex.has(protein));
    if (hits.unknown.length > 0) lines.push(line("unknown", html("strong", {}, "Unknown in this run: "), drawFoldedItems(hits.unknown, String)));
    if (hits.ambiguous.length > 0) {
      lines.push(line("ambiguous", html("strong", {}, "Ambiguous, so left out: "), drawFoldedItems(hits.ambiguous, choices)));
    }
    if (alone.length > 0) lines.push(line("alone", html("strong", {}, "In no complex: "), drawFoldedItems(alone, withItsModule)));
  } else if (hits?.proteins.size > 0 && !hits.isPartial) {
    lines.push(line("partial", `No protein has this very name, but ${counted(hits.proteins.size, "protein")} ${hits.proteins.size > 1 ? "have" : "has"} it in a name.`));
  }
  const hidden = hits ? list.matching - list.rows.length : 0;
  if (hidden > 0) {
    const clear = html("button", { type: "button", id: "clear-filters", onclick: clearFilters }, "Clear filters");
    lines.push(line("filtered", `The filters hide ${grouped(hidden)} ${hidden > 1 ? "matches" : "match"}. `, clear));
  }
  show(byId("answer"), lines);
}

function withItsModule(protein) {
  const module = moduleOf.get(protein);
  const where = [networks.length > 1 && networkOf(protein).name, module && html("a", { href: `#${module.id}` }, `module ${module.id}`)].filter(Boolean);
  return [labelOf(protein), where.length > 0 && [" (", joined(where, ", "), ")"]];
}
