//! The first version, in which all kinds of cluster shared one type and each complex was of one network.
//!
//! The types here are frozen. Each tuple has the fields of a structure of that version, in their order.

use std::ops::Range;

use asmodel_core::{Clustering, Complex, ConservedSet, Description, Module, Side, Term, View};
use asmodel_graph::{Joint, Member, Protein, symmetric};
use serde::Deserialize;

use super::decode_body;
use super::version_2::{FindingRecord, KnownRecord, decode_description};

type Networks = Vec<(String, Range<usize>, Option<u32>, usize)>;
type Edges = Vec<(u32, u32, f32)>;
type Terms = Vec<(String, String)>;
type Stored = (Networks, Vec<String>, Vec<Vec<String>>, [Edges; 2], Vec<String>, Vec<Cluster>, Terms);

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Kind {
    Complex,
    Conserved,
    Module,
}

/// Complexes come first, then conserved sets, then modules.
#[derive(Deserialize)]
struct Cluster {
    kind: Kind,
    _id: String,
    name: String,
    members: Vec<u32>,
    observed: usize,
    borrowed: Vec<(u32, u32)>,
    pairs: Vec<(u32, u32)>,
    score: Option<f64>,
    fdr: Option<f64>,
    /// Positions in the list of all clusters.
    related: Vec<usize>,
    known: Vec<KnownRecord>,
    findings: Vec<FindingRecord>,
    terms: Vec<u32>,
}

pub(super) fn decode(body: &[u8]) -> Option<Clustering> {
    let (networks, names, aliases, layers, symbols, clusters, terms): Stored = decode_body(body)?;
    let member = |(name, nodes, taxid, species)| Member { name, nodes, taxid, species, has_proteome: false };
    let protein = |(name, aliases): (String, _)| Protein { aliases, ..Protein::named(name) };
    let [interactions, similarity] =
        layers.map(|layer| symmetric(names.len(), layer.into_iter().map(|(u, v, w)| (u, v, f64::from(w)))));
    let proteins = names.into_iter().zip(aliases).map(protein).collect();
    let joint =
        Joint::new(networks.into_iter().map(member).collect(), proteins, interactions, similarity).ok()?;
    let terms = terms.into_iter().map(|(id, name)| Term { id, name }).collect();
    let mut result = Clustering { symbols, terms, ..Clustering::empty(joint) };

    let first_set = clusters.partition_point(|cluster| cluster.kind == Kind::Complex);
    let first_module = clusters.partition_point(|cluster| cluster.kind != Kind::Module);
    for cluster in clusters {
        let (description, Cluster { members, observed, borrowed, pairs, related, .. }) =
            (cluster.description(), &cluster);
        let (members, observed, borrowed) = (members.clone(), *observed, borrowed.clone());
        match cluster.kind {
            Kind::Complex => {
                let network = result.joint.network_of(*members.first()? as usize);
                let sets = related.iter().filter(|position| (first_set..first_module).contains(position));
                let view = View { cluster: result.complexes.len(), members: members.clone() };
                result.views.get_mut(network)?.push(view);
                result.complexes.push(Complex {
                    networks: vec![network],
                    members,
                    score: cluster.score?,
                    fdr: cluster.fdr?,
                    observed,
                    borrowed,
                    only_borrowed: observed == 0,
                    homologues: pairs.clone(),
                    is_inferred: observed == 0,
                    module: Some(related.last()?.checked_sub(first_module)?),
                    conserved: sets.map(|position| position - first_set).collect(),
                    description,
                    ..Complex::default()
                });
            }
            Kind::Conserved => {
                let similarity =
                    |&(u, v): &(u32, u32)| result.joint.similarity().get(u as usize, v as usize).copied();
                result.conserved.push(ConservedSet {
                    sides: related
                        .iter()
                        .map(|&complex| side(&result, complex, pairs))
                        .collect::<Option<_>>()?,
                    similarities: pairs.iter().map(similarity).collect::<Option<_>>()?,
                    pairs: pairs.clone(),
                    score: cluster.score?,
                    members,
                    observed,
                    borrowed,
                    description,
                });
            }
            Kind::Module => {
                result.modules.push(Module { members, observed, complexes: related.clone(), description })
            }
        }
    }
    Some(result)
}

/// The counts that this version did not store follow from the graph.
fn side(result: &Clustering, complex: usize, pairs: &[(u32, u32)]) -> Option<Side> {
    let is_paired = |member: &&u32| pairs.iter().any(|&(u, v)| [u, v].contains(member));
    let paired: Vec<_> = result.complexes.get(complex)?.members.iter().filter(is_paired).copied().collect();
    let ends =
        paired.iter().flat_map(|&u| paired.iter().filter(move |&&v| result.observers(u, v).next().is_some()));
    Some(Side { complex, paired: paired.len(), observed: ends.count() / 2 })
}

impl Cluster {
    fn description(&self) -> Description {
        decode_description((self.name.clone(), self.known.clone(), self.findings.clone(), self.terms.clone()))
    }
}
