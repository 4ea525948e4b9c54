//! The detection methods and interaction types of the PSI-MI ontology, and BioGRID's experimental systems in its terms.
//!
//! `psi_mi.tsv` has each term's identifier, name and parents, from HUPO-PSI's ontology
//! (<https://github.com/HUPO-PSI/psi-mi-CV>).

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::text::normalize_header;

/// Molecular association, the parent of every physical type of interaction.
pub(super) const ASSOCIATION: u16 = 2232;
pub(super) const PROXIMITY: u16 = 2364;
pub(super) const COLOCALIZATION: u16 = 403;
pub(super) const GENETIC: u16 = 2402;
pub(super) const GENETIC_INTERFERENCE: u16 = 254;
pub(super) const BIOCHEMICAL: u16 = 401;

/// Obsolete terms that older files use, each with the term that covers it now.
const OBSOLETE_TERMS: &str = "MI:0218\tphysical interaction\tMI:0915
MI:0059\tgst pull down\tMI:0096
MI:0061\this pull down\tMI:0096
MI:0798\tconditional genetic interaction\tMI:2402
MI:0799\tadditive genetic interaction\tMI:2402
MI:0800\tsingle nonmonotonic genetic interaction\tMI:2402
MI:0801\tdouble nonmonotonic genetic interaction\tMI:2402
MI:0802\tenhancement interaction\tMI:2402";

struct Term {
    /// The normalized name, also without a qualifier such as "(sensu BioGRID)" and the word "interaction" before it.
    keys: Vec<String>,
    parents: Vec<u16>,
}

static TERMS: LazyLock<BTreeMap<u16, Term>> = LazyLock::new(|| {
    let parse_term = |line: &str| {
        let mut fields = line.split('\t');
        let (id, name) = (parse_id(fields.next()?)?, fields.next()?);
        let short = name.strip_suffix(" (sensu BioGRID)").map(|name| name.trim_end_matches(" interaction"));
        let keys = std::iter::once(name).chain(short).map(normalize_header).collect();
        Some((id, Term { keys, parents: fields.next()?.split(' ').filter_map(parse_id).collect() }))
    };
    OBSOLETE_TERMS.lines().chain(include_str!("psi_mi.tsv").lines()).filter_map(parse_term).collect()
});

/// BioGRID's physical systems, each with its detection method and interaction type.
const SYSTEMS: [(&str, u16, u16); 20] = [
    ("Affinity Capture-Luminescence", 4, 915),
    ("Affinity Capture-MS", 4, 915),
    ("Affinity Capture-RNA", 4, 915),
    ("Affinity Capture-Western", 4, 915),
    ("Biochemical Activity", 415, 407),
    ("Co-crystal Structure", 114, 407),
    ("Co-fractionation", BIOCHEMICAL, COLOCALIZATION),
    ("Co-localization", 428, COLOCALIZATION),
    ("Co-purification", BIOCHEMICAL, 914),
    ("Cross-Linking-MS (XL-MS)", 30, 915),
    ("Far Western", 47, 407),
    ("FRET", 55, 407),
    ("PCA", 90, 407),
    ("Protein-peptide", 686, 407),
    ("Protein-RNA", 686, 407),
    ("Proximity Label-MS", 1313, 915),
    ("Reconstituted Complex", 96, 407),
    ("Surface Display", 34, 915),
    ("Thermal Shift Assay", 1235, 915),
    ("Two-hybrid", 18, 407),
];

fn parse_id(id: &str) -> Option<u16> {
    id.strip_prefix("MI:")?.parse().ok()
}

/// `terms` and their ancestors, in breadth-first order.
fn add_ancestors(mut terms: Vec<u16>) -> Vec<u16> {
    let mut next = 0;
    while let Some(term) = terms.get(next) {
        let parents = TERMS.get(term).into_iter().flat_map(|term| &term.parents);
        let new_parents = Vec::from_iter(parents.filter(|parent| !terms.contains(parent)));
        terms.extend(new_parents);
        next += 1;
    }
    terms
}

/// The term with this `id`, or else with exactly this `name`, followed by its ancestors.
pub(super) fn list_lineage(id: &str, name: &str) -> Vec<u16> {
    let key = normalize_header(name);
    let by_name = || TERMS.iter().rfind(|(_, term)| term.keys.contains(&key)).map(|(&id, _)| id);
    let number = parse_id(id);
    add_ancestors(Vec::from_iter(number.filter(|id| TERMS.contains_key(id)).or_else(by_name).or(number)))
}

/// The normalized names by which an option may select `term`.
pub(super) fn list_keys(term: u16) -> impl Iterator<Item = String> {
    let informal = match term {
        ASSOCIATION => Some("physical"),
        GENETIC | GENETIC_INTERFERENCE => Some("genetic"),
        4 => Some("affinitycapture"),
        _ => None,
    };
    let names = TERMS.get(&term).into_iter().flat_map(|term| term.keys.iter().cloned());
    names.chain([format!("mi{term:04}")]).chain(informal.map(String::from))
}

fn find_system(name: &str) -> Option<&'static (&'static str, u16, u16)> {
    SYSTEMS.iter().find(|system| normalize_header(system.0) == normalize_header(name))
}

/// The terms of one of BioGRID's systems, with their ancestors.
pub(super) fn list_system_terms(name: &str, is_genetic: bool) -> Vec<u16> {
    match find_system(name) {
        _ if is_genetic => [list_lineage("", name), vec![GENETIC, GENETIC_INTERFERENCE]].concat(),
        Some(&(_, method, interaction_type)) => add_ancestors(vec![method, interaction_type]),
        None => list_lineage("", name),
    }
}

/// The one system of BioGRID's that the method with this `lineage` stands for.
pub(super) fn find_method_system(lineage: &[u16], is_colocalization: bool) -> Option<&'static str> {
    let find = |(depth, &term): (usize, &u16)| {
        // Nearly every method descends from "biochemical" without being a co-purification.
        SYSTEMS.iter().find(|&&(_, method, interaction_type)| {
            method == term
                && (term != BIOCHEMICAL
                    || (depth == 0 && (interaction_type == COLOCALIZATION) == is_colocalization))
        })
    };
    lineage
        .iter()
        .enumerate()
        .find_map(find)
        .map(|system| system.0)
        .filter(|name| find_shared_term(name).is_none())
}

/// If MITAB does not distinguish the system `name` from others of BioGRID's, the term that they share.
pub(super) fn find_shared_term(name: &str) -> Option<String> {
    let &(_, method, interaction_type) = find_system(name)?;
    let count = SYSTEMS.iter().filter(|system| (system.1, system.2) == (method, interaction_type)).count();
    (count > 1).then(|| format!("MI:{method:04}"))
}
