//! The second version, with one list of complexes for each species.
//!
//! The record types here are frozen: each tuple lists the fields of a released structure, in their order. A change to
//! the live types changes only the conversions.

use std::ops::Range;

use asmodel_core::{
    Clustering, Complex, ConservedSet, Description, Finding, Identities, Known, Module, Novelty, Prediction,
    Role, Side, Status, Subunit, Term, View,
};
use asmodel_graph::{Adjacency, Joint, Member, Protein};
use serde::{Deserialize, Serialize};

type Nodes = Vec<u32>;
type Pairs = Vec<(u32, u32)>;
type NetworkRecord = (String, Range<usize>, Option<u32>, usize);
type ProteinRecord = (String, String, Vec<String>, Vec<String>);
pub(super) type KnownRecord = (usize, String, usize, f64, usize, usize);
pub(super) type FindingRecord = (usize, u32, u32, f32);
pub(super) type DescriptionRecord = (String, Vec<KnownRecord>, Vec<FindingRecord>, Vec<u32>);
/// The status is an index into [`STATUSES`].
type NoveltyRecord = (u32, String, Nodes, Nodes, Nodes);
/// The role is an index into [`ROLES`].
type SubunitRecord = (u32, f64);
type ComplexRecord = (
    (Vec<usize>, Nodes, Vec<SubunitRecord>, Option<usize>),
    (f64, f64, Option<f64>),
    (usize, Pairs, bool, Pairs),
    (usize, Vec<usize>, Option<NoveltyRecord>, DescriptionRecord),
);
type SetRecord = (Vec<(usize, usize, usize)>, Nodes, Pairs, Vec<f64>, usize, Pairs, f64, DescriptionRecord);
type ModuleRecord = (Nodes, usize, Vec<usize>, DescriptionRecord);

const ROLES: [Role; 2] = [Role::Core, Role::Attachment];
const STATUSES: [Status; 3] = [Status::Known, Status::Extended, Status::Novel];

/// The body of a file.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    networks: Vec<NetworkRecord>,
    proteins: Vec<ProteinRecord>,
    /// The interactions and the similarities.
    matrices: [UpperTriangle; 2],
    symbols: Vec<String>,
    representatives: Nodes,
    complexes: Vec<ComplexRecord>,
    views: Vec<Vec<(usize, Nodes)>>,
    conserved: Vec<SetRecord>,
    modules: Vec<ModuleRecord>,
    terms: Vec<(String, String)>,
    predictions: Vec<(u32, usize, u32, u32, u32, f32)>,
}

/// A symmetric matrix, with delta-encoded column indices.
#[derive(Default, Serialize, Deserialize)]
struct UpperTriangle {
    row_lengths: Vec<u32>,
    /// Each entry's column minus that of the entry before it, or of the diagonal. Small numbers take one byte.
    column_deltas: Vec<u32>,
    /// Empty if every weight is 1.
    weights: Vec<f32>,
}

impl UpperTriangle {
    fn new(matrix: &Adjacency) -> Self {
        let mut triangle = Self { row_lengths: vec![0; matrix.rows()], ..Self::default() };
        let mut previous = 0;
        for (u, v, weight) in asmodel_graph::edges(matrix) {
            let length = &mut triangle.row_lengths[u as usize];
            triangle.column_deltas.push(v - if *length == 0 { u } else { previous });
            triangle.weights.push(weight as f32);
            (*length, previous) = (*length + 1, v);
        }
        if triangle.weights.iter().all(|&weight| weight == 1.0) {
            triangle.weights.clear();
        }
        triangle
    }

    fn to_matrix(&self) -> Option<Adjacency> {
        let (order, mut edges) = (self.row_lengths.len(), Vec::with_capacity(self.column_deltas.len()));
        for (u, &length) in (0_u32..).zip(&self.row_lengths) {
            let mut v = u;
            for &delta in self.column_deltas.get(edges.len()..edges.len() + length as usize)? {
                v = v.checked_add(delta).filter(|&v| (v as usize) < order)?;
                edges.push((u, v, self.weights.get(edges.len()).map_or(1.0, |&weight| f64::from(weight))));
            }
        }
        Some(asmodel_graph::symmetric(order, edges))
    }
}

impl Record {
    pub fn new(result: &Clustering) -> Self {
        let joint = &result.joint;
        let encode_set = |set: ConservedSet| {
            let sides = map_all(set.sides, |side| (side.complex, side.paired, side.observed));
            let description = encode_description(set.description);
            (
                sides,
                set.members,
                set.pairs,
                set.similarities,
                set.observed,
                set.borrowed,
                set.score,
                description,
            )
        };
        let encode_module =
            |x: Module| (x.members, x.observed, x.complexes, encode_description(x.description));
        Self {
            networks: map_all(joint.networks(), |x| (x.name.clone(), x.nodes.clone(), x.taxid, x.species)),
            proteins: map_all(joint.proteins().to_vec(), |x| (x.name, x.symbol, x.aliases, x.synonyms)),
            matrices: [joint.interactions(), joint.similarity()].map(UpperTriangle::new),
            symbols: result.symbols.clone(),
            representatives: result.identities.representatives().to_vec(),
            complexes: map_all(result.complexes.clone(), encode_complex),
            views: map_all(result.views.clone(), |views| map_all(views, |view| (view.cluster, view.members))),
            conserved: map_all(result.conserved.clone(), encode_set),
            modules: map_all(result.modules.clone(), encode_module),
            terms: map_all(result.terms.clone(), |term| (term.id, term.name)),
            predictions: map_all(&result.predictions, |x| {
                (x.protein, x.complex, x.term, x.count, x.annotated, x.log_q)
            }),
        }
    }

    /// `proteomes` lists the networks that have a proteome, which this version does not store.
    pub fn into_clustering(self, proteomes: &[usize]) -> Option<Clustering> {
        let [interactions, similarity] = &self.matrices;
        let (interactions, similarity) = rayon::join(|| interactions.to_matrix(), || similarity.to_matrix());
        let joint =
            Joint::new(
                map_all(self.networks.into_iter().enumerate(), |(index, (name, nodes, taxid, species))| {
                    Member { name, nodes, taxid, species, has_proteome: proteomes.contains(&index) }
                }),
                map_all(self.proteins, |(name, symbol, aliases, synonyms)| Protein {
                    name,
                    symbol,
                    aliases,
                    synonyms,
                }),
                interactions?,
                similarity?,
            );
        let decode_set =
            |(sides, members, pairs, similarities, observed, borrowed, score, description): SetRecord| {
                let sides = map_all(sides, |(complex, paired, observed)| Side { complex, paired, observed });
                let description = decode_description(description);
                ConservedSet { sides, members, pairs, similarities, observed, borrowed, score, description }
            };
        let decode_module = |(members, observed, complexes, description)| Module {
            members,
            observed,
            complexes,
            description: decode_description(description),
        };
        let decode_prediction = |(protein, complex, term, count, annotated, log_q)| Prediction {
            protein,
            complex,
            term,
            count,
            annotated,
            log_q,
        };
        Some(Clustering {
            symbols: self.symbols,
            identities: Identities::new(self.representatives)?,
            complexes: self.complexes.into_iter().map(decode_complex).collect::<Option<_>>()?,
            views: map_all(self.views, |views| {
                map_all(views, |(cluster, members)| View { cluster, members })
            }),
            conserved: map_all(self.conserved, decode_set),
            modules: map_all(self.modules, decode_module),
            terms: map_all(self.terms, |(id, name)| Term { id, name }),
            predictions: map_all(self.predictions, decode_prediction),
            ..Clustering::empty(joint.ok()?)
        })
    }
}

pub(super) fn map_all<T, U>(items: impl IntoIterator<Item = T>, map: impl FnMut(T) -> U) -> Vec<U> {
    items.into_iter().map(map).collect()
}

/// The index of `variant` in the frozen list `variants`.
pub(super) fn encode_variant<T: PartialEq>(variants: &[T], variant: T) -> u32 {
    variants.iter().position(|other| *other == variant).expect("a new variant needs a new format version")
        as u32
}

fn encode_complex(x: Complex) -> ComplexRecord {
    let subunits = map_all(x.subunits, |subunit| (encode_variant(&ROLES, subunit.role), subunit.support));
    let novelty = x
        .novelty
        .map(|x| (encode_variant(&STATUSES, x.status), x.reference, x.uncurated, x.added, x.missing));
    (
        (x.networks, x.members, subunits, x.parent),
        (x.score, x.fdr, x.confidence),
        (x.observed, x.borrowed, x.only_borrowed, x.homologues),
        (x.module.unwrap_or(0), x.conserved, novelty, encode_description(x.description)),
    )
}

fn decode_complex(record: ComplexRecord) -> Option<Complex> {
    let (
        (networks, members, subunits, parent),
        (score, fdr, confidence),
        (observed, borrowed, only_borrowed, homologues),
        (module, conserved, novelty, description),
    ) = record;
    let decode_subunit =
        |(role, support): SubunitRecord| Some(Subunit { role: *ROLES.get(role as usize)?, support });
    let novelty = match novelty {
        Some((status, reference, uncurated, added, missing)) => {
            Some(Novelty { status: *STATUSES.get(status as usize)?, reference, uncurated, added, missing })
        }
        None => None,
    };
    let subunits = subunits.into_iter().map(decode_subunit).collect::<Option<_>>()?;
    let description = decode_description(description);
    Some(Complex {
        networks,
        members,
        subunits,
        parent,
        score,
        fdr,
        confidence,
        observed,
        borrowed,
        only_borrowed,
        homologues,
        module: Some(module),
        conserved,
        novelty,
        description,
        is_inferred: only_borrowed,
        ..Complex::default()
    })
}

fn encode_description(description: Description) -> DescriptionRecord {
    let known = map_all(description.known, |x| (x.network, x.name, x.number, x.affinity, x.shared, x.size));
    let findings = map_all(description.findings, |x| (x.network, x.term, x.count, x.log_q));
    (description.name, known, findings, description.terms)
}

pub(super) fn decode_description((name, known, findings, terms): DescriptionRecord) -> Description {
    let decode_known = |(network, name, number, affinity, shared, size)| Known {
        network,
        name,
        number,
        affinity,
        shared,
        size,
    };
    let findings = map_all(findings, |(network, term, count, log_q)| Finding { network, term, count, log_q });
    Description { name, known: map_all(known, decode_known), findings, terms }
}
