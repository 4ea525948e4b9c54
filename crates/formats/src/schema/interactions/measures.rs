//! The roles of the columns that could be a score, a count or an error rate.

use super::{MAX_READINGS, Table};
use crate::schema::End::{A, B};
use crate::schema::endpoints::Profile;
use crate::schema::vocabulary::{Meaning, find_column, matches_any};
use crate::schema::{Role, catalog, label_column};
use crate::text::{Error, Separator, examples, normalize_header};
use crate::{Diagnostic, Hint, Identifier, Setting};

/// The further columns of SAINT releases that report no false discovery rate.
const SAINT_COLUMNS: &str = "*spec* *intensity* num* ctrl* *avgp *maxp iprob logodds* foldchange saintscore";

impl Table<'_> {
    fn format_names(&self, indices: &[usize]) -> String {
        examples(&Vec::from_iter(indices.iter().map(|&index| label_column(&self.names, index))))
    }

    /// Without a cut-off, error rates are only checked. With one, it must be clear which column it applies to.
    pub(super) fn assign_error_rates(&mut self) -> Result<(), Error> {
        let list = |meaning| self.list_unassigned(|column| column.meaning == meaning);
        let rates =
            Some(list(Meaning::Fdr)).filter(|rates| !rates.is_empty()).unwrap_or(list(Meaning::ErrorRate));
        let role = if self.options.max_bfdr.is_some() { Role::Fdr } else { Role::ErrorRate };
        if self.roles.contains(&Role::Fdr) {
            return Ok(());
        } else if role == Role::Fdr && rates.len() > 1 {
            let names = self.format_names(&rates);
            return Err(self.sample.error(format!("has several error rates, {names}; remove all but one")));
        }
        rates.into_iter().for_each(|index| self.roles[index] = role);
        Ok(())
    }

    /// Accounts for every remaining column that could change the result.
    pub(super) fn assign_measures(&mut self, is_pull_down: bool, format: Option<&str>) -> Result<(), Error> {
        let has_probability = self.roles.contains(&Role::Probability);
        let is_saint = is_pull_down && (has_probability || find_column(&self.names, "*bfdr*").is_some());
        // SAINT's BFDR summarises all its other columns.
        if is_saint && self.roles.contains(&Role::Fdr) {
            return Ok(());
        }
        self.assign_error_rates()?;
        let first_protein = self.roles.iter().position(|role| matches!(role, Role::Protein(..))).unwrap_or(0);
        for column in self.columns[..first_protein].iter_mut().filter(|column| column.counts_rows()) {
            column.meaning = Meaning::Index;
        }
        if let [_, _, third] = &mut self.columns[..]
            && (self.names.is_empty() && self.roles[2] == Role::Unused)
            && let Some(content) = third.describe_non_weights()
        {
            third.meaning = Meaning::Metadata;
            let hint = Hint::with_value("{} reads it as the weight", Setting::Columns, "1,2,3");
            let message = format!("the third column holds {content}, and was left out");
            self.warnings.extend((!self.options.unweighted).then(|| Diagnostic::new(message, hint)));
        }
        let is_named = |column: &Profile, patterns| matches_any(patterns, &normalize_header(column.name));
        let list = |meanings: &[Meaning]| {
            self.list_unassigned(|column| {
                let is_by_name = matches!(column.meaning, Meaning::Weight | Meaning::Score | Meaning::Flag);
                meanings.contains(&column.meaning)
                    && (is_by_name || column.is_numeric())
                    && !(is_saint && is_named(column, SAINT_COLUMNS))
            })
        };
        let weights = list(&[
            Meaning::Weight,
            Meaning::Score,
            Meaning::SaintProbability,
            Meaning::Count,
            Meaning::Unknown,
        ]);
        let (flags, others) = (list(&[Meaning::Flag]), list(&[Meaning::NotWeight]));
        let string_score = find_column(&self.names, "score").filter(|_| format == Some(catalog::STRING));
        let declared = [list(&[Meaning::Weight]), Vec::from_iter(string_score)].concat();
        let is_unweighted = self.options.unweighted && self.options.min_score.is_none();
        match (&declared[..], &weights[..], &others[..]) {
            _ if is_pull_down && is_unweighted => {}
            (_, [], []) if flags.is_empty() => {}
            _ if is_pull_down || !flags.is_empty() => {
                return Err(self.refuse_measures(&weights, [flags, others].concat()));
            }
            (_, [only], []) if is_unweighted && self.columns[*only].meaning == Meaning::Count => {
                self.roles[*only] = Role::Count
            }
            ([only], ..) | (_, [only], []) => self.roles[*only] = Role::Weight,
            _ if is_unweighted => {}
            _ => return Err(self.refuse_measures(&weights, others)),
        }
        Ok(())
    }

    /// The error for unexplained columns, of which `weights` could be the weight and `others` could not.
    fn refuse_measures(&self, weights: &[usize], others: Vec<usize>) -> Error {
        let names = self.format_names(&[&others, weights].concat());
        let mut message = format!("has columns that could score or filter its rows: {names}");
        if self.names.is_empty() && self.sample.separator == Separator::Comma {
            message += " (weights with a decimal comma must be quoted)";
        }
        let find_end = |end| {
            let symbol =
                self.roles.iter().position(|&role| role == Role::Protein(end, Some(Identifier::Symbol)));
            symbol.or(self.roles.iter().position(|role| matches!(role, Role::Protein(own, _) if *own == end)))
        };
        let (Some(a), Some(b)) = (find_end(A), find_end(B)) else {
            return self.sample.error(message + "; remove them, or name the weight \"weight\"");
        };
        let weighted =
            weights.iter().take(MAX_READINGS).map(|&index| ("to weight by that column", vec![a, b, index]));
        self.refuse(message, weighted.chain([("to ignore them", vec![a, b])]))
    }
}
