//! A joint graph from named interactions in memory.

use foldhash::HashMap;

use super::{Invalid, Joint, Member};
use crate::limits::{MAX_PAIRS, MAX_PROTEINS};
use crate::{Adjacency, Lookup, Network, Protein, symmetric};

/// The floor on weights and similarities, which keeps them positive in single precision.
pub const MIN_WEIGHT: f64 = f32::MIN_POSITIVE as f64;

/// Gathers networks and the similarities between them. [`Joint::builder`] makes one.
///
/// Each network is a species of its own until [`Self::same_species`] says otherwise. An edge has no direction, a
/// repeated one keeps its largest value, and self-loops are dropped.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    members: Vec<Member>,
    networks: Vec<Network>,
    links: Vec<(u32, u32, f64)>,
}

/// Why a builder refused something.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BuildError {
    /// A weight is zero, negative, infinite or undefined, or a similarity is above 1.
    #[error(
        "the value {2} between {0} and {1} must be a positive number, and at most 1 if it is a similarity"
    )]
    Value(String, String, f64),
    /// Two networks have one name.
    #[error("two networks are called {0}")]
    Repeated(String),
    /// A name is of no network that has been added.
    #[error("there is no network called {0}")]
    Unknown(String),
    /// The parts make no joint graph.
    #[error(transparent)]
    Invalid(#[from] Invalid),
}

impl Builder {
    /// Adds the network of these interactions, each two names and a positive weight in any unit.
    pub fn network<S: AsRef<str>>(
        self,
        name: &str,
        interactions: impl IntoIterator<Item = (S, S, f64)>,
    ) -> Result<Self, BuildError> {
        let (mut proteins, mut numbers, mut edges) = (Vec::new(), HashMap::default(), Vec::new());
        for (u, v, weight) in interactions {
            let ends = checked(u.as_ref(), v.as_ref(), weight, f64::MAX)?.map(|name| {
                *numbers.entry(name.to_owned()).or_insert_with(|| {
                    proteins.push(Protein::named(name));
                    proteins.len() as u32 - 1
                })
            });
            edges.push((ends[0], ends[1], weight));
            if edges.len() > MAX_PAIRS || proteins.len() > MAX_PROTEINS {
                return Err(Invalid::TooLarge.into());
            }
        }
        self.add(name, Network::new(&proteins, edges, None))
    }

    /// Adds a network whose proteins can have aliases and synonyms.
    pub fn add(mut self, name: &str, network: Network) -> Result<Self, BuildError> {
        if self.index(name).is_ok() {
            return Err(BuildError::Repeated(name.into()));
        }
        let first = self.members.last().map_or(0, |last| last.nodes.end);
        let (nodes, species) = (first..first + network.order(), self.members.len());
        self.members.push(Member {
            name: name.into(),
            nodes,
            taxid: network.taxid,
            species,
            has_proteome: false,
        });
        self.networks.push(network);
        Ok(self)
    }

    /// Adds all proteins of a species. Call it after [`Self::same_species`] and before [`Self::similarities`].
    ///
    /// If `name` is a network's, the proteins that no network of its species has join the first of those networks,
    /// with no interaction. Otherwise they are a species of that name with no network.
    pub fn proteome<S: AsRef<str>>(
        mut self,
        name: &str,
        proteins: impl IntoIterator<Item = S>,
    ) -> Result<Self, BuildError> {
        if self.index(name).is_err() {
            self = self.add(name, Network::new(&[], Vec::new(), None))?;
        }
        let species = self.members[self.index(name)?].species;
        let mut proteins: Vec<_> = proteins.into_iter().map(|name| Protein::named(name.as_ref())).collect();
        let networks: Vec<_> =
            (0..self.members.len()).filter(|&index| self.members[index].species == species).collect();
        let lookups: Vec<_> = networks.iter().map(|&index| Lookup::new(&self.proteins(index))).collect();
        Lookup::retain_unknown(&lookups, &mut proteins);
        let completed = self.networks[species].with_proteins(proteins);

        let (nodes, added_count) =
            (self.members[species].nodes.clone(), completed.order() - self.networks[species].order());
        let names: Vec<_> = completed.names().collect();
        let indices: Vec<_> =
            self.networks[species].names().map(|name| names.partition_point(|&other| other < name)).collect();
        for node in
            self.links.iter_mut().flat_map(|(u, v, _)| [u, v]).filter(|node| **node as usize >= nodes.start)
        {
            let index = indices.get(*node as usize - nodes.start);
            *node = index.map_or(*node as usize + added_count, |index| nodes.start + index) as u32;
        }
        self.members[species].nodes.end += added_count;
        for member in &mut self.members[species + 1..] {
            member.nodes = member.nodes.start + added_count..member.nodes.end + added_count;
        }
        networks.iter().for_each(|&index| self.members[index].has_proteome = true);
        self.networks[species] = completed;
        Ok(self)
    }

    /// Adds similarities, above 0 and at most 1, each from a protein of the network `from` to one of `to`.
    ///
    /// A protein can be given by any of its names. A pair with one that the network lacks is left out.
    pub fn similarities<S: AsRef<str>>(
        mut self,
        [from, to]: [&str; 2],
        pairs: impl IntoIterator<Item = (S, S, f64)>,
    ) -> Result<Self, BuildError> {
        let [from, to] = [self.index(from)?, self.index(to)?].map(|index| {
            let (first, lookup) =
                (self.members[index].nodes.start as u32, Lookup::new(&self.proteins(index)));
            move |name: &str| Some(first + lookup.find(name).protein()?)
        });
        for (u, v, similarity) in pairs {
            let [u, v] = checked(u.as_ref(), v.as_ref(), similarity, 1.0)?;
            self.links.extend(from(u).zip(to(v)).map(|(u, v)| (u, v, similarity.max(MIN_WEIGHT))));
        }
        Ok(self)
    }

    /// Says that two networks are of one species, and links their proteins of the same name.
    pub fn same_species(mut self, [one, other]: [&str; 2]) -> Result<Self, BuildError> {
        let [a, b] = [self.index(one)?, self.index(other)?].map(|index| self.members[index].species);
        if a == b {
            return Ok(self);
        }
        let mut nodes = HashMap::<&str, Vec<u32>>::default();
        for species in [a, b] {
            let own = self.members.iter().zip(&self.networks).filter(|(member, _)| member.species == species);
            for (node, name) in
                own.flat_map(|(member, network)| (member.nodes.start as u32..).zip(network.names()))
            {
                let earlier = nodes.entry(name).or_default();
                self.links.extend(earlier.iter().map(|&earlier| (earlier, node, 1.0)));
                earlier.push(node);
            }
        }
        self.members
            .iter_mut()
            .filter(|member| member.species == a.max(b))
            .for_each(|member| member.species = a.min(b));
        Ok(self)
    }

    /// The joint graph.
    pub fn build(self) -> Result<Joint, BuildError> {
        let proteins: Vec<_> = self.networks.iter().flat_map(Network::proteins).collect();
        let similarity = symmetric(proteins.len(), self.links);
        Ok(Joint::new(self.members, proteins, block_diagonal(&self.networks), similarity)?)
    }

    fn index(&self, name: &str) -> Result<usize, BuildError> {
        self.members
            .iter()
            .position(|member| member.name == name)
            .ok_or_else(|| BuildError::Unknown(name.into()))
    }

    fn proteins(&self, network: usize) -> Vec<Protein> {
        self.networks[network].proteins().collect()
    }
}

fn checked<'a>(u: &'a str, v: &'a str, value: f64, most: f64) -> Result<[&'a str; 2], BuildError> {
    if value > 0.0 && value <= most { Ok([u, v]) } else { Err(BuildError::Value(u.into(), v.into(), value)) }
}

/// The interactions of `networks`, one after another, each network's weights divided by its largest (equation 3).
pub fn block_diagonal(networks: &[Network]) -> Adjacency {
    let firsts = networks
        .iter()
        .scan(0, |next, network| Some(std::mem::replace(next, *next + network.order() as u32)));
    let edges = networks.iter().zip(firsts).flat_map(|(network, first)| {
        let largest = network.edges().map(|(.., weight)| weight).fold(0.0, f64::max);
        network.edges().map(move |(u, v, weight)| (first + u, first + v, (weight / largest).max(MIN_WEIGHT)))
    });
    symmetric(networks.iter().map(Network::order).sum(), edges)
}
