// What is new: the complexes that a reference lacks in part or in whole, and the predicted functions.

const MOST_NEWS_ROWS = 10;

function drawNews() {
  const labels = (proteins) => proteins.map(labelOf).join(", ");
  const withStatus = (status) => ofKind.complex.filter(({ novelty }) => novelty?.status === status);
  const ofComplex = (complex, ...cells) => [clusterLink(complex), ...cells];
  const card = (id, title, note, columns, rows) => {
    if (rows.length === 0) return null;
    const drawn = table(columns, rows);
    const heading = html("h3", {}, title, " ", html("span", { class: "muted" }, grouped(rows.length)));
    return html("div", { id, class: "card" }, heading, html("p", { class: "muted" }, note), drawn, foldAfter(MOST_NEWS_ROWS, drawn.querySelector("tbody").rows));
  };
  const candidates = withStatus("extended")
    .flatMap((complex) => complex.novelty.uncurated.map((protein) => ({ complex, protein, support: supportOf(complex, protein) })))
    .sort((a, b) => b.support - a.support);
  const cards = [
    card(
      "candidates",
      "Candidate subunits",
      "Each joins a known complex here, and is in no complex of the reference. The best supported come first.",
      ["Protein", "Support", "Complex"],
      candidates.map(({ protein, support, complex }) => [proteinChip(protein, complex), support.toFixed(2), clusterLink(complex)]),
    ),
    card(
      "extended",
      "Extended complexes",
      "Each is a complex of the reference, or a piece of one, with further members.",
      ["Complex", "Added", "Missing"],
      withStatus("extended").map((complex) => ofComplex(complex, labels(complex.novelty.added), labels(complex.novelty.missing))),
    ),
    card(
      "novel",
      "Novel complexes",
      "The reference has none of these. They may be known elsewhere.",
      ["Complex", "Members"],
      withStatus("novel").map((complex) => ofComplex(complex, labels(complex.members))),
    ),
    card(
      "predicted",
      "Predicted functions",
      "A poorly annotated protein is given the function of its complex. These are predictions, to be tested.",
      ["Protein", "Prediction", "Members with it", "Complex"],
      predictions.map((prediction) => [...predictionCells(prediction), clusterLink(clusters[prediction.complex])]),
    ),
    card(
      "known",
      "Known complexes",
      "Each is a complex of the reference, or a piece of one, and adds no member.",
      ["Complex", "Missing"],
      withStatus("known").map((complex) => ofComplex(complex, labels(complex.novelty.missing))),
    ),
  ].filter(Boolean);
  show(byId("new").querySelector(".cards"), cards);
  byId("new").hidden = document.querySelector("nav [href='#new']").hidden = cards.length === 0;
}
