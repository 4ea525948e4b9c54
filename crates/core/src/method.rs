//! The ways to partition a joint graph.

use std::borrow::Cow;
use std::ops::Range;

use asmodel_control::Control;
use asmodel_graph::{Adjacency, Joint, Member, restrict, symmetric};
use clap::builder::TypedValueParser;
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use crate::flow::Settings;
use crate::spectral::{self, Embedding, Error, Options, Partition, Walk};

/// ASModel, or one of the baselines of Wang & Qian (2014).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// The walk that alternates between interactions and similarities.
    #[default]
    Asmodel,
    /// A plain walk on the sum of interactions and similarities.
    Walk,
    /// The normalised cut of each network on its own.
    Ncut,
    /// Markov clustering of the interactions alone.
    Mcl,
    /// Regularised Markov clustering of the interactions alone.
    Rmcl,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name by which a user calls it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The parser of `--method`.
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        asmodel_options::one_of(Self::ALL, Self::name)
    }

    /// The default settings of a flow method. The others are spectral, and take a k.
    pub fn flow(self) -> Option<Settings> {
        match self {
            Self::Asmodel | Self::Walk | Self::Ncut => None,
            Self::Mcl => Some(Settings::MCL),
            Self::Rmcl => Some(Settings::RMCL),
        }
    }

    /// The graphs that a spectral method divides into k modules each: for NCut every network, else the whole.
    pub(crate) fn parts(self, joint: &Joint) -> Vec<Part<'_>> {
        let walk = if self == Self::Walk { Walk::Plain } else { Walk::Alternating };
        let alone = |network: &Member| {
            let nodes: Vec<_> = network.nodes.clone().map(|node| node as u32).collect();
            let layers = [restrict(joint.interactions(), &nodes), symmetric(nodes.len(), [])];
            Part { nodes: network.nodes.clone(), walk, layers: layers.map(Cow::Owned) }
        };
        if self == Self::Ncut {
            return joint.networks().iter().map(alone).collect();
        }
        vec![Part {
            nodes: 0..joint.order(),
            walk,
            layers: [joint.interactions(), joint.similarity()].map(Cow::Borrowed),
        }]
    }
}

/// A graph that is clustered on its own. Its nodes are numbered from 0.
pub(crate) struct Part<'a> {
    /// Its nodes in the joint graph.
    pub nodes: Range<usize>,
    walk: Walk,
    /// Interactions and similarities.
    layers: [Cow<'a, Adjacency>; 2],
}

impl Part<'_> {
    /// The top `k` eigenvectors, or all there are, of the method's walk, which overrules that of `options`.
    pub fn embed(&self, k: usize, options: &Options, control: &Control) -> Result<Embedding<'_>, Error> {
        let [interactions, similarity] = &self.layers;
        let options = Options { walk: self.walk, ..*options };
        spectral::embed(interactions, similarity, k.min(self.nodes.len()), &options, control)
    }
}

/// One partition from those of consecutive parts.
pub(crate) fn merged(parts: Vec<Partition>) -> Partition {
    let (mut labels, mut count, mut inertia) = (Vec::new(), 0, 0.0);
    for part in parts {
        labels.extend(part.labels.iter().map(|label| count as u32 + label));
        count += part.count;
        inertia += part.inertia;
    }
    Partition::numbered(labels, count, inertia)
}
