//! Networks shaped like real interactomes, with planted complexes.
//!
//! Complexes are dense and mostly small. They sit in a Chung-Lu background with log-normal degrees, part of
//! which stays within biological processes. Conserved complexes have one-to-one orthologues of high similarity,
//! and the other links come from large families of low similarity. The constants are round figures, chosen so that
//! degrees, complex sizes and similarities resemble those of yeast and human in BioGRID, SGD and CORUM.

use std::ops::Range;

use hashbrown::HashSet;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::{Group, Network, Random, Sample, names, ordered, pairs};

/// The share of a network's proteins that belong to a complex.
const IN_COMPLEXES: f64 = 0.35;
/// The share of the smallest network's complexed proteins that are in conserved complexes.
const CONSERVED: f64 = 0.6;
const COMPLEX_SIZES: Sizes = Sizes { least: 3, most: 40, scale: 6.0, tail: 2.5 };
const FAMILY_SIZES: Sizes = Sizes { least: 2, most: 400, scale: 3.0, tail: 1.3 };
/// The share of a complex's pairs that interact, beyond a path that connects it, from the largest to the smallest.
const DENSITY: Range<f64> = 0.55..0.85;
/// The chance that a network lacks one subunit of a conserved complex.
pub(crate) const SUBUNIT_LOSS: f64 = 0.1;
/// The chance that a complex also holds a subunit of another.
const SUBUNIT_SHARING: f64 = 0.1;
/// Proteins per process in the smallest network.
const PROCESS_SIZE: usize = 50;
/// The share of background interactions that stay within a process.
const WITHIN_PROCESS: f64 = 0.25;
/// The standard deviation of the logarithm of a protein's background degree.
const DEGREE_SPREAD: f64 = 1.2;
/// The share of proteins that belong to a family.
const IN_FAMILIES: f64 = 0.45;
/// The share of a family's pairs that a search finds.
const FAMILY_DENSITY: f64 = 0.7;
pub(crate) const ORTHOLOGUE_SIMILARITY: Range<f32> = 0.35..0.9;
pub(crate) const FAMILY_SIMILARITY: Range<f32> = 0.04..0.3;

/// Interactions per protein in the yeast and human networks of BioGRID 3.5.
const INTERACTIONS_PER_PROTEIN: usize = 19;
/// Similarity links per protein between those two networks.
const LINKS_PER_PROTEIN: usize = 4;

const PROTEINS_PER_NETWORK: Range<usize> = 50..10_000_001;
const MAX_SPECIES: usize = 200;
const MAX_PAIRS: usize = 200_000_000;
/// Rejection sampling stays quick while at most one in this many of the possible pairs is taken.
const SPARSITY: usize = 5;

/// The size of a sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    /// The number of proteins in each network.
    pub proteins: Vec<usize>,
    /// Interactions over all networks, shared in proportion to their proteins. The complexes, and one
    /// interaction for each other protein, are there even if they alone exceed it.
    pub interactions: usize,
    /// Links over all pairs of networks. The orthologues are there even if they alone exceed it.
    pub links: usize,
}

/// Why a [`Scale`] cannot be generated.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ScaleError {
    /// No network, or too many.
    #[error("{0} species were asked for; 1 to {MAX_SPECIES} can be generated")]
    Networks(usize),
    /// A network is too small or too large.
    #[error("a network has {} to {} proteins, not {found}", PROTEINS_PER_NETWORK.start, PROTEINS_PER_NETWORK.end - 1)]
    Proteins {
        /// The number asked for.
        found: usize,
    },
    /// More pairs than sparse networks of this size hold.
    #[error("{found} {what} were asked for; networks of this size take at most {most}")]
    TooDense {
        /// `interactions` or `links`.
        what: &'static str,
        /// The number asked for.
        found: usize,
        /// The limit.
        most: usize,
    },
}

impl Scale {
    /// Networks of these sizes, as dense as real ones or as their size allows.
    pub fn usual(proteins: Vec<usize>) -> Self {
        let empty = Self { proteins, interactions: 0, links: 0 };
        let interactions = empty.most_interactions().min(INTERACTIONS_PER_PROTEIN * empty.total());
        let links = empty.most_links().min(LINKS_PER_PROTEIN * empty.total());
        Self { interactions, links, ..empty }
    }

    fn check(&self) -> Result<(), ScaleError> {
        if !(1..=MAX_SPECIES).contains(&self.proteins.len()) {
            return Err(ScaleError::Networks(self.proteins.len()));
        }
        if let Some(&found) = self.proteins.iter().find(|size| !PROTEINS_PER_NETWORK.contains(size)) {
            return Err(ScaleError::Proteins { found });
        }
        let limits = [
            ("interactions", self.interactions, self.most_interactions()),
            ("links", self.links, self.most_links()),
        ];
        match limits.into_iter().find(|(_, found, most)| found > most) {
            Some((what, found, most)) => Err(ScaleError::TooDense { what, found, most }),
            None => Ok(()),
        }
    }

    fn most_interactions(&self) -> usize {
        MAX_PAIRS.min(self.total().saturating_mul(self.smallest()) / 2 / SPARSITY)
    }

    fn most_links(&self) -> usize {
        let within: f64 = self.proteins.iter().map(|&size| (size as f64).powi(2)).sum();
        let across = ((self.total() as f64).powi(2) - within) / 2.0;
        MAX_PAIRS.min((across * IN_FAMILIES * IN_FAMILIES) as usize / SPARSITY)
    }

    fn total(&self) -> usize {
        self.proteins.iter().sum()
    }

    fn smallest(&self) -> usize {
        self.proteins.iter().copied().min().unwrap_or(0)
    }
}

/// Checks that proteomes of these `sizes` can be added to networks of this `scale`.
pub fn check_proteome_sizes(scale: &Scale, sizes: &[usize]) -> Result<(), ScaleError> {
    if sizes.is_empty() {
        return Ok(());
    }
    Scale { proteins: [&scale.proteins, sizes].concat(), interactions: 0, links: 0 }.check()?;
    let links = sizes.iter().sum::<usize>() * scale.proteins.len() * scale.links.div_ceil(scale.total());
    if links > MAX_PAIRS {
        Err(ScaleError::TooDense { what: "links", found: links, most: MAX_PAIRS })
    } else {
        Ok(())
    }
}

/// A Lomax distribution of whole numbers, shifted to start at `least` and cut off at `most`.
struct Sizes {
    least: usize,
    most: usize,
    scale: f64,
    tail: f64,
}

impl Sizes {
    fn draw(&self, random: &mut Random) -> usize {
        let excess = self.scale * ((1.0 - random.random::<f64>()).powf(-1.0 / self.tail) - 1.0);
        self.least + (excess as usize).min(self.most - self.least)
    }
}

/// A complex before any network holds it.
struct Blueprint {
    name: String,
    size: usize,
    process: usize,
}

struct Builder {
    random: Random,
    sample: Sample,
    processes: usize,
    stems: usize,
}

/// Generates interactomes of the given size.
pub fn interactomes(scale: &Scale, seed: u64) -> Result<Sample, ScaleError> {
    scale.check()?;
    let processes = scale.smallest() / PROCESS_SIZE;
    let random = Random::seed_from_u64(seed);
    let mut builder = Builder { random, sample: Sample::default(), processes, stems: processes };
    let conserved = builder.blueprints((scale.smallest() as f64 * IN_COMPLEXES * CONSERVED) as usize);
    let mut orthologues = vec![Vec::new(); conserved.iter().map(|complex| complex.size).sum()];
    for &size in &scale.proteins {
        let mut network = builder.proteins(size, &conserved, &mut orthologues);
        let before = |node: u32| scale.interactions * node as usize / scale.total();
        let share = before(network.nodes.end) - before(network.nodes.start);
        builder.interact(&mut network, share);
        builder.sample.networks.push(network);
    }
    builder.link(&orthologues, scale.links);
    Ok(builder.sample)
}

impl Builder {
    fn stem(&mut self) -> String {
        self.stems += 1;
        names::stem(self.stems)
    }

    /// Complexes with at most `proteins` subunits in all.
    fn blueprints(&mut self, mut proteins: usize) -> Vec<Blueprint> {
        let mut blueprints = Vec::new();
        while proteins >= COMPLEX_SIZES.least {
            let size = COMPLEX_SIZES.draw(&mut self.random).min(proteins);
            let process = self.random.random_range(0..self.processes);
            blueprints.push(Blueprint { name: self.stem(), size, process });
            proteins -= size;
        }
        blueprints
    }

    /// The next network's proteins and groups. `orthologues` has a list for each conserved subunit.
    fn proteins(&mut self, size: usize, conserved: &[Blueprint], orthologues: &mut [Vec<u32>]) -> Network {
        let (index, first) = (self.sample.networks.len(), self.sample.proteins.len() as u32);
        let processes = (0..self.processes).map(|i| Group { name: names::stem(i), members: Vec::new() });
        let nodes = first..first + size as u32;
        let mut network = Network { nodes, processes: processes.collect(), ..Network::default() };

        let own = self.blueprints((size as f64 * IN_COMPLEXES) as usize - orthologues.len());
        let mut orthologues = orthologues.iter_mut();
        for Blueprint { name, size, process } in conserved.iter().chain(&own) {
            let mut members = Vec::new();
            for number in 1..=*size {
                let copies = orthologues.next();
                if copies.is_some() && number > COMPLEX_SIZES.least && self.random.random_bool(SUBUNIT_LOSS) {
                    continue;
                }
                let node = self.sample.proteins.len() as u32;
                self.sample.proteins.push(names::protein(name, index, number));
                copies.into_iter().for_each(|copies| copies.push(node));
                members.push(node);
            }
            network.processes[*process].members.extend(&members);
            if members[0] > first && self.random.random_bool(SUBUNIT_SHARING) {
                members.push(self.random.random_range(first..members[0]));
            }
            network.modules.push(Group { name: name.clone(), members });
        }
        for node in self.sample.proteins.len() as u32..network.nodes.end {
            let name = names::protein(&self.stem(), index, self.random.random_range(1..10));
            self.sample.proteins.push(name);
            network.processes[self.random.random_range(0..self.processes)].members.push(node);
        }
        network
    }

    fn interact(&mut self, network: &mut Network, wanted: usize) {
        let random = &mut self.random;
        let mut edges = Pairs::default();
        for Group { members, .. } in &network.modules {
            let smallness = COMPLEX_SIZES.least as f64 / members.len() as f64;
            let density = DENSITY.start + (DENSITY.end - DENSITY.start) * smallness;
            for (u, v) in pairs(members) {
                if v == u + 1 || random.random_bool(density) {
                    edges.insert(u, v);
                }
            }
        }

        let urn = Urn::new(&network.processes, random);
        for (process, group) in network.processes.iter().enumerate() {
            for &node in &group.members {
                while !edges.insert(node, urn.partner(process, random)) {}
            }
        }
        while edges.list.len() < wanted {
            let (node, process) = urn.draw(random);
            edges.insert(node, urn.partner(process, random));
        }
        network.interactions = edges.list;
    }

    fn link(&mut self, orthologues: &[Vec<u32>], wanted: usize) {
        let (random, networks) = (&mut self.random, &self.sample.networks);
        let network_of = |node: u32| networks.partition_point(|network| network.nodes.end <= node);
        let mut links = Pairs::default();
        for (u, v) in orthologues.iter().flat_map(|copies| pairs(copies)) {
            links.insert(u, v);
        }
        let orthologous = links.list.len();

        let mut pool = Vec::new();
        for network in networks {
            let mut nodes: Vec<u32> = network.nodes.clone().collect();
            nodes.shuffle(random);
            pool.extend(&nodes[..(nodes.len() as f64 * IN_FAMILIES).ceil() as usize]);
        }
        while links.list.len() < wanted {
            let size = FAMILY_SIZES.draw(random);
            let family: Vec<u32> = pool.sample(random, size).copied().collect();
            for (u, v) in pairs(&family).filter(|&(u, v)| network_of(u) != network_of(v)) {
                if links.list.len() < wanted && random.random_bool(FAMILY_DENSITY) {
                    links.insert(u, v);
                }
            }
        }
        let similarity = |rank| if rank < orthologous { ORTHOLOGUE_SIMILARITY } else { FAMILY_SIMILARITY };
        let scored = links.list.into_iter().enumerate();
        self.sample.links =
            scored.map(|(rank, (u, v))| (u, v, random.random_range(similarity(rank)))).collect();
    }
}

/// Distinct pairs, in the order in which they came.
#[derive(Default)]
struct Pairs {
    list: Vec<(u32, u32)>,
    seen: HashSet<(u32, u32)>,
}

impl Pairs {
    /// Adds the pair, and says whether it is there now: a loop never is.
    fn insert(&mut self, u: u32, v: u32) -> bool {
        if u != v && self.seen.insert(ordered(u, v)) {
            self.list.push(ordered(u, v));
        }
        u != v
    }
}

/// Draws proteins in proportion to log-normal weights: each has that many tickets, grouped by process.
struct Urn {
    tickets: Vec<u32>,
    /// Where each process's tickets start, and where the last one's end.
    starts: Vec<usize>,
}

impl Urn {
    /// The median protein's tickets: enough that rounding hardly changes the distribution.
    const MEDIAN_TICKETS: f64 = 8.0;

    fn new(processes: &[Group], random: &mut Random) -> Self {
        let mut urn = Self { tickets: Vec::new(), starts: vec![0] };
        for process in processes {
            for &node in &process.members {
                // Box-Muller.
                let radius = (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt();
                let normal = radius * (std::f64::consts::TAU * random.random::<f64>()).cos();
                let tickets = (Self::MEDIAN_TICKETS * (DEGREE_SPREAD * normal).exp()).ceil();
                urn.tickets.extend(std::iter::repeat_n(node, tickets as usize));
            }
            urn.starts.push(urn.tickets.len());
        }
        urn
    }

    /// A protein and its process.
    fn draw(&self, random: &mut Random) -> (u32, usize) {
        let ticket = random.random_range(0..self.tickets.len());
        (self.tickets[ticket], self.starts.partition_point(|&start| start <= ticket) - 1)
    }

    /// A partner for a protein of `process`.
    fn partner(&self, process: usize, random: &mut Random) -> u32 {
        let within = random.random_bool(WITHIN_PROCESS);
        let span =
            if within { self.starts[process]..self.starts[process + 1] } else { 0..self.tickets.len() };
        self.tickets[random.random_range(span)]
    }
}
