//! A result as the page's scripts see it. Proteins are numbered as in the merged graph, so each occurs once.

use std::f64::consts::LN_10;

use asmodel_compare::{Change, Status};
use asmodel_core::{Cluster, Finding, Kind, Known, Novelty, Prediction, Role, Term};
use rayon::prelude::*;
use serde::Serialize;

use super::curves::{ReferenceCurve, compute_curves};
use super::families::{FamilyRow, list_families};
use crate::figure::{NEUTRAL, map_colours, screen_colours};
use crate::merged::{Merged, neighbours_among};
use crate::overview::Overview;

#[derive(Serialize)]
pub struct Data<'a> {
    overview: &'a Overview,
    /// The maps.
    networks: Vec<Map<'a>>,
    /// The networks as they were given.
    screens: Vec<Screen<'a>>,
    /// The names of the two sides of a comparison.
    sides: Option<Vec<&'a str>>,
    proteins: Vec<&'a str>,
    symbols: Vec<&'a str>,
    aliases: Vec<Vec<&'a str>>,
    synonyms: Vec<Vec<&'a str>>,
    clusters: Vec<Entry<'a>>,
    terms: &'a [Term],
    predictions: Vec<Prediction>,
    curves: Vec<ReferenceCurve>,
    families: Vec<FamilyRow>,
    figures_per_bundle: usize,
}

#[derive(Serialize)]
struct Map<'a> {
    name: &'a str,
    start: usize,
    end: usize,
    colour: &'static str,
    screens: &'a [usize],
}

#[derive(Serialize)]
struct Screen<'a> {
    name: &'a str,
    colour: &'static str,
}

#[derive(Serialize)]
struct Entry<'a> {
    kind: Kind,
    id: String,
    name: &'a str,
    members: Vec<u32>,
    observed: usize,
    borrowed: usize,
    pairs: usize,
    /// Positions in the list of all clusters.
    related: Vec<usize>,
    known: Vec<Known>,
    findings: Vec<Finding>,
    terms: &'a [u32],
    #[serde(flatten)]
    more: More,
}

/// What only some kinds of cluster have.
#[derive(Serialize)]
#[serde(untagged)]
enum More {
    Complex {
        score: f32,
        fdr: f32,
        parent: Option<usize>,
        confidence: Option<f32>,
        is_inferred: bool,
        /// The maps whose evidence it uses.
        sources: Vec<usize>,
        family: Option<usize>,
        paralog_fraction: Option<f32>,
        /// In the order of the members.
        subunits: Option<Vec<Subunit>>,
        novelty: Option<Novelty>,
    },
    Compared {
        change: Verdict,
    },
    Conserved {
        score: Option<f64>,
    },
    Module {},
}

#[derive(Serialize)]
struct Subunit {
    role: Role,
    support: f32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seen_by: Vec<usize>,
    /// For a member that is not observed with another, the maps that it is inferred from.
    #[serde(skip_serializing_if = "Option::is_none")]
    sources: Option<Vec<usize>>,
}

#[derive(Serialize)]
struct Verdict {
    status: &'static str,
    /// The side that a specific complex is on.
    side: Option<usize>,
    gained: Vec<u32>,
    lost: Vec<u32>,
    unmeasured: [Vec<u32>; 2],
    observed: [usize; 2],
    expected: [Option<f32>; 2],
    reason: Option<&'static str>,
    log_q: f32,
}

impl<'a> Data<'a> {
    /// `changes` are those of a comparison, one for each complex.
    pub fn new(
        graph: &'a Merged<'a>,
        changes: Option<&[Change]>,
        overview: &'a Overview,
        figures_per_bundle: usize,
    ) -> Self {
        let (result, maps) = (graph.result, &graph.maps);
        let networks = result.joint.networks();
        let map = |(index, map): (usize, &'a asmodel_core::Map)| Map {
            name: &map.name,
            start: map.proteins.start,
            end: map.proteins.end,
            colour: map_colours(index).0,
            screens: &map.networks,
        };
        let screen = |(network, colour): (usize, Option<&'static str>)| {
            let map = map_of_network(graph, network);
            let own = if maps.maps[map].networks.len() == 1 { map_colours(map).0 } else { NEUTRAL.0 };
            Screen { name: &networks[network].name, colour: colour.unwrap_or(own) }
        };
        let proteins = || 0..maps.nodes.len() as u32;
        let others = |names: fn(&'a asmodel_graph::Protein) -> Vec<&'a str>| {
            let of_protein = |protein: u32| {
                let copies =
                    result.copies(graph.node(protein)).map(|node| &result.joint.proteins()[node as usize]);
                let mut names: Vec<_> =
                    copies.flat_map(names).filter(|&name| name != graph.name(protein)).collect();
                names.sort_unstable();
                names.dedup();
                names
            };
            proteins().into_par_iter().map(of_protein).collect()
        };
        let clusters: Vec<_> = result.clusters().collect();
        let entry =
            |cluster: Cluster<'a>| Entry::new(graph, cluster, changes.map(|changes| &changes[cluster.index]));
        let prediction =
            |found: &Prediction| Prediction { protein: graph.protein(found.protein), ..found.clone() };
        Self {
            overview,
            networks: maps.maps.iter().enumerate().map(map).collect(),
            screens: screen_colours(graph).into_iter().enumerate().map(screen).collect(),
            sides: changes.map(|_| networks.iter().map(|network| &*network.name).collect()),
            proteins: proteins().map(|protein| graph.name(protein)).collect(),
            symbols: proteins().map(|protein| graph.symbol(protein)).collect(),
            aliases: others(|protein| protein.official_names().collect()),
            synonyms: others(|protein| protein.synonyms.iter().map(String::as_str).collect()),
            clusters: clusters.into_par_iter().map(entry).collect(),
            terms: &result.terms,
            predictions: result.predictions.iter().filter(|_| changes.is_none()).map(prediction).collect(),
            curves: if changes.is_none() { compute_curves(result, maps) } else { Vec::new() },
            families: list_families(graph),
            figures_per_bundle,
        }
    }
}

fn map_of_network(graph: &Merged, network: usize) -> usize {
    graph.maps.map_of(graph.protein(graph.result.joint.networks()[network].nodes.start as u32))
}

impl<'a> Entry<'a> {
    fn new(graph: &Merged<'a>, cluster: Cluster<'a>, change: Option<&Change>) -> Self {
        let (result, members) = (graph.result, graph.maps.distinct(cluster.members));
        let related = if change.is_some() { Vec::new() } else { result.related(&cluster) };
        let inside = |&member: &u32| neighbours_among(&graph.interactions, member, &members).count();
        let has_repeats = members.len() < cluster.members.len();

        // The screens of a map say much the same of a cluster, and the best of each comes first.
        let (mut known, mut findings) = (Vec::<Known>::new(), Vec::<Finding>::new());
        for one in &cluster.description.known {
            let network = map_of_network(graph, one.network);
            if known.iter().all(|other| other.network != network) {
                known.push(Known { network, ..one.clone() });
            }
        }
        for one in &cluster.description.findings {
            let network = map_of_network(graph, one.network);
            if findings.iter().all(|other| (other.network, other.term) != (network, one.term)) {
                findings.push(Finding { network, ..one.clone() });
            }
        }
        Self {
            kind: cluster.kind,
            id: cluster.id(),
            name: cluster.name(),
            observed: if has_repeats {
                members.iter().map(inside).sum::<usize>() / 2
            } else {
                cluster.observed
            },
            borrowed: cluster.borrowed.len(),
            pairs: cluster.pairs.len(),
            related: related.into_iter().map(|(kind, index)| result.position(kind, index)).collect(),
            known,
            findings,
            terms: &cluster.description.terms,
            more: match (change, cluster.kind) {
                (Some(change), _) => More::Compared { change: Verdict::new(graph, change) },
                (None, Kind::Complex) => More::complex(graph, &result.complexes[cluster.index], &members),
                (None, Kind::Conserved) => More::Conserved { score: cluster.score },
                (None, Kind::Module) => More::Module {},
            },
            members,
        }
    }
}

impl More {
    fn complex(graph: &Merged, complex: &asmodel_core::Complex, members: &[u32]) -> Self {
        // Within a map, proteins are in the order of their representatives.
        let subunit = |(&member, subunit): (&u32, &asmodel_core::Subunit)| Subunit {
            role: subunit.role,
            support: (subunit.support * 1000.0).round() as f32 / 1000.0,
            sources: neighbours_among(&graph.interactions, member, members).next().is_none().then(|| {
                let own = complex.homologues.iter().filter(|pair| graph.protein(pair.0) == member);
                graph.list_maps(own.map(|pair| pair.1))
            }),
            seen_by: if graph.has_screens(member) {
                graph.observers_among(member, members)
            } else {
                Vec::new()
            },
        };
        let novelty = |novelty: &Novelty| Novelty {
            uncurated: graph.maps.distinct(&novelty.uncurated),
            added: graph.maps.distinct(&novelty.added),
            missing: graph.maps.distinct(&novelty.missing),
            ..novelty.clone()
        };
        Self::Complex {
            score: complex.score as f32,
            fdr: complex.fdr as f32,
            parent: complex.parent,
            confidence: complex.confidence.map(|confidence| confidence as f32),
            is_inferred: complex.is_inferred || complex.only_borrowed,
            sources: graph.list_maps(complex.homologues.iter().map(|pair| pair.1)),
            family: complex.family,
            paralog_fraction: complex.paralog_fraction.map(|fraction| fraction as f32),
            subunits: (!complex.subunits.is_empty())
                .then(|| members.iter().zip(&complex.subunits).map(subunit).collect()),
            novelty: complex.novelty.as_ref().map(novelty),
        }
    }
}

impl Verdict {
    fn new(graph: &Merged, change: &Change) -> Self {
        Self {
            status: change.status.name(),
            side: if let Status::Specific(side) = change.status { Some(side) } else { None },
            gained: graph.maps.distinct(&change.gained),
            lost: graph.maps.distinct(&change.lost),
            unmeasured: change.unmeasured.each_ref().map(|nodes| graph.maps.distinct(nodes)),
            observed: change.observed,
            expected: change.expected.map(|expected| expected.map(|count| count as f32)),
            reason: change.reason.map(Into::into),
            log_q: (change.ln_q / LN_10) as f32,
        }
    }
}
