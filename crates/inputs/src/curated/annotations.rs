//! Reading annotations for each network.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use asmodel_evaluation::{AnnotationSummary, Annotations, Ontology, Stanza, Term};
use asmodel_formats::text::{Error, excerpt};
use asmodel_formats::{Hint, Setting, obo};
use rayon::prelude::*;

use super::genes::{Assignment, Genes, Statement};
use super::join::{self, Network};
use super::{Request, distinct};
use crate::request::Reading;

/// Under this share of annotated proteins, the identifiers or the species are probably wrong. Real yeast and
/// human networks have over nine tenths.
const SUSPICIOUS_COVERAGE: f64 = 0.25;

pub(super) fn load(
    networks: &[Network],
    request: &Request,
    reading: &Reading,
) -> Result<Vec<Option<Annotations>>, Error> {
    if request.enrichment.annotations.is_empty() {
        return Ok(networks.iter().map(|_| None).collect());
    }
    let read =
        |path: &PathBuf| Genes::read(reading.lines(path)?, networks, &request.enrichment.excluded_codes());
    let (stanzas, files): (_, Vec<_>) = rayon::join(
        || request.enrichment.ontology.as_deref().map(obo::read).transpose(),
        || request.enrichment.annotations.par_iter().map(read).collect(),
    );
    let (stanzas, files) = (stanzas?, files.into_iter().collect::<Result<Vec<_>, _>>()?);
    let ontology = Arc::new(ontology(stanzas, &files, request)?);
    let min_ic = request.enrichment.min_information_content();
    let mut gathered: Vec<_> = networks.iter().map(Gathered::new).collect();
    for (path, file) in request.enrichment.annotations.iter().zip(files) {
        let assignments: Vec<_> = networks.par_iter().map(|network| file.assign(network)).collect();
        let served = join::served(networks, &assignments.iter().map(|found| found.fit).collect::<Vec<_>>());
        if !served.contains(&true) {
            return Err(file.mismatch(path, networks));
        }
        let current: Vec<_> = file.terms.iter().map(|id| ontology.current(id)).collect();
        let example = file.terms.first().filter(|_| current.iter().all(Option::is_none));
        if let Some((example, obo)) = example.zip(request.enrichment.ontology.as_ref()) {
            let message =
                format!("has none of the terms of {}, such as {}", path.display(), excerpt(example));
            return Err(Error::new(obo.display(), message));
        }
        for index in (0..networks.len()).filter(|&index| served[index]) {
            assignments[index].fit.warn_of_case(path, &networks[index]);
            gathered[index].summary.files.push(path.display().to_string());
            gathered[index].add(&file, &assignments[index], &current);
        }
    }
    let finish = |(gathered, network): (Gathered, &Network)| {
        (!gathered.summary.files.is_empty()).then(|| gathered.finish(network, &ontology, min_ic))
    };
    Ok(gathered.into_iter().zip(networks).map(finish).collect())
}

/// The ontology's terms and the plain gene sets of `files`.
fn ontology(stanzas: Option<Vec<Stanza>>, files: &[Genes], request: &Request) -> Result<Ontology, Error> {
    fn prefix(id: &str) -> Option<&str> {
        id.split_once(':').filter(|(_, local)| !local.contains(' ')).map(|(prefix, _)| prefix)
    }
    let known: HashSet<_> = stanzas.iter().flatten().filter_map(|stanza| prefix(&stanza.term.id)).collect();
    let mut sets = BTreeMap::new();
    for (file, path) in files.iter().zip(&request.enrichment.annotations) {
        if stanzas.is_none() && !file.is_plain {
            return Err(Error::new(
                path.display(),
                "lists only each gene's most specific terms, so it needs the ontology",
            )
            .with_hint(Hint::with_value("give it as in {}", Setting::Ontology, "go-basic.obo")));
        }
        if stanzas.is_none() && file.terms.iter().any(|id| prefix(id) == Some("GO")) {
            tracing::warn!(
                "{}: without an ontology, a gene does not count for its terms' parents",
                path.display()
            );
        }
        for (id, name) in file.terms.iter().zip(&file.term_names) {
            if file.is_plain && !prefix(id).is_some_and(|prefix| known.contains(prefix)) {
                sets.entry(id).or_insert(if name.is_empty() { id } else { name });
            }
        }
    }
    let stanza = |(id, name): (&String, &String)| Stanza {
        term: Term { id: id.clone(), name: name.clone(), aspect: String::new() },
        is_always_tested: request.enrichment.min_ic.map(|min_ic| min_ic.get()).is_none(),
        ..Stanza::default()
    };
    Ok(Ontology::new(stanzas.into_iter().flatten().chain(sets.into_iter().map(stanza)).collect()))
}

/// What the files have given one network so far.
#[derive(Default)]
struct Gathered {
    terms: Vec<Vec<u32>>,
    symbols: Vec<String>,
    unknown: Vec<String>,
    obsolete: Vec<String>,
    summary: AnnotationSummary,
}

impl Gathered {
    fn new(network: &Network) -> Self {
        let size = network.proteins.len();
        Self { terms: vec![Vec::new(); size], symbols: vec![String::new(); size], ..Self::default() }
    }

    /// `current` says what each of the file's terms stands for today.
    fn add(&mut self, file: &Genes, assignment: &Assignment, current: &[Option<Vec<u32>>]) {
        self.summary.ambiguous += assignment.ambiguous;
        for &(protein, gene) in &assignment.pairs {
            let (protein, gene) = (protein as usize, &file.genes[gene]);
            if self.symbols[protein].is_empty() {
                self.symbols[protein].clone_from(&gene.symbol);
            }
            for statement in &gene.statements {
                match *statement {
                    Statement::Negated => self.summary.negated_rows += 1,
                    Statement::NoData => self.summary.no_data_rows += 1,
                    Statement::ExcludedEvidence => self.summary.excluded_rows += 1,
                    Statement::Has(term) => match current[term as usize].as_deref() {
                        None => self.unknown.push(file.terms[term as usize].clone()),
                        Some([]) => self.obsolete.push(file.terms[term as usize].clone()),
                        Some(terms) => self.terms[protein].extend(terms),
                    },
                }
            }
        }
    }

    fn finish(self, network: &Network, ontology: &Arc<Ontology>, min_ic: f64) -> Annotations {
        let name = &network.member.name;
        if self.unknown.len() > self.terms.iter().map(Vec::len).sum() {
            tracing::warn!(
                "the ontology lacks the terms of most annotations of {name}; give a whole one, not a slim"
            );
        }
        let summary = AnnotationSummary {
            obsolete_terms: distinct(self.obsolete).len(),
            unknown_terms: distinct(self.unknown).len(),
            ..self.summary
        };
        let annotations =
            Annotations::new(ontology.clone(), network.member, &self.terms, self.symbols, min_ic, summary);
        log(annotations.summary(), name, min_ic);
        annotations
    }
}

fn log(summary: &AnnotationSummary, name: &str, min_ic: f64) {
    let AnnotationSummary { annotated, proteins, tested_terms, .. } = summary;
    tracing::info!(
        "{name}: {annotated} of {proteins} proteins are annotated; {tested_terms} terms are tested"
    );
    let left_out = [
        (summary.excluded_rows, "rows of excluded evidence"),
        (summary.negated_rows, "NOT rows"),
        (summary.no_data_rows, "ND rows"),
        (summary.obsolete_terms, "obsolete terms"),
        (summary.unknown_terms, "terms that the ontology lacks"),
        (summary.ambiguous, "proteins whose name is a synonym of several genes"),
    ];
    let left_out: Vec<_> = left_out
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{what}: {count}"))
        .collect();
    if !left_out.is_empty() {
        tracing::info!("{name}: left out {}", left_out.join("; "));
    }
    if (*annotated as f64) < SUSPICIOUS_COVERAGE * *proteins as f64 {
        tracing::warn!("{name} has few annotated proteins; check that the species and identifiers agree");
    } else if *tested_terms == 0 {
        tracing::warn!("{name}: no term has an information content of {min_ic} or more");
    }
}
