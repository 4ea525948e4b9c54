//! What each network observes of a complex's members.

use asmodel_graph::row;

use super::{Clustering, Complex};

/// One member's interactions with the other members of its complex.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    /// The members that it interacts with in any network of its species.
    pub partners: usize,
    /// The members that it interacts with only in another species.
    pub borrowed: usize,
    /// The other species whose evidence it uses, each by its first network, ascending.
    pub sources: Vec<usize>,
    /// Each network that holds the protein, ascending, with the number of members that it interacts with there.
    pub networks: Vec<(usize, usize)>,
}

impl Clustering {
    /// What is observed of each member of `complex`, in the order of the members.
    pub fn observed(&self, complex: &Complex) -> Vec<Observed> {
        let place = |node: u32| complex.members.binary_search(&self.representative(node)).ok();
        let mut nodes: Vec<u32> = complex.members.iter().flat_map(|&member| self.copies(member)).collect();
        nodes.sort_unstable();
        let (size, mut all) = (complex.members.len(), vec![Observed::default(); complex.members.len()]);
        let mut is_seen = vec![false; size * size];
        for nodes in nodes.chunk_by(|&u, &v| self.network_of(u) == self.network_of(v)) {
            let network = self.network_of(nodes[0]);
            let placed: Vec<_> = nodes.iter().filter_map(|&node| Some((node, place(node)?))).collect();
            for &(node, own) in &placed {
                let (neighbours, mut count) = (row(self.joint.interactions(), node as usize).0, 0);
                for (_, other) in placed.iter().filter(|(other, _)| neighbours.binary_search(other).is_ok()) {
                    all[own].partners +=
                        usize::from(!std::mem::replace(&mut is_seen[own * size + other], true));
                    count += 1;
                }
                all[own].networks.push((network, count));
            }
        }
        for own in complex.borrowed.iter().flat_map(|&(u, v)| [u, v]).filter_map(place) {
            all[own].borrowed += 1;
        }
        for (observed, &member) in all.iter_mut().zip(&complex.members) {
            observed.sources = self
                .list_species(complex.homologues.iter().filter(|pair| pair.0 == member).map(|pair| pair.1));
        }
        all
    }

    fn network_of(&self, node: u32) -> usize {
        self.joint.network_of(node as usize)
    }
}
