// The run, as `page.rs` wrote it. Proteins, clusters, terms and networks refer to each other by index.
// A network here is a species' map, which may join several screens.

const data = JSON.parse(byId("data").type === "text/plain" ? await decompressText(byId("data")) : byId("data").textContent);
const { overview, networks, screens, clusters, terms, predictions } = data;

const KINDS = {
  complex: { one: "Complex", many: "Complexes" },
  conserved: { one: "Conserved set", many: "Conserved sets" },
  module: { one: "Module", many: "Modules" },
};

const NOVELTIES = ["known", "extended", "novel"];
const CHANGES = ["specific", "rewired", "shared", "undecided"];

const ofKind = { complex: [], conserved: [], module: [] };
const clusterById = new Map();
clusters.forEach((cluster, index) => {
  cluster.index = index;
  cluster.networks = networks.filter((network) => network.end > cluster.members[0] && network.start <= cluster.members.at(-1) && shareOf(cluster, network).length > 0);
  cluster.parts = [];
  ofKind[cluster.kind].push(cluster);
  clusterById.set(cluster.id, cluster);
});
for (const complex of ofKind.complex) clusters[complex.parent]?.parts.push(complex);

/** The warnings that say why a network has no complex, as sentences. */
const absences = overview.warnings.filter((warning) => warning.includes("no complex was found")).map((warning) => `${warning}.`);

const inSomeComplex = new Set(ofKind.complex.flatMap(({ members }) => members));
const moduleOf = new Map(ofKind.module.flatMap((module) => module.members.map((protein) => [protein, module])));

/** Whether the complexes have this field, which depends on the run's inputs. */
const complexesHave = (field) => ofKind.complex.some((complex) => complex[field] != null);

function shareOf(cluster, network) {
  return cluster.members.filter((protein) => protein >= network.start && protein < network.end);
}

const networkOf = (protein) => networks.find(({ end }) => protein < end);

const labelOf = (protein) => data.symbols[protein] || data.proteins[protein];

const supportOf = (complex, protein) => complex.subunits[complex.members.indexOf(protein)].support;

/** What a reference says of a complex, or in a comparison what became of it. */
const statusOf = (cluster) => (cluster.change ?? cluster.novelty)?.status;

const relatedOf = (cluster, kind) =>
  cluster.related.map((index) => clusters[index]).filter((other) => other.kind === kind);

const dot = (colour) => html("span", { class: "dot", style: `background:${colour}` });

const networkLabel = (network) => [dot(network.colour), network.name];

const formatFdr = (fdr) => (fdr < 0.001 ? "<0.001" : fdr.toFixed(3));

const formatScore = (score) => (score >= 100 ? score.toFixed(0) : score.toPrecision(3));

const formatShare = (share) => `${Math.round(100 * share)}%`;

/** The probability with this decimal logarithm, which may be too small for a float. */
function formatLogarithm(logarithm) {
  if (logarithm > -2) return (10 ** logarithm).toPrecision(2);
  const power = Math.floor(logarithm);
  const [digits, carry] = (10 ** (logarithm - power)).toExponential(1).split("e");
  return `${digits}e${power + Number(carry)}`;
}

/** The text of a cluster's SVG, and the partners in it of each member that it has no room for. */
async function figureOf(cluster) {
  const bundle = document.getElementsByClassName("bundle")[Math.floor(cluster.index / data.figures_per_bundle)];
  const documents = await decompressText(bundle);
  const [text, omitted] = documents.split("\0")[cluster.index % data.figures_per_bundle].split("\x01");
  return { text: text || drawMemberGrid(cluster), omitted: new Map(JSON.parse(omitted)) };
}
