//! The cut-offs on a row's error rate, probability and count.

use super::collector::Collector;
use super::dropped::Dropped;
use crate::schema::matrix::is_blank;
use crate::schema::{End, Role, Schema};
use crate::text::{Error, Numbers, Row, Separator, excerpt, number};
use crate::{Hint, Setting};

/// The false discovery rate that SAINT's users commonly accept.
const DEFAULT_MAX_FDR: f64 = 0.05;
/// The usual cut-off for releases of SAINT that give only a probability (Choi et al. 2011).
const DEFAULT_MIN_PROBABILITY: f64 = 0.8;

/// The values of a row that the cut-offs apply to.
#[derive(Clone, Copy, Default)]
pub(super) struct Measures {
    pub fdr: Option<f64>,
    pub probability: Option<f64>,
    pub count: Option<f64>,
}

pub(super) struct RowFilter<'a> {
    schema: &'a Schema,
    /// The index and the parser of each column that is read.
    columns: Vec<(usize, Numbers)>,
    pub max_fdr: f64,
    min_probability: f64,
    /// Whether a rate or a probability decides, so that a count need not be given.
    is_scored: bool,
}

impl<'a> RowFilter<'a> {
    /// Records the cut-offs that apply in `collector`.
    pub fn new(schema: &'a Schema, separator: Separator, collector: &mut Collector) -> Self {
        let (options, has) = (collector.options, |role| schema.find_column(role).is_some());
        let max_fdr = options.max_bfdr.map_or(DEFAULT_MAX_FDR, |rate| rate.get());
        let min_probability = (options.min_score.map(|score| score.get()).filter(|_| !has(Role::Weight)))
            .or((!has(Role::Fdr)).then_some(DEFAULT_MIN_PROBABILITY))
            .filter(|_| has(Role::Probability));
        for (setting, value) in
            [(Setting::MaxBfdr, has(Role::Fdr).then_some(max_fdr)), (Setting::MinScore, min_probability)]
        {
            collector.provenance.filters.extend(value.map(|value| (setting.key().into(), value.to_string())));
        }
        let describe = |role| match role {
            Role::Fdr | Role::ErrorRate => Some("error rate"),
            Role::Probability => Some("score"),
            Role::Count => Some("count"),
            _ => None,
        };
        let columns = schema.columns.iter().enumerate();
        let columns = columns
            .filter_map(|(index, column)| Some((index, Numbers::new(describe(column.role)?, separator))));
        let is_scored = has(Role::Fdr) || has(Role::Probability);
        Self {
            schema,
            is_scored,
            columns: columns.collect(),
            max_fdr,
            min_probability: min_probability.unwrap_or(0.0),
        }
    }

    /// The measures of `row`, and the reason to drop it if it fails a cut-off.
    #[inline]
    pub fn apply(&mut self, row: &Row) -> Result<(Measures, Option<Dropped>), Error> {
        let mut measures = Measures::default();
        for (index, numbers) in &mut self.columns {
            let (column, field) = (&self.schema.columns[*index], row.get(*index));
            if column.role == Role::Count && self.is_scored {
                measures.count = number(field);
                continue;
            }
            // R and pandas leave a value that could not be computed missing. It passes no cut-off that needs it.
            let is_absent = is_blank(field) && (row.width() > *index || row.is_padded());
            let value = if is_absent { None } else { Some(numbers.read(row, *index)?) };
            match (column.role, value) {
                (Role::Fdr, _) if value > Some(1.0) => {
                    return Err(row.error(format!("the {} {} is above 1", column.name, excerpt(field))));
                }
                (Role::Fdr, _) => measures.fdr = Some(value.unwrap_or(1.0)),
                (Role::Probability, _) => measures.probability = value,
                (Role::Count, _) => measures.count = Some(value.unwrap_or(0.0)),
                (_, Some(..=DEFAULT_MAX_FDR)) => {}
                _ => return Err(refuse_error_rate(self.schema, row, *index)),
            }
        }
        let reason = match measures {
            Measures { fdr: Some(fdr), .. } if fdr > self.max_fdr => Some(Dropped::HighBfdr),
            _ if measures.probability.unwrap_or(0.0) < self.min_probability => Some(Dropped::LowScore),
            Measures { count: Some(0.0), .. } => Some(Dropped::ZeroCount),
            _ => None,
        };
        Ok((measures, reason))
    }

    pub fn finish(self) -> Result<(), Error> {
        self.columns.into_iter().try_for_each(|(_, numbers)| numbers.finish())
    }
}

#[cold]
fn refuse_error_rate(schema: &Schema, row: &Row, index: usize) -> Error {
    let name = |index: usize| &*schema.columns[index].name;
    let ends = [End::A, End::B].map(|end| schema.list_protein_columns(end));
    let given = ends.iter().filter_map(|columns| columns.first()).map(|column| column.0);
    let given = Vec::from_iter(given.chain(schema.find_column(Role::Weight)).map(name)).join(",");
    let settings =
        vec![(Setting::MaxBfdr, Some(DEFAULT_MAX_FDR.to_string())), (Setting::Columns, Some(given))];
    let message = format!(
        "the error rate {} in column {} is not significant",
        excerpt(row.get(index)),
        excerpt(name(index))
    );
    row.error(message)
        .with_hint(Hint::with_settings("give {} to drop such rows, or {} to keep all", settings))
}
