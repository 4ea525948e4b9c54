//! The names of clusters.

use std::collections::{BTreeMap, BTreeSet};

use asmodel_evaluation::MATCH_AFFINITY;

use super::Judged;
use crate::result::{Cluster, Clustering, Description, Finding, Kind, Known};

/// A module is named after a cellular component while the logarithm of its q-value is at least this fraction of
/// the best term's.
const MIN_COMPONENT_SIGNIFICANCE: f32 = 0.7;
/// A module's term that fewer than one in this many members have would mislead, so their number follows it.
const MINORITY_RATIO: usize = 3;
/// The user chose the reference, so a term replaces its name only if the term fits this many times as well.
const REFERENCE_PREFERENCE: f64 = 2.0;
/// The number of members in the name of a complex that nothing else describes.
const NAMING_MEMBER_COUNT: usize = 3;

/// A name that other clusters may also have earned.
#[derive(Clone, Debug)]
pub(super) struct Name {
    text: String,
    /// How well it fits. Of several clusters with one name, that with the largest keeps it unqualified.
    weight: (f64, f32),
    /// Whether the cluster is only a small part of what the name denotes.
    is_part: bool,
}

/// Sets the entry of `names` for each complex of `judged`: the reference complex or the term that fits it best, or
/// else its best supported members. Without annotations or a named match, it stays `None`.
pub(super) fn choose_complex_names(result: &Clustering, judged: &Judged, names: &mut [Option<Name>]) {
    for (index, &complex) in judged.indices.iter().enumerate() {
        let cluster = result.cluster(Kind::Complex, complex);
        let by_reference = find_named_match(cluster.description)
            .map(|known| Name::new(&known.name, REFERENCE_PREFERENCE * known.affinity));
        let by_annotations =
            judged.curated.annotations.as_ref().map(|annotations| match judged.find_best_fit(index) {
                Some(fit) => {
                    Name { is_part: fit.is_part, ..Name::new(&annotations.term(fit.term).name, fit.weight) }
                }
                None => {
                    let mut labels: Vec<_> = rank_members(&cluster, result)
                        .take(NAMING_MEMBER_COUNT)
                        .map(|member| result.label(member))
                        .collect();
                    labels.sort_unstable();
                    Name::new(&format!("{} complex", labels.join("-")), 0.0)
                }
            });
        names[complex] =
            by_annotations.into_iter().chain(by_reference).max_by(|a, b| a.weight.0.total_cmp(&b.weight.0));
    }
}

/// Names every cluster. No two complexes of one species, no two conserved sets and no two modules share a name.
pub(super) fn assign_names(result: &mut Clustering, complex_names: &[Option<Name>], is_component: &[bool]) {
    for kind in Kind::ALL {
        let mut groups = BTreeMap::<_, Vec<(Name, Cluster)>>::new();
        for cluster in result.of_kind(kind) {
            let name = match kind {
                Kind::Complex => complex_names[cluster.index].clone(),
                Kind::Conserved => {
                    let names = result.conserved[cluster.index]
                        .sides
                        .iter()
                        .filter_map(|side| complex_names[side.complex].as_ref());
                    names.max_by(|a, b| a.weight.0.total_cmp(&b.weight.0)).cloned()
                }
                Kind::Module => choose_module_name(&cluster, result, is_component),
            };
            let map = (kind == Kind::Complex).then(|| result.complexes[cluster.index].networks[0]);
            if let Some(name) = name {
                groups.entry((map, name.text.clone())).or_default().push((name, cluster));
            }
        }
        let (mut used, mut names): (BTreeSet<_>, _) = (groups.keys().cloned().collect(), Vec::new());
        for ((map, text), mut clusters) in groups {
            clusters.sort_by(|(a, _), (b, _)| {
                b.weight.partial_cmp(&a.weight).unwrap_or(std::cmp::Ordering::Equal)
            });
            for (rank, (name, cluster)) in clusters.iter().enumerate() {
                let unqualified = (rank == 0 && !name.is_part).then(|| text.clone());
                let numbered = (2..).map(|number| format!("{text}, {number}"));
                let mut qualified = qualify_name(name, cluster, &clusters[0].1, result).chain(numbered);
                let unique = unqualified.or_else(|| qualified.find(|text| used.insert((map, text.clone()))));
                names.extend(unique.map(|text| (cluster.index, text)));
            }
        }
        for (index, name) in names {
            result.description_mut(kind, index).name = name.replace(char::is_control, " ");
        }
    }
}

impl Name {
    fn new(text: &str, affinity: f64) -> Self {
        Self { text: text.into(), weight: (affinity, 0.0), is_part: false }
    }
}

fn find_named_match(description: &Description) -> Option<&Known> {
    description.known.iter().find(|known| known.affinity > MATCH_AFFINITY && !known.name.is_empty())
}

/// The members of `cluster`, the best supported first.
fn rank_members(cluster: &Cluster, result: &Clustering) -> impl Iterator<Item = u32> + use<> {
    let subunits =
        if cluster.kind == Kind::Complex { &result.complexes[cluster.index].subunits[..] } else { &[] };
    let support = |index: usize| subunits.get(index).map_or(0.0, |subunit| subunit.support);
    let mut members: Vec<_> = cluster.members.iter().copied().enumerate().collect();
    members.sort_by(|a, b| support(b.0).total_cmp(&support(a.0)));
    members.into_iter().map(|(_, member)| member)
}

/// Forms of `name` that tell `cluster` from the `best` cluster of that name by one member.
fn qualify_name(
    name: &Name,
    cluster: &Cluster,
    best: &Cluster,
    result: &Clustering,
) -> impl Iterator<Item = String> {
    let (shared, own): (Vec<_>, Vec<_>) =
        rank_members(cluster, result).partition(|member| best.members.binary_search(member).is_ok());
    let is_part = name.is_part || (shared.len() > own.len() && cluster.members.len() < best.members.len());
    let relation = if is_part { "part with" } else { "with" };
    own.into_iter()
        .chain(shared)
        .map(move |member| format!("{}, {relation} {}", name.text, result.label(member)))
}

/// The reference complex that a module matches, or else its most significant term. A module can be a whole pathway.
fn choose_module_name(module: &Cluster, result: &Clustering, is_component: &[bool]) -> Option<Name> {
    let findings = &module.description.findings;
    let by_term = || {
        let best = findings.first()?;
        let mut close =
            findings.iter().take_while(|other| other.log_q <= MIN_COMPONENT_SIGNIFICANCE * best.log_q);
        let &Finding { network, term, count, .. } =
            close.find(|other| is_component[other.term as usize]).unwrap_or(best);
        let name = &result.terms[term as usize].name;
        let is_minority =
            MINORITY_RATIO * (count as usize) < module.share(&result.joint.networks()[network].nodes).len();
        Some(if is_minority { format!("{name} ({count} of {})", module.members.len()) } else { name.clone() })
    };
    let text = find_named_match(module.description).map(|known| known.name.clone()).or_else(by_term)?;
    let affinity = module
        .description
        .known
        .first()
        .map(|known| known.affinity)
        .filter(|&affinity| affinity > MATCH_AFFINITY);
    Some(Name {
        text,
        weight: (affinity.unwrap_or(0.0), findings.first().map_or(0.0, |best| -best.log_q)),
        is_part: false,
    })
}

#[cfg(test)]
mod tests {
    use asmodel_graph::Joint;

    use super::*;
    use crate::result::{Module, Term};

    /// Nine proteins, with a process and a component that are each given as a count and a logarithm of q.
    fn name_module(process: (u32, f32), component: (u32, f32), affinity: f64) -> String {
        let finding = |term, (count, log_q)| Finding { network: 0, term, count, log_q };
        let description = Description {
            known: vec![Known { network: 0, name: "known".into(), number: 1, affinity, shared: 2, size: 3 }],
            findings: vec![finding(0, process), finding(1, component)],
            ..Description::default()
        };
        let star = (1..9).map(|leaf| ("0".to_owned(), leaf.to_string(), 1.0));
        let result = Clustering {
            modules: vec![Module { members: (0..9).collect(), description, ..Module::default() }],
            terms: ["process", "component"].map(|name| Term { id: String::new(), name: name.into() }).into(),
            ..Clustering::empty(Joint::builder().network("net", star).unwrap().build().unwrap())
        };
        choose_module_name(&result.cluster(Kind::Module, 0), &result, &[false, true]).unwrap().text
    }

    #[test]
    fn a_matched_complex_comes_first_then_a_component_that_is_nearly_the_best_term() {
        assert_eq!(name_module((9, -10.0), (9, -8.0), 0.3), "known");
        assert_eq!(name_module((9, -10.0), (9, -8.0), 0.25), "component");
        assert_eq!(name_module((9, -10.0), (9, -5.0), 0.25), "process");
    }

    #[test]
    fn a_term_of_few_members_says_so() {
        assert_eq!(name_module((2, -10.0), (9, -5.0), 0.0), "process (2 of 9)");
        assert_eq!(name_module((3, -10.0), (9, -5.0), 0.0), "process");
    }
}
