//! The genes of an annotation file, and which protein each one is.

use std::path::Path;

use asmodel_formats::annotations::{self, Annotation, Kind};
use asmodel_formats::text::{Error, Lines};
use asmodel_graph::spelling::is_species_specific;
use asmodel_graph::{Match, Tier};
use hashbrown::{HashMap, HashSet};

use super::join::{self, Fit, Network};

/// The evidence code for "no data", which marks a gene as unannotated.
const NO_DATA: &str = "ND";
/// A file of the network's species names at least this share of its proteins, or of its own genes if they are
/// fewer. Real yeast and human files reach nine tenths, and the symbols that two species share under a sixth.
const OWN_SPECIES_SHARE: f64 = 0.25;
/// Below this many genes or proteins, a small overlap can be chance.
const MIN_TO_TELL_SPECIES: usize = 1000;

/// What one row says of a gene.
#[derive(Clone, Copy, PartialEq)]
pub enum Statement {
    /// It has the term at this position of [`Genes::terms`].
    Has(u32),
    Negated,
    NoData,
    ExcludedEvidence,
}

pub struct Gene {
    pub taxid: Option<u32>,
    pub id: String,
    pub symbol: String,
    synonyms: String,
    pub statements: Vec<Statement>,
}

/// The genes of one file that share a name with some protein.
#[derive(Default)]
pub struct Genes {
    pub genes: Vec<Gene>,
    /// The identifiers of their terms.
    pub terms: Vec<String>,
    /// The names that the file gives those terms, which may be empty.
    pub term_names: Vec<String>,
    /// Whether its terms need no ontology.
    pub is_plain: bool,
    /// The file's first gene, for a message when none is kept.
    first: Option<Gene>,
    /// The file's distinct symbols, counted up to the size of the largest network.
    symbols: usize,
}

/// The genes that each protein of a network takes its annotations from.
#[derive(Default)]
pub struct Assignment {
    /// Pairs of a protein's position and a gene's, ascending.
    pub pairs: Vec<(u32, usize)>,
    /// The proteins left out because their name is a synonym of several genes.
    pub ambiguous: usize,
    pub fit: Fit,
}

impl Gene {
    fn new(row: &Annotation) -> Self {
        let [id, symbol, synonyms] = [row.id, row.symbol, row.synonyms].map(String::from);
        Self { taxid: row.taxid, id, symbol, synonyms, statements: Vec::new() }
    }

    fn is_in(&self, row: &Annotation) -> bool {
        (self.taxid, &*self.id, &*self.symbol, &*self.synonyms)
            == (row.taxid, row.id, row.symbol, row.synonyms)
    }

    /// The proteins that bear one of the gene's names, with whether that is an informal one and how it matched.
    ///
    /// A GAF lists yeast's systematic names among the synonyms, so they count as official. Informal names count
    /// only if no official one is in the network, where they would be another gene's.
    fn claims(&self, network: &Network) -> Vec<(u32, (bool, Tier))> {
        if !network.admits(self.taxid) {
            return Vec::new();
        }
        let claim = |informal: bool| {
            move |name: &str| match network.lookup.find(name) {
                Match::One(protein, tier) => Some((protein, (informal, tier))),
                _ => None,
            }
        };
        let specific = self.synonyms.split('|').filter(|name| is_species_specific(name));
        let official: Vec<_> =
            [&*self.id, &*self.symbol].into_iter().chain(specific).filter_map(claim(false)).collect();
        if official.is_empty() {
            self.synonyms.split('|').filter_map(claim(true)).collect()
        } else {
            official
        }
    }
}

impl Genes {
    pub fn read(lines: Lines, networks: &[Network], excluded_evidence: &[String]) -> Result<Self, Error> {
        let mut file = Self::default();
        let mut positions = HashMap::<String, u32>::new();
        let mut symbols = HashSet::<String>::new();
        let largest = networks.iter().map(|network| network.proteins.len()).max().unwrap_or(0);
        // A gene's rows come together, so its names are looked up once. The flag says whether any matched.
        let mut current: Option<(Gene, bool)> = None;
        let kept = |current: Option<(Gene, bool)>| current.and_then(|(gene, wanted)| wanted.then_some(gene));
        let kind = annotations::read(lines, &|name| join::find(networks, name), |row| {
            if !current.as_ref().is_some_and(|(gene, _)| gene.is_in(row)) {
                let gene = Gene::new(row);
                let wanted = networks.iter().any(|network| !gene.claims(network).is_empty());
                file.genes.extend(kept(current.replace((gene, wanted))));
                file.first.get_or_insert_with(|| Gene::new(row));
                if symbols.len() < largest {
                    symbols.insert(row.symbol.to_owned());
                }
            }
            let Some((gene, true)) = &mut current else { return };
            gene.statements.push(if row.negated {
                Statement::Negated
            } else if row.evidence.eq_ignore_ascii_case(NO_DATA) {
                Statement::NoData
            } else if excluded_evidence.iter().any(|code| code.eq_ignore_ascii_case(row.evidence)) {
                Statement::ExcludedEvidence
            } else {
                Statement::Has(*positions.entry_ref(row.term).or_insert_with(|| {
                    file.terms.push(row.term.to_owned());
                    file.term_names.push(row.term_name.to_owned());
                    file.terms.len() as u32 - 1
                }))
            });
        })?;
        file.genes.extend(kept(current));
        Ok(Self { symbols: symbols.len(), is_plain: kind == Kind::Plain, ..file })
    }

    /// The error for a file that serves no network.
    pub fn mismatch(&self, path: &Path, networks: &[Network]) -> Error {
        let ids = self.first.iter().flat_map(|gene| [&*gene.id, &*gene.symbol]).filter(|id| !id.is_empty());
        join::mismatch(path, ids, self.first.as_ref().and_then(|gene| gene.taxid).as_slice(), networks)
    }

    /// Assigns the genes of the species that fits `network` best.
    pub fn assign(&self, network: &Network) -> Assignment {
        let mut by_species: Vec<(Option<u32>, Vec<_>)> = Vec::new();
        for (index, gene) in self.genes.iter().enumerate() {
            let species = by_species.iter().rposition(|(taxid, _)| join::same_species(*taxid, gene.taxid));
            let species = species.unwrap_or_else(|| {
                by_species.push((gene.taxid, Vec::new()));
                by_species.len() - 1
            });
            by_species[species]
                .1
                .extend(gene.claims(network).into_iter().map(|(protein, rank)| (protein, rank, index)));
        }
        let assignments = by_species.into_iter().map(|(_, claims)| self.settle(super::distinct(claims)));
        let best = assignments.max_by_key(|assignment| assignment.fit);
        best.filter(|assignment| !self.are_namesakes(assignment, network)).unwrap_or_default()
    }

    /// Whether the genes are another species', which only shares some symbols with the network's.
    fn are_namesakes(&self, assignment: &Assignment, network: &Network) -> bool {
        let comparable = self.symbols.min(network.proteins.len());
        let is_sure = |&&(protein, gene): &&(u32, usize)| {
            is_species_specific(&network.proteins[protein as usize].name)
                || network.member.taxid.is_some() && self.genes[gene].taxid.is_some()
        };
        comparable >= MIN_TO_TELL_SPECIES
            && (assignment.fit.proteins as f64) < OWN_SPECIES_SHARE * comparable as f64
            && 2 * assignment.pairs.iter().filter(is_sure).count() < assignment.pairs.len()
    }

    /// Gives each protein the genes with the surest claim to it. Several entries of one symbol are one gene.
    fn settle(&self, claims: Vec<(u32, (bool, Tier), usize)>) -> Assignment {
        let mut assignment = Assignment::default();
        let mut tiers = Vec::new();
        for claims in claims.chunk_by(|a, b| a.0 == b.0) {
            let (protein, rank @ (by_synonym, tier), first) = claims[0];
            let genes = claims.iter().take_while(|claim| claim.1 == rank).map(|claim| claim.2);
            if by_synonym && genes.clone().any(|gene| self.genes[gene].symbol != self.genes[first].symbol) {
                assignment.ambiguous += 1;
            } else {
                assignment.pairs.extend(genes.map(|gene| (protein, gene)));
                tiers.push((protein, tier));
            }
        }
        Assignment { fit: Fit::of(tiers.into_iter()), ..assignment }
    }
}
