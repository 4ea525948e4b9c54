//! The terms of an ontology as a graph.

use std::sync::Arc;

use hashbrown::HashMap;

/// Obsolete terms are replaced by terms that may since have become obsolete. A longer chain is a cycle.
const MAX_REPLACEMENTS: usize = 10;

/// The term "protein-containing complex".
const COMPLEX_ROOT: &str = "GO:0032991";
/// The ribosome, which GO classes as an organelle.
const RIBOSOME: &str = "GO:0005840";

/// What is shown of a term.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Term {
    /// Such as `GO:0005839`.
    pub id: String,
    /// Such as `proteasome core complex`.
    pub name: String,
    /// Its namespace, such as `cellular_component`.
    pub aspect: String,
}

/// A term with its place in the ontology, as one `[Term]` of an OBO file gives it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stanza {
    /// The term.
    pub term: Term,
    /// The terms that it `is_a` or is `part_of`. No other relation carries annotations upward.
    pub parents: Vec<String>,
    /// The identifiers of terms that were merged into it.
    pub alt_ids: Vec<String>,
    /// Whether it is obsolete.
    pub obsolete: bool,
    /// The terms that take its annotations, if it is obsolete.
    pub replaced_by: Vec<String>,
    /// Whether it is tested whatever its information content, as a user's own gene set is.
    pub is_always_tested: bool,
}

/// Terms, numbered in the order of their identifiers.
#[derive(Debug)]
pub struct Ontology {
    pub(crate) terms: Vec<Arc<Term>>,
    /// The length of each term's longest path to a root.
    pub(crate) depths: Vec<u32>,
    pub(crate) is_always_tested: Vec<bool>,
    /// Whether each term denotes a protein complex.
    pub(crate) is_complex: Vec<bool>,
    parents: Vec<Vec<u32>>,
    /// What replaces each obsolete term.
    replacements: HashMap<u32, Vec<u32>>,
    /// By identifier or alternative identifier.
    numbers: HashMap<String, u32>,
}

impl Ontology {
    /// The ontology of these terms. Links to terms that are not among them are ignored.
    pub fn new(mut stanzas: Vec<Stanza>) -> Self {
        stanzas.sort_by(|a, b| a.term.id.cmp(&b.term.id));
        let numbered = || (0u32..).zip(&stanzas);
        let mut numbers: HashMap<_, _> =
            numbered().map(|(number, stanza)| (stanza.term.id.clone(), number)).collect();
        for (number, stanza) in numbered() {
            for id in &stanza.alt_ids {
                // Releases list some merged terms twice: as an alt_id, and as an obsolete term of their own.
                if numbers.get(id).is_none_or(|&own| stanzas[own as usize].obsolete) {
                    numbers.insert(id.clone(), number);
                }
            }
        }
        let known = |ids: &[String]| ids.iter().filter_map(|id| numbers.get(id).copied()).collect::<Vec<_>>();
        let parents: Vec<_> = stanzas.iter().map(|stanza| known(&stanza.parents)).collect();
        let obsolete = numbered().filter(|(_, stanza)| stanza.obsolete);
        let replacements = obsolete.map(|(number, stanza)| (number, known(&stanza.replaced_by))).collect();
        let is_always_tested = stanzas.iter().map(|stanza| stanza.is_always_tested).collect();
        let (depths, root) = (depths(&parents), numbers.get(COMPLEX_ROOT));
        // An ontology that lacks the root does not tell complexes from other components.
        let is_root = |(number, stanza): (u32, &Stanza)| {
            root.map_or(stanza.term.aspect == "cellular_component", |&root| {
                root == number || stanza.term.id == RIBOSOME
            })
        };
        let mut is_complex: Vec<_> = numbered().map(is_root).collect();
        let mut by_depth = Vec::from_iter(0..parents.len());
        by_depth.sort_by_key(|&term| depths[term]);
        for term in by_depth {
            is_complex[term] |= parents[term].iter().any(|&parent| is_complex[parent as usize]);
        }
        let terms = stanzas.into_iter().map(|stanza| Arc::new(stanza.term)).collect();
        Self { terms, depths, is_complex, is_always_tested, parents, replacements, numbers }
    }

    /// The current terms that `id` stands for: none if it is obsolete without a replacement, and `None` if it
    /// is unknown.
    pub fn current(&self, id: &str) -> Option<Vec<u32>> {
        let mut terms = vec![*self.numbers.get(id)?];
        for _ in 0..MAX_REPLACEMENTS {
            if !terms.iter().any(|term| self.replacements.contains_key(term)) {
                return Some(terms);
            }
            let replaced =
                |term| self.replacements.get(term).map_or(std::slice::from_ref(term), Vec::as_slice);
            terms = crate::distinct(terms.iter().flat_map(replaced).copied().collect());
        }
        Some(Vec::new())
    }

    /// `terms` and all their ancestors, each once. `seen` has a flag for each term, all clear before and after.
    pub(crate) fn with_ancestors(&self, terms: &[u32], seen: &mut [bool]) -> Vec<u32> {
        let mut found = Vec::new();
        let (mut next, mut expanded) = (terms, 0);
        loop {
            found.extend(next.iter().filter(|&&term| !std::mem::replace(&mut seen[term as usize], true)));
            let Some(&term) = found.get(expanded) else { break };
            (next, expanded) = (&self.parents[term as usize], expanded + 1);
        }
        found.iter().for_each(|&term: &u32| seen[term as usize] = false);
        found
    }
}

/// By a topological sort from the roots. Terms on or below a cycle keep the depth that they had reached.
fn depths(parents: &[Vec<u32>]) -> Vec<u32> {
    let mut children = vec![Vec::new(); parents.len()];
    for (term, parents) in parents.iter().enumerate() {
        parents.iter().for_each(|&parent| children[parent as usize].push(term));
    }
    let mut waiting: Vec<usize> = parents.iter().map(Vec::len).collect();
    let mut ready: Vec<usize> = (0..parents.len()).filter(|&term| waiting[term] == 0).collect();
    let mut depths = vec![0; parents.len()];
    while let Some(term) = ready.pop() {
        for &child in &children[term] {
            depths[child] = depths[child].max(depths[term] + 1);
            waiting[child] -= 1;
            if waiting[child] == 0 {
                ready.push(child);
            }
        }
    }
    depths
}
