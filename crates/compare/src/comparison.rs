//! A whole comparison: clustering each side, judging the complexes, and describing them.

use asmodel_core::{
    Clock, Clustering, Complex, Config, Control, Identities, MAX_Q, SignificanceLevel, View, Warning,
};
use asmodel_graph::{Adjacency, Joint, Lookup, Member, edges, restrict, row, symmetric};

use crate::changes::find_changes;
use crate::side::Side;
use crate::verdict::{Change, Depth};

/// The settings of a comparison.
#[derive(Clone, Debug)]
pub struct Options {
    /// How each side is clustered. References and annotations, joined to both networks, only name the complexes.
    pub config: Config,
    /// The false discovery rate at which a complex is called changed.
    pub max_q: SignificanceLevel,
    /// What each side looked for.
    pub coverage: [Coverage; 2],
}

/// What one side's experiment looked for, by any of the proteins' names. Names that neither network has are ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    /// For a pull-down experiment, the baits that were tried.
    pub baits: Option<Vec<String>>,
    /// The proteins that were looked for. By default, every prey of a pull-down, or else those with an interaction.
    pub measured: Option<Vec<String>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            config: Config::default(),
            max_q: SignificanceLevel::literal(MAX_Q),
            coverage: Default::default(),
        }
    }
}

/// The complexes of two conditions, and what became of each. A protein is its representative node.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// Both networks, and the complexes of either in the order of the changes. These have no score, and there are no
    /// modules.
    pub clustering: Clustering,
    /// The verdict on each complex, the most significant first.
    pub changes: Vec<Change>,
    /// For each side, how well the other repeats it.
    pub depths: [Depth; 2],
    /// The number of complexes that each side has alone.
    pub found: [usize; 2],
    /// The number of proteins that both measured.
    pub common: usize,
    /// What the user should know of each side's clustering.
    pub warnings: [Vec<Warning>; 2],
}

/// Why there is no comparison.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There are not two networks.
    #[error("a comparison takes two networks, but there are {0}")]
    Count(usize),
    /// The networks are of two species, or name their proteins in different ways.
    #[error(
        "{0} and {1} must be of one species and have proteins in common; check that they use the same identifiers"
    )]
    Unrelated(String, String),
    /// Clustering a side failed or was cancelled.
    #[error(transparent)]
    Clustering(#[from] asmodel_core::Error),
}

/// Compares the two networks of `joint`. Changes are told from the first to the second.
pub fn compare(joint: Joint, options: &Options, control: &Control) -> Result<Comparison, Error> {
    let &Options { ref config, max_q, ref coverage } = options;
    let [first, second] = joint.networks() else { return Err(Error::Count(joint.networks().len())) };
    let representatives = representatives(&joint);
    let common = (0..).zip(&representatives).filter(|&(node, &first)| first != node).count();
    if first.species != second.species || common == 0 {
        return Err(Error::Unrelated(first.name.clone(), second.name.clone()));
    }

    let mut seconds = Clock::default();
    let plain = Config { curated: Vec::new(), ..config.clone() };
    // In turn, so that a memory budget holds for the whole.
    let cluster = |network| asmodel_core::cluster(alone(&joint, network), &plain, control);
    let alone = [(first, cluster(first)?), (second, cluster(second)?)];
    seconds.lap("cluster");

    let interactions: [Adjacency; 2] = alone.each_ref().map(|(network, own)| {
        let node = |own: u32| representatives[network.nodes.start + own as usize];
        symmetric(
            joint.order(),
            edges(own.joint.interactions()).map(|(u, v, weight)| (node(u), node(v), weight)),
        )
    });
    let lists: [Vec<Vec<u32>>; 2] = alone.each_ref().map(|(network, own)| {
        let members = |complex: &Complex| {
            let nodes =
                complex.members.iter().map(|&own| representatives[network.nodes.start + own as usize]);
            let mut nodes: Vec<u32> = nodes.collect();
            nodes.sort_unstable();
            nodes
        };
        own.complexes.iter().map(members).collect()
    });
    let resolve =
        |names: &Option<Vec<String>>| Some(resolve_names(&joint, &representatives, names.as_ref()?));
    let resolved = coverage.each_ref().map(|side| (resolve(&side.baits), resolve(&side.measured)));
    let sides = [0, 1].map(|side| Side {
        interactions: &interactions[side],
        baits: resolved[side].0.as_deref(),
        measured: resolved[side].1.as_deref(),
    });
    let (changes, depths) = find_changes(sides, [&lists[0], &lists[1]], max_q.get());
    seconds.lap("compare");

    let warnings = alone.map(|(_, own)| own.warnings);
    let identities = Identities::new(representatives).expect("a representative is in the first network");
    let mut clustering = Clustering { identities, ..Clustering::empty(joint) };
    enter(&mut clustering, &changes);
    asmodel_core::describe(&mut clustering, &config.curated, control).map_err(asmodel_core::Error::from)?;
    seconds.lap("evaluate");
    clustering.statistics.seconds = seconds;
    Ok(Comparison { clustering, changes, depths, found: lists.map(|list| list.len()), common, warnings })
}

/// The representatives of the proteins that `names` stand for in either network, ascending.
fn resolve_names(joint: &Joint, representatives: &[u32], names: &[String]) -> Vec<u32> {
    let mut proteins = Vec::new();
    for network in joint.networks() {
        let matches =
            Lookup::new(&joint.proteins()[network.nodes.clone()]).join(names.iter().map(String::as_str));
        let nodes = matches.into_iter().filter_map(|matched| matched.protein());
        proteins.extend(nodes.map(|node| representatives[network.nodes.start + node as usize]));
    }
    proteins.sort_unstable();
    proteins.dedup();
    proteins
}

/// Each node's first node of the same protein. Within a species a link of 1 joins the two nodes of a protein, but also
/// identical sequences, so a link between equal names comes first.
fn representatives(joint: &Joint) -> Vec<u32> {
    let mut representatives: Vec<u32> = (0..joint.order() as u32).collect();
    let mut is_taken = vec![false; joint.order()];
    for needs_same_name in [true, false] {
        for node in joint.networks()[1].nodes.clone() {
            let (others, similarities) = row(joint.similarity(), node);
            let is_same = |&(&other, &similarity): &(&u32, &f64)| {
                let fits = !needs_same_name || joint.name(other as usize) == joint.name(node);
                similarity >= 1.0 && fits && !is_taken[other as usize] && !is_taken[node]
            };
            if let Some((&other, _)) = others.iter().zip(similarities).find(is_same) {
                (representatives[node], is_taken[node], is_taken[other as usize]) = (other, true, true);
            }
        }
    }
    representatives
}

/// One network of `joint`, as a graph of its own.
fn alone(joint: &Joint, network: &Member) -> Joint {
    let nodes: Vec<u32> = network.nodes.clone().map(|node| node as u32).collect();
    let member = Member { nodes: 0..nodes.len(), species: 0, ..network.clone() };
    let proteins = joint.proteins()[network.nodes.clone()].to_vec();
    Joint::new(vec![member], proteins, restrict(joint.interactions(), &nodes), symmetric(nodes.len(), []))
        .expect("one network of a valid graph is valid")
}

/// Enters the complexes of `changes`, and each network's view of them.
fn enter(clustering: &mut Clustering, changes: &[Change]) {
    for (cluster, change) in changes.iter().enumerate() {
        let mut nodes: Vec<u32> =
            change.members.iter().flat_map(|&member| clustering.copies(member)).collect();
        nodes.sort_unstable();
        for own in nodes.chunk_by(|&a, &b| {
            clustering.joint.network_of(a as usize) == clustering.joint.network_of(b as usize)
        }) {
            let network = clustering.joint.network_of(own[0] as usize);
            clustering.views[network].push(View { cluster, members: own.to_vec() });
        }
        let (networks, members) = (vec![0, 1], change.members.clone());
        let observed = change.observed[0].max(change.observed[1]);
        clustering.complexes.push(Complex { networks, members, observed, ..Complex::default() });
    }
}
