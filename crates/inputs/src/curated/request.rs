//! The options for evaluating clusters.

use std::path::{Path, PathBuf};

use asmodel_evaluation::{MIN_IC, MIN_SIZE};
use asmodel_options::{Count, NonNegative};

/// The evidence code that is left out by default: inferred from physical interaction.
const CIRCULAR_EVIDENCE: &str = "IPI";

/// The evidence codes of the Gene Ontology (<https://geneontology.org/docs/guide-go-evidence-codes/>).
const EVIDENCE_CODES: [&str; 26] = [
    "EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "IBA", "IBD", "IKR", "IRD",
    "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC", "ND", "IEA",
];

/// The evidence code that a user's `text` names, in any letter case. The word `none` names no code.
fn parse_evidence_code(text: &str) -> Result<Option<&'static str>, String> {
    match EVIDENCE_CODES.into_iter().find(|code| code.eq_ignore_ascii_case(text.trim())) {
        None if !text.trim().eq_ignore_ascii_case("none") => {
            Err(format!("expected `none` or any of {}", EVIDENCE_CODES.join(", ")))
        }
        code => Ok(code),
    }
}

/// The files to evaluate clusters against. Each file applies to the networks that it matches.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct Request {
    /// The reference complexes.
    #[command(flatten)]
    pub scoring: ScoringOptions,
    /// The annotations.
    #[command(flatten)]
    pub enrichment: EnrichmentOptions,
}

/// The reference complexes, and which sets are scored.
#[derive(Clone, Debug, PartialEq, clap::Args)]
#[command(next_help_heading = "Scoring", about = None, long_about = None)]
#[group(skip)]
pub struct ScoringOptions {
    /// Known complexes: one a line, GMT, CORUM, Complex Portal or CYC2008. Repeat for several
    #[arg(long = "reference", value_name = "FILE")]
    pub references: Vec<PathBuf>,
    /// Score only sets with at least this many proteins of the network; the paper has 2
    #[arg(long, value_name = "N", default_value_t = Self::default().min_size)]
    pub min_size: Count,
}

/// The annotations, and which terms are tested.
#[derive(Clone, Debug, PartialEq, clap::Args)]
#[command(next_help_heading = "GO enrichment", about = None, long_about = None)]
#[group(skip)]
pub struct EnrichmentOptions {
    /// GAF, gene2go, eggNOG-mapper's table, a table of genes and terms, or gene sets as GMT. Repeat for several
    #[arg(long, value_name = "FILE")]
    pub annotations: Vec<PathBuf>,
    /// The Gene Ontology, as OBO; plain gene sets need none
    #[arg(long, value_name = "FILE", requires = "annotations")]
    pub ontology: Option<PathBuf>,
    /// Test only terms with at least this information content, -ln(share of annotated proteins) [default: 2; 0 for gene sets]
    #[arg(long, value_name = "X")]
    pub min_ic: Option<NonNegative>,
    /// Evidence codes to leave out, separated by commas, or `none`. IPI rests on interactions, so it is circular
    #[arg(long = "exclude-evidence", value_name = "CODES", value_delimiter = ',', default_value = CIRCULAR_EVIDENCE)]
    #[arg(value_parser = parse_evidence_code)]
    pub excluded_evidence: Vec<Option<&'static str>>,
}

impl Default for ScoringOptions {
    fn default() -> Self {
        Self { references: Vec::new(), min_size: Count::literal(MIN_SIZE) }
    }
}

impl Default for EnrichmentOptions {
    fn default() -> Self {
        Self {
            annotations: Vec::new(),
            ontology: None,
            min_ic: None,
            excluded_evidence: vec![Some(CIRCULAR_EVIDENCE)],
        }
    }
}

impl EnrichmentOptions {
    /// [`Self::min_ic`] or its default.
    pub fn min_information_content(&self) -> f64 {
        self.min_ic.map_or(if self.ontology.is_some() { MIN_IC } else { 0.0 }, NonNegative::get)
    }

    /// The evidence codes whose annotations are left out.
    pub fn excluded_codes(&self) -> Vec<String> {
        self.excluded_evidence.iter().flatten().map(|&code| code.into()).collect()
    }
}

impl Request {
    /// Every file that it names.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let EnrichmentOptions { annotations, ontology, .. } = &self.enrichment;
        self.scoring.references.iter().chain(annotations).chain(ontology).map(PathBuf::as_path)
    }
}
