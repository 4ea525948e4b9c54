//! The options of `query`, which `export` shares for its lists.

use asmodel_core::Clustering;
use asmodel_options::Fraction;
use asmodel_query::{Error, Finder};

use super::ListOptions;

/// How a list of genes or a table of scores is read and tested.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading the list", about = None, long_about = None)]
#[group(skip)]
pub struct QueryOptions {
    /// The table's column of genes, by name or number [default: the one that names the run's proteins]
    #[arg(long, value_name = "COLUMN")]
    pub column: Option<String>,
    /// The table's column with a score for every gene, such as log2FoldChange; each complex is tested for a shift
    #[arg(long, value_name = "COLUMN")]
    pub score_column: Option<String>,
    /// The correlation of two subunits' scores that is expected by chance [default: estimated, from 0.01 to 0.3]
    #[arg(long, value_name = "R")]
    pub correlation: Option<Fraction>,
    /// Take only the preys of this bait, label or condition; repeatable [default: all baits]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub bait: Vec<String>,
    /// Take a SAINT table's preys up to this Bayesian false discovery rate [default: 0.05]
    #[arg(long, value_name = "RATE")]
    pub max_bfdr: Option<Fraction>,
    /// Look the names up only in this network's species [default: the species that knows most of them]
    #[arg(long, value_name = "NAME")]
    pub network: Option<String>,
}

impl QueryOptions {
    /// Indexes the names of `result`, or of the chosen species.
    pub fn create_finder<'a>(&self, result: &'a Clustering) -> Result<Finder<'a>, Error> {
        let finder = Finder::new(result);
        match &self.network {
            Some(network) => finder.within(network),
            None => Ok(finder),
        }
    }

    /// How a list of hits is read.
    pub fn for_hits(&self) -> ListOptions {
        let max_bfdr = self.max_bfdr.map(Fraction::get);
        ListOptions { column: self.column.clone(), score_column: None, baits: self.bait.clone(), max_bfdr }
    }

    /// How a table of scores is read.
    pub fn for_scores(&self) -> ListOptions {
        ListOptions { score_column: self.score_column.clone(), ..self.for_hits() }
    }

    /// How a list of all that was looked for is read. Every prey of a SAINT table could have passed.
    pub fn for_background() -> ListOptions {
        ListOptions { max_bfdr: Some(1.0), ..ListOptions::default() }
    }
}
