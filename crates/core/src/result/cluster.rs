//! Complexes, conserved sets and modules seen alike, for code that lists or draws any of them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Clustering, Description};

/// What sort of set a cluster is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A predicted complex of one species.
    Complex,
    /// Complexes that correspond across species.
    Conserved,
    /// A part of the partition.
    Module,
}

impl Kind {
    /// Every kind, in the order of [`Clustering::clusters`].
    pub const ALL: [Self; 3] = [Self::Complex, Self::Conserved, Self::Module];

    /// The name by which a user calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Complex => "complex",
            Self::Conserved => "conserved",
            Self::Module => "module",
        }
    }

    /// The identifier of the cluster of this kind at `index`, counted from 0: C1, S1 or M1 for the first.
    pub fn id(self, index: usize) -> String {
        let letter = match self {
            Self::Complex => 'C',
            Self::Conserved => 'S',
            Self::Module => 'M',
        };
        format!("{letter}{}", index + 1)
    }
}

/// What a complex, a conserved set and a module have in common.
#[derive(Clone, Copy, Debug)]
pub struct Cluster<'a> {
    /// Its sort.
    pub kind: Kind,
    /// Its index among those of its kind.
    pub index: usize,
    /// Its proteins, ascending.
    pub members: &'a [u32],
    /// The number of interactions among them. For a conserved set, those observed on both sides.
    pub observed: usize,
    /// The pairs of members that interact only in another species.
    pub borrowed: &'a [(u32, u32)],
    /// The homologues on which it rests, most important first. The first of each pair is a member.
    pub pairs: &'a [(u32, u32)],
    /// Larger is better. Modules have none.
    pub score: Option<f64>,
    /// A complex's estimated false discovery rate.
    pub fdr: Option<f64>,
    /// What is known of it.
    pub description: &'a Description,
}

impl<'a> Cluster<'a> {
    /// As given by [`Kind::id`].
    pub fn id(&self) -> String {
        self.kind.id(self.index)
    }

    /// Its best known complex or GO term, or empty.
    pub fn name(&self) -> &'a str {
        &self.description.name
    }

    /// The members that lie in `nodes`, which is one network's range.
    pub fn share(&self, nodes: &Range<usize>) -> &'a [u32] {
        let before = |bound| self.members.partition_point(|&member| (member as usize) < bound);
        &self.members[before(nodes.start)..before(nodes.end)]
    }
}

impl Clustering {
    /// The number of clusters of one kind.
    pub fn count(&self, kind: Kind) -> usize {
        match kind {
            Kind::Complex => self.complexes.len(),
            Kind::Conserved => self.conserved.len(),
            Kind::Module => self.modules.len(),
        }
    }

    /// The cluster of `kind` at `index`.
    pub fn cluster(&self, kind: Kind, index: usize) -> Cluster<'_> {
        let plain = |members, observed, description| Cluster {
            kind,
            index,
            members,
            observed,
            borrowed: &[],
            pairs: &[],
            score: None,
            fdr: None,
            description,
        };
        match kind {
            Kind::Complex => {
                let complex = &self.complexes[index];
                Cluster {
                    borrowed: &complex.borrowed,
                    pairs: &complex.homologues,
                    score: Some(complex.score),
                    fdr: Some(complex.fdr),
                    ..plain(&complex.members, complex.observed, &complex.description)
                }
            }
            Kind::Conserved => {
                let set = &self.conserved[index];
                Cluster {
                    borrowed: &set.borrowed,
                    pairs: &set.pairs,
                    score: Some(set.score),
                    ..plain(&set.members, set.observed, &set.description)
                }
            }
            Kind::Module => {
                let module = &self.modules[index];
                plain(&module.members, module.observed, &module.description)
            }
        }
    }

    /// The clusters of one kind, in order.
    pub fn of_kind(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Cluster<'_>> + Clone {
        (0..self.count(kind)).map(move |index| self.cluster(kind, index))
    }

    /// The complexes, then the conserved sets, then the modules.
    pub fn clusters(&self) -> impl Iterator<Item = Cluster<'_>> + Clone {
        Kind::ALL.into_iter().flat_map(|kind| self.of_kind(kind))
    }

    /// The position in [`Self::clusters`] of the cluster of `kind` at `index`.
    pub fn position(&self, kind: Kind, index: usize) -> usize {
        let earlier = Kind::ALL.into_iter().take_while(|&other| other != kind);
        earlier.map(|other| self.count(other)).sum::<usize>() + index
    }

    /// The clusters of other kinds that hold `cluster` or that it holds, each as its kind and index.
    pub fn related(&self, cluster: &Cluster) -> Vec<(Kind, usize)> {
        match cluster.kind {
            Kind::Complex => {
                let complex = &self.complexes[cluster.index];
                let sets = complex.conserved.iter().map(|&set| (Kind::Conserved, set));
                sets.chain(complex.module.map(|module| (Kind::Module, module))).collect()
            }
            Kind::Conserved => {
                self.conserved[cluster.index].sides.iter().map(|side| (Kind::Complex, side.complex)).collect()
            }
            Kind::Module => {
                self.modules[cluster.index].complexes.iter().map(|&index| (Kind::Complex, index)).collect()
            }
        }
    }

    pub(crate) fn description_mut(&mut self, kind: Kind, index: usize) -> &mut Description {
        match kind {
            Kind::Complex => &mut self.complexes[index].description,
            Kind::Conserved => &mut self.conserved[index].description,
            Kind::Module => &mut self.modules[index].description,
        }
    }
}
