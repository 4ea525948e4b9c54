// The words that the page uses, and a sentence that gives the grounds for each verdict.

const GLOSSARY = {
  confidence: "The estimated chance that the complex is real, calibrated against curated complexes.",
  FDR: "The estimated share of chance findings among the complexes down to this one.",
  support: "How firmly the interactions hold a protein in its complex, from 0 to 1.",
  core: "A member that is tightly joined to the other members.",
  attachment: "A member that is joined to the core more loosely, or is shared with other complexes.",
  borrowed: "An interaction that was seen only between homologues in another species.",
  inferred: "Not shown by the species' own interactions, but carried over from homologues in another species.",
  "q-value": "The share of false findings to expect among the rows down to this one. A usual limit is 0.05.",
  specific: "One side has the complex. The other looked for its interactions, and lacks significantly many.",
  rewired: "Both sides have the complex, but one has significantly lost subunits or interactions.",
  shared: "Both sides have the complex, they do not differ significantly, and its loss would have been seen.",
  undecided: "The data show neither a change nor that there is none. The complex's page says why.",
  "not measured": "The protein has no interaction on that side. It may be absent, or may never have been looked for.",
};

/** @param {(keyof typeof GLOSSARY)[]} words */
function drawDefinitions(words) {
  return html("dl", { class: "definitions" }, words.map((word) => html("div", {}, html("dt", {}, word), html("dd", {}, GLOSSARY[word]))));
}

/**
 * The definitions of the words on the page of `cluster`.
 * @param {Cluster} cluster
 */
function drawGlossary({ change, subunits }) {
  if (!change && !subunits) return null;
  const borrowed = /** @type {("borrowed" | "inferred")[]} */ (networks.length > 1 ? ["borrowed", "inferred"] : []);
  const definitions = change
    ? drawDefinitions(["specific", "rewired", "shared", "undecided", "not measured", "q-value"])
    : drawDefinitions(["confidence", "FDR", "support", "core", "attachment", ...borrowed]);
  return [html("h3", {}, "What the words mean"), definitions];
}

/**
 * The name of a comparison's `side`, without the words that both names begin with if it is long.
 * @param {number} side
 */
function abbreviateSide(side) {
  const [name, other] = [side, 1 - side].map((index) => data.sides?.[index] ?? "");
  const commonLength = [...name].findIndex((letter, index) => letter !== other[index]);
  const prefix = name.slice(0, commonLength < 0 ? name.length : commonLength).replace(/[\p{L}\p{N}]*$/u, "");
  return name.length > 16 && prefix.length > 1 ? `…${name.slice(prefix.length)}` : name;
}

/**
 * A tag for each side from which members of the compared complex have vanished, as after a knock-out.
 * @param {Cluster} cluster
 */
function drawMissingTags({ change, members }) {
  return change?.unmeasured.map((missing, side) => {
    const count = missing.length === members.length ? `all ${missing.length}` : `${missing.length} of ${members.length}`;
    const subject = missing.length === 1 ? labelOf(missing[0]) : count;
    return missing.length > 0 && html("span", { class: "tag missing" }, `${subject} missing in ${abbreviateSide(side)}`);
  });
}

/**
 * A tag for a complex in which most pairs of members are homologous to each other.
 * @param {Cluster} cluster
 */
function drawParalogueTag({ paralog_fraction: fraction }) {
  const title = "Most members are homologous to each other, so this may be a protein family and no complex.";
  return (fraction ?? 0) > 0.5 && html("span", { class: "tag", title }, "paralogues");
}

/**
 * The key of a comparison's default order, ascending: the significant changes, and then the complexes by the number of
 * interactions that their vanished members stand for.
 * @param {Cluster} cluster
 */
function computeChangeRank({ change, members }) {
  if (!change || change.status === "specific" || change.status === "rewired") return -Infinity;
  const { unmeasured, observed } = change;
  return -Math.max(...unmeasured.map((missing, side) => (observed[1 - side] * missing.length) / members.length));
}

/** @param {Change} change */
function explainChange({ status, reason, side, gained, lost, unmeasured, observed, expected, log_q: logQ }) {
  const names = data.sides ?? [];
  const weaker = side == null ? Number(observed[1] <= observed[0]) : 1 - side;
  const [weak, strong, expectedCount] = [names[weaker], names[1 - weaker], expected[weaker]];
  const expectation = expectedCount ? `, where about ${grouped(Math.round(expectedCount))} would be expected of an unchanged complex` : "";
  const counts = `${weak} has ${counted(observed[weaker], "interaction")} among its members${expectation}`;
  const qValue = `(q = ${formatLogarithm(logQ)})`;
  if (status === "specific") return `Only ${strong} has this complex: ${counts} ${qValue}.`;
  if (status === "shared") return `Both sides have this complex: ${counts}. Its loss would have been seen.`;
  if (status === "rewired") {
    const moves = Object.entries({ loses: lost, gains: gained }).filter(([, proteins]) => proteins.length > 0);
    const subunits = moves.map(([verb, proteins]) => `${verb} ${counted(proteins.length, "subunit")}`).join(" and ");
    return `Both sides have this complex, but ${subunits ? `in ${names[1]} it ${subunits}` : counts} ${qValue}.`;
  }
  const explanations = {
    "not-measured": `${weak} has no interaction at all of ${grouped(unmeasured[weaker].length)} of its proteins. They may be gone, as after a knock-out, or may not have been looked for. If they were looked for, say so with --measured, and their loss is tested.`,
    "baits-not-tried": `the baits that show it in ${strong} were not tried in ${weak}.`,
    "not-significant": `${counts}. Unchanged complexes fall so short too often for that to be significant ${qValue}.`,
    "low-power": "both sides observe it, but with so few interactions that even its total loss could have been chance.",
  };
  return reason ? `Undecided, because ${explanations[reason]}` : null;
}

/**
 * The sentence under the heading of `cluster` that says why it has its status.
 * @param {Cluster} cluster
 */
function explainStatus({ change, novelty }) {
  if (change) return explainChange(change);
  if (!novelty) return null;
  const reference = novelty.reference.replace(/^#(\d+)$/, "complex no. $1");
  return {
    known: `Known: it is ${reference} of the reference, or a piece of it, and adds no member.`,
    extended: `Extended: it is ${reference} of the reference, or a piece of it, with ${counted(novelty.added.length, "further member")}.`,
    novel: "Novel: it neither matches a complex of the reference nor is a piece of one. It may be known elsewhere.",
  }[novelty.status];
}
