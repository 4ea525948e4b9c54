//! Gathering one species' proteins and interactions.

mod regroup;

use std::hash::{BuildHasher, Hash};

use asmodel_graph::{Network, Protein, spelling};
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::slice::ParallelSliceMut;

use super::copurification::Purifications;
use super::dropped::{Dropped, Tally};
use super::evidence::{Observation, by_publication, pair_key};
use crate::Identifier;
use crate::identifier::is_missing;
use crate::interner::{Interner, push_pair};
use crate::options::Options;
use crate::text::{Error, Location};

/// The number of the publication of rows that name none.
const UNPUBLISHED: u32 = 0;

/// What a name is to its protein.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameRole {
    Official(Identifier),
    /// An official name of no kind that can be asked for.
    Other,
    Synonym,
}

impl NameRole {
    /// The role of an identifier whose column does not say what kind it is.
    pub fn of_identifier(name: &str) -> Self {
        if spelling::is_accession(spelling::parent(name)) {
            Self::Official(Identifier::Uniprot)
        } else {
            Self::Other
        }
    }
}

#[derive(Default)]
pub(super) struct Builder {
    keys: Interner,
    /// Hashes of the descriptions already parsed, with their proteins.
    described: HashSet<u64>,
    names: Vec<(u32, NameRole, String)>,
    edges: Vec<(u32, u32, f64)>,
    /// Each row's publications, with the smaller protein first.
    citations: Vec<Observation>,
    /// The publications' numbers, by the hashes of their names.
    publications: HashMap<u64, u32>,
    /// Each row's purification, bait and prey.
    purified: Vec<Observation>,
    /// The group of non-independent baits that each purification belongs to.
    bait_groups: HashMap<u32, u32>,
    /// The most pairs of preys that may be inferred.
    pub max_prey_pairs: usize,
    /// Proteins that a kept row names without a partner.
    lone: Vec<u32>,
    pub keep_isoforms: bool,
    pub isoforms: u64,
    pub tally: Tally,
}

impl Builder {
    pub fn new(keep_isoforms: bool) -> Self {
        Self { keep_isoforms, keys: Interner::of_proteins(), ..Self::default() }
    }

    /// The number of the protein that `key` identifies in `row`.
    #[inline]
    pub fn protein(&mut self, key: &str, row: &impl Location) -> Result<u32, Error> {
        let parent = if self.keep_isoforms { key } else { spelling::parent(key) };
        self.isoforms += u64::from(parent.len() < key.len());
        self.keys.number(parent, row)
    }

    /// Whether `protein` has not yet been seen with these `cells` of names. Most rows repeat them.
    #[inline]
    pub fn is_new_description(&mut self, protein: u32, cells: impl Hash) -> bool {
        self.described.insert(FixedState::default().hash_one((protein, cells)))
    }

    pub fn name(&mut self, protein: u32, role: NameRole, name: &str) {
        // Of a group, the first is the one shown.
        let name = name.split(';').next().unwrap_or(name).trim();
        let is_damaged = name.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER)
            || spelling::starts_formula(name);
        // BioPlex writes UNKNOWN for a missing accession.
        if !is_missing(name) && !is_damaged && name != "UNKNOWN" {
            self.names.push((
                protein,
                role,
                if self.keep_isoforms { name } else { spelling::parent(name) }.into(),
            ));
        }
    }

    #[inline]
    pub fn edge(&mut self, [u, v]: [u32; 2], weight: f64, row: &impl Location) -> Result<(), Error> {
        if u == v {
            self.alone(u, Dropped::SelfLoop);
        } else if weight == 0.0 {
            self.lone.push(v);
            self.alone(u, Dropped::ZeroWeight);
        } else {
            push_pair(&mut self.edges, (u, v, weight), row)?;
        }
        Ok(())
    }

    pub fn alone(&mut self, protein: u32, reason: Dropped) {
        self.lone.push(protein);
        self.tally.add(reason, 1);
    }

    /// Records that `publication` reports an edge. Rows that name none count as one publication together.
    #[inline]
    pub fn cite(&mut self, [u, v]: [u32; 2], publication: &str) {
        if u != v {
            let next = self.publications.len() as u32 + 1;
            let number = match is_missing(publication) {
                true => UNPUBLISHED,
                false => {
                    *self.publications.entry(FixedState::default().hash_one(publication)).or_insert(next)
                }
            };
            self.citations.push((number, u.min(v), u.max(v)));
        }
    }

    /// Adds the edge from a bait to a prey of this `purification`.
    pub fn purified(
        &mut self,
        purification: u32,
        bait_group: u32,
        [bait, prey]: [u32; 2],
        row: &impl Location,
    ) -> Result<(), Error> {
        self.bait_groups.insert(purification, bait_group);
        self.purified.extend((bait != prey).then_some((purification, bait, prey)));
        self.edge([bait, prey], 1.0, row)
    }

    /// The rows that reached this builder.
    pub fn rows(&self) -> u64 {
        self.edges.len() as u64 + self.tally.total()
    }

    fn require_publications(&mut self, least: usize) {
        let published = self.citations.iter().filter(|citation| citation.0 != UNPUBLISHED);
        let mut pairs: Vec<_> = published.map(|&(publication, u, v)| (pair_key(u, v), publication)).collect();
        pairs.par_sort_unstable();
        pairs.dedup();
        let enough: HashSet<_> =
            pairs.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() >= least).map(|run| run[0].0).collect();
        self.citations.retain(|&(_, u, v)| enough.contains(&pair_key(u, v)));
        let before = self.edges.len();
        self.edges.retain(|&(u, v, _)| enough.contains(&pair_key(u.min(v), u.max(v))));
        self.tally.add(Dropped::FewPublications, (before - self.edges.len()) as u64);
    }

    /// Names each protein by its `shown` kind of name where it has one, and by its key otherwise.
    pub fn finish(
        mut self,
        origin: &str,
        taxid: Option<u32>,
        shown: &[Identifier],
        options: &Options,
    ) -> Result<Built, Error> {
        if let Some(least) = options.min_publications.filter(|&least| least > 1 && !self.citations.is_empty())
        {
            self.require_publications(least as usize);
        }
        let keys = self.keys.into_names();
        let mut interacts = vec![false; keys.len()];
        for &(u, v, _) in &self.edges {
            (interacts[u as usize], interacts[v as usize]) = (true, true);
        }
        let isolated: HashSet<_> =
            self.lone.iter().filter(|&&protein| !interacts[protein as usize]).collect();

        self.names.par_sort_unstable();
        let (mut proteins, fallbacks) = describe(&keys, &self.names, shown, &interacts);
        let renamed = separate_namesakes(&mut proteins, &keys, &interacts);
        let rows = self.edges.len();
        let mut inferred = 0;
        let mut network = if !self.purified.is_empty() {
            let purifications = Purifications::new(self.purified, &self.bait_groups, keys.len());
            let limit = self.max_prey_pairs;
            let pairs =
                if options.no_expanded { Some(Vec::new()) } else { purifications.find_prey_pairs(limit) };
            let pairs = pairs.ok_or_else(|| {
                Error::new(origin, format!("implies more pairs of preys than the limit of {limit}"))
                    .with_hint(crate::Hint::new("{} leaves them out", crate::Setting::NoExpanded))
            })?;
            let observed: HashSet<_> = self.edges.iter().map(|&(u, v, _)| (u.min(v), u.max(v))).collect();
            inferred = pairs.iter().filter(|&&(u, v, _)| !observed.contains(&(u, v))).count();
            Network::summing(&proteins, [purifications.spokes, pairs].concat(), taxid)
        } else if !self.citations.is_empty() && !options.unweighted {
            drop(self.edges);
            Network::summing(&proteins, by_publication(self.citations, keys.len()), taxid)
        } else {
            Network::new(&proteins, self.edges, taxid)
        };
        if options.unweighted {
            network.drop_weights();
        }
        self.tally.add(Dropped::Repeated, (rows + inferred - network.size()) as u64);
        Ok(Built {
            network,
            tally: self.tally,
            isolated: isolated.len() as u64,
            renamed,
            fallbacks,
            isoforms: self.isoforms,
            inferred,
        })
    }
}

pub(super) struct Built {
    pub network: Network,
    pub tally: Tally,
    pub isolated: u64,
    /// The names given to proteins that would have shared one.
    pub renamed: Vec<String>,
    /// How many proteins lack the kind of name preferred.
    pub fallbacks: usize,
    pub isoforms: u64,
    /// Pairs of preys that no row states.
    pub inferred: usize,
}

/// The proteins with their `names`, which are sorted, and how many that interact lack the first kind `shown`.
fn describe(
    keys: &[String],
    names: &[(u32, NameRole, String)],
    shown: &[Identifier],
    interacts: &[bool],
) -> (Vec<Protein>, usize) {
    // This includes genes whose rows were all dropped: their names are still not free to be synonyms.
    let official: HashSet<&str> =
        names.iter().filter(|(_, role, _)| *role != NameRole::Synonym).map(|(_, _, name)| &**name).collect();
    let mut proteins: Vec<_> = keys.iter().map(Protein::named).collect();
    let mut fallbacks = interacts.iter().filter(|&&interacts| interacts).count();
    for own in names.chunk_by(|a, b| a.0 == b.0).filter(|own| interacts[own[0].0 as usize]) {
        let protein = &mut proteins[own[0].0 as usize];
        let of_kind = |kind: &Identifier| own.iter().find(|(_, role, _)| *role == NameRole::Official(*kind));
        fallbacks -= usize::from(shown.first().and_then(of_kind).is_some());
        if let Some((_, _, name)) = shown.iter().find_map(of_kind) {
            protein.name.clone_from(name);
        }
        protein.symbol = of_kind(&Identifier::Symbol).map(|(.., name)| name.clone()).unwrap_or_default();
        for (_, role, name) in own {
            match role {
                NameRole::Official(kind) => protein.aliases.push(kind.alias(name)),
                NameRole::Other => protein.aliases.push(name.clone()),
                NameRole::Synonym if !official.contains(&**name) => protein.synonyms.push(name.clone()),
                NameRole::Synonym => {}
            }
        }
    }
    (proteins, fallbacks)
}

/// Appends its key to the name of each protein that shares a name, and returns the new names in order.
fn separate_namesakes(proteins: &mut [Protein], keys: &[String], interacts: &[bool]) -> Vec<String> {
    let mut renamed = Vec::new();
    // A new name can itself be taken. Keys are distinct, so this ends.
    loop {
        let mut bearers: HashMap<&str, Vec<usize>> = HashMap::default();
        let candidates = || (0..proteins.len()).filter(|&index| interacts[index]);
        if candidates().all(|index| proteins[index].name == keys[index]) {
            return renamed;
        }
        for index in candidates() {
            bearers.entry(&proteins[index].name).or_default().push(index);
        }
        let clashing: Vec<_> = bearers.into_values().filter(|bearers| bearers.len() > 1).flatten().collect();
        if clashing.is_empty() {
            renamed.sort_unstable();
            return renamed;
        }
        for index in clashing {
            proteins[index].name = format!("{}~{}", proteins[index].name, keys[index]);
            renamed.push(proteins[index].name.clone());
        }
    }
}
