//! Each protein's GO terms, propagated and filtered.

mod pooled;

use std::sync::Arc;

use asmodel_graph::{Joint, Member};
use hashbrown::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use crate::hypergeometric::Population;
use crate::ontology::{Ontology, Stanza, Term};

/// What became of the annotations of one network's proteins.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct AnnotationSummary {
    /// The files that fit the network.
    pub files: Vec<String>,
    /// The network's proteins. All of them are the background.
    pub proteins: usize,
    /// Those with at least one term.
    pub annotated: usize,
    /// Those left without, because their name is a synonym of several genes.
    pub ambiguous: usize,
    /// The terms that pass the information-content filter.
    pub tested_terms: usize,
    /// Rows left out for saying NOT.
    pub negated_rows: usize,
    /// Rows left out for the evidence code ND.
    pub no_data_rows: usize,
    /// Rows left out for an excluded evidence code.
    pub excluded_rows: usize,
    /// Distinct terms left out for being obsolete without a replacement.
    pub obsolete_terms: usize,
    /// Distinct terms left out because the ontology lacks them.
    pub unknown_terms: usize,
}

/// GO annotations, joined to one network.
#[derive(Clone, Debug)]
pub struct Annotations {
    pub(crate) ontology: Arc<Ontology>,
    pub(crate) population: Population,
    /// The number of the network's proteins with each term.
    pub(crate) carriers: Vec<u32>,
    first_node: usize,
    /// Each protein's own terms, without their ancestors.
    direct: Vec<Vec<u32>>,
    min_ic: f64,
    /// Each protein's tested terms.
    terms: Vec<Vec<u32>>,
    symbols: Vec<String>,
    summary: AnnotationSummary,
}

impl Annotations {
    /// The annotations of `network`, given each of its proteins' own `terms`, as [`Ontology::current`] numbers them,
    /// and its gene symbol or an empty string. Terms with an information content under `min_ic` are not tested.
    pub fn new(
        ontology: Arc<Ontology>,
        network: &Member,
        terms: &[Vec<u32>],
        symbols: Vec<String>,
        min_ic: f64,
        summary: AnnotationSummary,
    ) -> Self {
        assert!(
            terms.len() == network.nodes.len() && symbols.len() == terms.len(),
            "one entry for each protein"
        );
        let summary = AnnotationSummary { proteins: terms.len(), ..summary };
        Self::propagated(ontology, network.nodes.start, terms.to_vec(), symbols, min_ic, summary)
    }

    /// `direct` has the terms of each node from `first_node` on. The summary's proteins are the background.
    fn propagated(
        ontology: Arc<Ontology>,
        first_node: usize,
        direct: Vec<Vec<u32>>,
        symbols: Vec<String>,
        min_ic: f64,
        summary: AnnotationSummary,
    ) -> Self {
        let flags = || vec![false; ontology.terms.len()];
        let mut terms: Vec<_> =
            direct.par_iter().map_init(flags, |seen, terms| ontology.with_ancestors(terms, seen)).collect();
        let annotated = terms.iter().filter(|terms| !terms.is_empty()).count();
        let mut carriers = vec![0; ontology.terms.len()];
        terms.iter().flatten().for_each(|&term| carriers[term as usize] += 1);
        let tested = informative(&ontology, &terms, &carriers, min_ic);
        terms.par_iter_mut().for_each(|terms| terms.retain(|&term| tested[term as usize]));
        let tested_terms = tested.iter().filter(|&&tested| tested).count();
        let summary = AnnotationSummary { annotated, tested_terms, ..summary };
        let population = Population::new(summary.proteins);
        Self { ontology, population, carriers, first_node, direct, min_ic, terms, symbols, summary }
    }

    /// Plain gene sets as the annotations of one network of `joint`. Each has a distinct name, and its members.
    /// Members that the network lacks are left out.
    pub fn from_names(joint: &Joint, network: usize, sets: &[(&str, Vec<&str>)], min_ic: f64) -> Self {
        let term = |name: &str| Term { id: name.into(), name: name.into(), aspect: String::new() };
        let stanzas = sets.iter().map(|(name, _)| Stanza { term: term(name), ..Stanza::default() });
        let (ontology, member) = (Ontology::new(stanzas.collect()), &joint.networks()[network]);
        let mut terms = vec![Vec::new(); member.nodes.len()];
        for ((name, _), nodes) in sets.iter().zip(crate::find_members(joint, network, sets).0) {
            let own = ontology.current(name).unwrap_or_default();
            nodes.iter().for_each(|&node| terms[node as usize - member.nodes.start].extend(&own));
        }
        let symbols = vec![String::new(); terms.len()];
        Self::new(Arc::new(ontology), member, &terms, symbols, min_ic, AnnotationSummary::default())
    }

    /// The nodes of the network that they were joined to.
    pub fn nodes(&self) -> std::ops::Range<usize> {
        self.first_node..self.first_node + self.terms.len()
    }

    /// The number of terms in the ontology, and of pairs of a protein and a tested term. Memory grows with these.
    pub fn size(&self) -> (usize, usize) {
        (self.ontology.terms.len(), self.terms.iter().map(Vec::len).sum())
    }

    /// What became of the annotations.
    pub fn summary(&self) -> &AnnotationSummary {
        &self.summary
    }

    /// The term of a [`Finding`](crate::Finding).
    pub fn term(&self, term: u32) -> &Term {
        &self.ontology.terms[term as usize]
    }

    /// The number of the network's proteins that have `term`.
    pub fn count_proteins(&self, term: u32) -> usize {
        self.carriers[term as usize] as usize
    }

    /// The number of annotations that give one of `nodes` the `term` itself, and not one below it.
    pub fn count_annotations(&self, term: u32, nodes: &[u32]) -> usize {
        nodes
            .iter()
            .flat_map(|&node| &self.direct[node as usize - self.first_node])
            .filter(|&&own| own == term)
            .count()
    }

    /// Whether `term` denotes a protein complex.
    pub fn is_complex(&self, term: u32) -> bool {
        self.ontology.is_complex[term as usize]
    }

    /// The gene symbol that the annotation file gives one of the network's nodes.
    pub fn symbol(&self, node: u32) -> Option<&str> {
        Some(self.symbols[node as usize - self.first_node].as_str()).filter(|symbol| !symbol.is_empty())
    }

    /// The tested terms of one of the network's nodes.
    pub fn terms_of(&self, node: u32) -> &[u32] {
        &self.terms[node as usize - self.first_node]
    }
}

/// Which terms have an information content of at least `min_ic`: -ln(|term| / |root|), equation 12, where both
/// count the network's proteins and the root is that of the term's aspect.
fn informative(ontology: &Ontology, terms: &[Vec<u32>], carriers: &[u32], min_ic: f64) -> Vec<bool> {
    let mut numbers = HashMap::new();
    let mut aspects = Vec::new();
    for term in &ontology.terms {
        let next = numbers.len();
        aspects.push(*numbers.entry(term.aspect.as_str()).or_insert(next));
    }
    let (mut roots, mut last_counted) = (vec![0u32; numbers.len()], vec![usize::MAX; numbers.len()]);
    for (protein, terms) in terms.iter().enumerate() {
        for aspect in terms.iter().map(|&term| aspects[term as usize]) {
            roots[aspect] += u32::from(std::mem::replace(&mut last_counted[aspect], protein) != protein);
        }
    }
    let passes = |((&count, aspect), &always): ((&u32, usize), &bool)| {
        count > 0 && (always || (f64::from(roots[aspect]) / f64::from(count)).ln() >= min_ic)
    };
    carriers.iter().zip(aspects).zip(&ontology.is_always_tested).map(passes).collect()
}
