// Precision and recall against rank, for each species that has a reference.

/**
 * The title, plot and note of one species' card.
 * @param {ReferenceCurve} curve
 * @returns {[string, SVGElement, Child]}
 */
function drawReferenceCurve({ network, precision, recall, f, best }) {
  const series = [
    { name: "Precision", colour: "#0072b2", values: precision },
    { name: "Recall", colour: "#d55e00", values: recall },
  ];
  const [bestF, wholeF] = [best.f, f].map((value) => value.toFixed(3));
  const option = html("code", {}, `--cut ${best.cut}`);
  const note = best.is_whole_list
    ? [`The whole list, which `, option, ` keeps, has the best F against this reference: ${wholeF}. A lower cut may do better still.`]
    : [option, ` suits this reference best. It keeps ${counted(best.count, "complex")} with an F of ${bestF}, where the whole list has ${wholeF}.`];
  const title = `Precision and recall${networks.length > 1 ? ` in ${networks[network].name}` : ""}`;
  const caveat = " A complex that the reference lacks counts as wrong here.";
  return [title, rankPlot(series, ["Complexes, best first", "Against the reference"], 0), [note, caveat]];
}
