//! From the options of `export`, and the user's lists, to the clusters that are written.

use asmodel_compare::Change;
use asmodel_core::{Clustering, Kind, MAX_Q};
use asmodel_options::{Fraction, one_of};
use asmodel_query::Finder;
use asmodel_report::export::{Criteria, Selection};
use asmodel_report::{Overlay, ScoreScale};
use strum::VariantArray;

use super::{Error, Format};
use crate::query::{self, List, QueryOptions};

/// The complexes that scores choose if none shifts significantly.
const FALLBACK_COMPLEX_COUNT: usize = 3;

/// What `export` writes.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[group(skip)]
pub struct ExportOptions {
    /// The format [default: the file's extension]
    #[arg(short, long, ignore_case = true, value_parser = one_of(Format::VARIANTS, <&str>::from))]
    pub format: Option<Format>,
    /// Only these clusters, as the report calls them: C1 is a complex, S1 a conserved set, M1 a module
    #[arg(short, long, value_name = "ID", value_delimiter = ',', conflicts_with = "kind")]
    pub cluster: Vec<String>,
    /// Only clusters of this kind
    #[arg(long, ignore_case = true, value_parser = one_of(&Kind::ALL, Kind::name))]
    pub kind: Option<Kind>,
    /// Only the complexes with at least this confidence
    #[arg(long, value_name = "X")]
    pub min_confidence: Option<Fraction>,
}

/// The user's lists, and how they were read.
pub struct UserLists<'a> {
    /// The index of the result's names.
    pub finder: Finder<'a>,
    /// The options that they were read with.
    pub options: &'a QueryOptions,
    /// The lists whose proteins choose the clusters, and are marked.
    pub hits: Vec<List>,
    /// The table whose scores colour the proteins. If nothing else chooses, the complexes that shift are chosen.
    pub scores: Option<List>,
}

impl ExportOptions {
    /// The clusters of `result` that these options and the `lists` choose.
    pub fn select<'a>(
        &self,
        result: &'a Clustering,
        changes: Option<&'a [Change]>,
        lists: Option<UserLists>,
    ) -> Result<Selection<'a>, Error> {
        let min_confidence = self.min_confidence.map(Fraction::get);
        let mut criteria = Criteria { identifiers: self.cluster.clone(), kind: self.kind, min_confidence };
        let mut overlay = Overlay::default();
        if let Some(UserLists { finder, options, hits, scores }) = lists {
            if !hits.is_empty() {
                let names: Vec<&String> = hits.iter().flat_map(|list| &list.names).collect();
                let resolved = finder.resolve_some(&names).map_err(query::Error::from)?;
                query::log_unused_names(&resolved);
                let baits: Vec<_> =
                    hits.iter().flat_map(|list| &list.observations).map(|row| &row.bait_gene).collect();
                (overlay.hits, overlay.baits) = (resolved.proteins, finder.resolve(&baits).proteins);
            }
            if let Some(list) = scores {
                let scores = query::resolve_scores(&finder, &list)?;
                if hits.is_empty() && self.cluster.is_empty() && self.kind.is_none() {
                    let shifts = query::rank_complexes(&finder, &scores, options)?.complexes;
                    let mut count = shifts.partition_point(|shift| shift.ln_q <= MAX_Q.ln());
                    if count == 0 {
                        tracing::warn!("no complex shifts at q ≤ {MAX_Q}, so the best ones are written");
                        count = FALLBACK_COMPLEX_COUNT;
                    }
                    let leaders = shifts.iter().take(count).filter(|shift| shift.group == shift.complex);
                    criteria.identifiers = leaders.map(|shift| Kind::Complex.id(shift.complex)).collect();
                }
                let caption = options.score_column.as_deref().filter(|name| name.parse::<usize>().is_err());
                let values = scores.names.proteins.into_iter().zip(scores.values);
                overlay.scores = Some(ScoreScale::new(caption.unwrap_or("Score"), values));
            }
        }
        Ok(Selection::new(result, changes, &criteria, overlay)?)
    }
}
