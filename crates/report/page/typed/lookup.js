// Finding proteins by any of their names. It repeats `Lookup` of the crate `asmodel-graph`, and the browser tests
// check both against one file of cases.

/** How a name matched, from the most to the least certain. */
const TIERS = { name: 0, alias: 1, case: 2, synonym: 3 };
const ACCESSION = /^([O-Q]\d[A-Z\d]{3}\d|[A-Z]\d([A-Z][A-Z\d]{2}\d){1,2})$/;
const VERSIONED_IDENTIFIER = /^(ENS.*|\w\w_)\d+$/;

/** @typedef {{ protein: number, tier: number }} NameMatch */
/** @type {{ exact: Map<string, NameMatch[]>, folded: Map<string, NameMatch[]> } | undefined} */
let nameIndex;

/**
 * The plainer identifiers inside `identifier`, the most exact first: its fields, and those without their database,
 * taxid, version or isoform.
 * @param {string} identifier
 */
function listPlainerForms(identifier) {
  const isList = identifier.includes("|") && /[\s,;]/.test(identifier);
  if (isList || !/[|:.-]/.test(identifier)) return [];
  const forms = identifier.split("|").flatMap((field, index, fields) => {
    const isOtherNumber = /^\d+$/.test(field) && !/^(geneid|entrez|ncbi|lcl)$/i.test(fields[index - 1] ?? "");
    if (isOtherNumber || /^[a-z]{0,3}$/.test(field)) return [];
    const bare = field.replace(/^[^:]*:(?!\d+$)/, "");
    const local = bare.replace(/^\d+\.(?!\d+$)/, "");
    const stem = local.replace(/\.\d+$/, "");
    const unversioned = VERSIONED_IDENTIFIER.test(stem) || ACCESSION.test(stem) || /^\d+\.0$/.test(local) ? stem : local;
    const parent = unversioned.replace(/-(\d+|PRO_.*)$/, "");
    return [field, bare, local, unversioned, ACCESSION.test(parent) ? parent : unversioned];
  });
  return [...new Set(forms)].filter((form) => form && form !== identifier);
}

function buildNameIndex() {
  /** @type {NonNullable<typeof nameIndex>} */
  const index = { exact: new Map(), folded: new Map() };
  data.proteins.forEach((name, protein) => {
    /** @type {(table: Map<string, NameMatch[]>, key: string, tier: number) => void} */
    const insert = (table, key, tier) => {
      const matches = table.get(key);
      if (!matches) table.set(key, [{ protein, tier }]);
      else if (matches.at(-1)?.protein !== protein) matches.push({ protein, tier });
    };
    insert(index.exact, name, TIERS.name);
    for (const official of [name, data.symbols[protein], ...data.aliases[protein]].filter(Boolean)) {
      for (const form of [official, ...listPlainerForms(official)]) {
        insert(index.exact, form, TIERS.alias);
        const upper = form.toUpperCase();
        if (upper !== form) insert(index.folded, upper, TIERS.case);
      }
    }
    for (const synonym of data.synonyms[protein]) insert(index.exact, synonym, TIERS.synonym);
  });
  return index;
}

/** The species that the filter selects, if any. Names are then looked up only there, as with `query --network`. */
function getSelectedSpecies() {
  const { value } = /** @type {HTMLSelectElement} */ (byId("network"));
  return value === "" ? undefined : networks[Number(value)];
}

/**
 * The proteins called `name`: in each species, those with the most certain match. A synonym counts only if no species
 * has it as an official name.
 * @param {string} name
 */
function proteinsCalled(name) {
  const { exact, folded } = (nameIndex ??= buildNameIndex());
  const [selected, upper] = [getSelectedSpecies(), name.toUpperCase()];
  /** @type {(form: string) => NameMatch[][]} */
  const findForms = (form) => [form, ...listPlainerForms(form)].map((key) => exact.get(key) ?? []);
  const [asWritten, inUpperCase] = [findForms(name), upper === name ? [] : findForms(upper)];
  /** @type {(lists: NameMatch[][], maxTier: number) => NameMatch[][]} */
  const limitTier = (lists, maxTier) => lists.map((matches) => matches.filter(({ tier }) => tier <= maxTier));
  const official = [
    ...limitTier(asWritten.slice(0, 1), TIERS.name),
    ...limitTier(asWritten, TIERS.alias),
    [...(folded.get(upper) ?? []), ...limitTier(inUpperCase.slice(0, 1), TIERS.alias).flat()],
    ...limitTier(inUpperCase, TIERS.alias),
  ];
  for (const candidates of [official, [...asWritten, ...inUpperCase]]) {
    /** @type {number[]} */
    const proteins = [];
    for (const matches of candidates.filter(({ length }) => length > 0)) {
      const resolved = new Set(proteins.map(networkOf));
      const isEligible = (/** @type {Species} */ species) => !resolved.has(species) && (selected ?? species) === species;
      proteins.push(...matches.map(({ protein }) => protein).filter((protein) => isEligible(networkOf(protein))));
    }
    if (proteins.length > 0) return [...new Set(proteins)];
  }
  return [];
}
