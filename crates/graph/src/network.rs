//! One interaction network, in a canonical form.

use asmodel_sparse::from_triplets;

use crate::array::{Array, Strings};
use crate::named_matrix::{NamedMatrix, rank_names};

/// A protein and its other names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Protein {
    /// The name that results show.
    pub name: String,
    /// Its gene symbol, which is also its name or an alias. Empty if no input gives one.
    pub symbol: String,
    /// Its other official names: symbol, systematic name, database identifiers.
    pub aliases: Vec<String>,
    /// Its informal names, which other proteins may bear too.
    pub synonyms: Vec<String>,
}

impl Protein {
    /// A protein with no other name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Its name, then its aliases.
    pub fn official_names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}

/// An undirected network. Proteins are sorted by name. Each has an interaction, unless
/// [`Self::with_proteins`] added it.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// Its NCBI taxonomy identifier, where known.
    pub taxid: Option<u32>,
    /// The upper triangle.
    pub(crate) matrix: NamedMatrix,
    pub(crate) symbols: Strings,
    /// For each protein, a tab-separated list.
    pub(crate) aliases: Strings,
    pub(crate) synonyms: Strings,
}

impl Network {
    /// The network of `edges` between `proteins`, whose names must be distinct. Weights must be positive.
    ///
    /// Self-loops and proteins without an interaction are dropped, and a repeated edge keeps its largest
    /// weight. The result does not depend on the order of either argument.
    pub fn new(proteins: &[Protein], edges: Vec<(u32, u32, f64)>, taxid: Option<u32>) -> Self {
        Self::merging(proteins, edges, taxid, false, f64::max)
    }

    /// As [`Self::new`], but the weights of a repeated edge add up, in the order given.
    pub fn summing(proteins: &[Protein], edges: Vec<(u32, u32, f64)>, taxid: Option<u32>) -> Self {
        Self::merging(proteins, edges, taxid, false, |sum, weight| sum + weight)
    }

    /// This network with `added` proteins, which have no interaction. A repeated name is added once.
    pub fn with_proteins(&self, mut added: Vec<Protein>) -> Self {
        let mut names: foldhash::HashSet<_> = self.names().map(String::from).collect();
        added.retain(|protein| names.insert(protein.name.clone()));
        let proteins: Vec<_> = self.proteins().chain(added).collect();
        Self::merging(&proteins, self.edges().collect(), self.taxid, true, f64::max)
    }

    fn merging(
        proteins: &[Protein],
        mut edges: Vec<(u32, u32, f64)>,
        taxid: Option<u32>,
        keeps_isolated: bool,
        merge: impl Fn(f64, f64) -> f64,
    ) -> Self {
        edges.retain(|(u, v, _)| u != v);
        let mut interacts = vec![keeps_isolated; proteins.len()];
        for &(u, v, _) in &edges {
            (interacts[u as usize], interacts[v as usize]) = (true, true);
        }
        let names = proteins.iter().map(|protein| &*protein.name).enumerate();
        let (order, node) = rank_names(names.filter(|&(protein, _)| interacts[protein]), proteins.len());
        for (u, v, _) in &mut edges {
            let (a, b) = (node[*u as usize], node[*v as usize]);
            (*u, *v) = (u32::min(a, b), u32::max(a, b));
        }
        let weights = from_triplets(order.len(), edges.iter().copied(), merge);
        drop(edges);

        let kept = || order.iter().map(|&protein| &proteins[protein]);
        let mut matrix = NamedMatrix::new(kept().map(|protein| &protein.name).collect(), weights);
        if matrix.values.iter().all(|&weight| weight == 1.0) {
            matrix.values = Array::Owned(Vec::new());
        }
        Self {
            taxid,
            matrix,
            symbols: kept()
                .map(|protein| if is_plain(&protein.symbol) { &*protein.symbol } else { "" })
                .collect(),
            aliases: kept().map(|protein| list(&protein.aliases, &protein.name)).collect(),
            synonyms: kept().map(|protein| list(&protein.synonyms, &protein.name)).collect(),
        }
    }

    /// The number of proteins.
    pub fn order(&self) -> usize {
        self.matrix.order()
    }

    /// The number of interactions.
    pub fn size(&self) -> usize {
        self.matrix.columns.len()
    }

    /// Whether any weight differs from 1.
    pub fn is_weighted(&self) -> bool {
        !self.matrix.values.is_empty()
    }

    /// Whether any protein has a synonym.
    pub fn has_synonyms(&self) -> bool {
        self.synonyms.iter().any(|list| !list.is_empty())
    }

    /// Gives every interaction the weight 1.
    pub fn drop_weights(&mut self) {
        self.matrix.values = Array::Owned(Vec::new());
    }

    /// The proteins' names, in node order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.matrix.names.iter()
    }

    /// The proteins, in node order.
    pub fn proteins(&self) -> impl Iterator<Item = Protein> {
        let split = |list: &str| list.split_terminator('\t').map(String::from).collect();
        let others = self.aliases.iter().zip(self.synonyms.iter());
        self.names().zip(self.symbols.iter()).zip(others).map(move |((name, symbol), (aliases, synonyms))| {
            Protein {
                name: name.into(),
                symbol: symbol.into(),
                aliases: split(aliases),
                synonyms: split(synonyms),
            }
        })
    }

    /// Every interaction once, as `(u, v, weight)` with `u < v`, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32, f64)> {
        self.matrix.entries()
    }
}

fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.contains(char::is_control)
}

fn list(names: &[String], except: &str) -> String {
    let mut names: Vec<_> = names.iter().map(String::as_str).filter(|&name| name != except).collect();
    names.retain(|name| is_plain(name));
    names.sort_unstable();
    names.dedup();
    names.join("\t")
}
