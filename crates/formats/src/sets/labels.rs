//! What a field says of the clusters that a protein is in.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use crate::identifier::is_integer;
use crate::text::{normalize_header, number};

/// What tools, R, pandas and spreadsheets write for the cluster of a protein that is in none, as column name keys.
const UNASSIGNED: [&str; 18] = [
    "",
    "na",
    "nan",
    "null",
    "none",
    "noise",
    "outlier",
    "outliers",
    "singleton",
    "singletons",
    "unassigned",
    "notassigned",
    "unclustered",
    "notclustered",
    "unclassified",
    "nocluster",
    "nomodule",
    "nocomplex",
];

/// Whether `label` stands for no cluster, as scikit-learn's -1 does.
pub(super) fn is_unassigned(label: &str) -> bool {
    number(label).is_some_and(|number| number < 0.0) || UNASSIGNED.contains(&&*normalize_header(label))
}

/// `label` on one line, and without the `.0` that pandas appends in a column with gaps.
pub(super) fn normalize(label: &str) -> String {
    let label = label.strip_suffix(".0").filter(|whole| is_integer(whole)).unwrap_or(label);
    label.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What is equal in labels of one cluster. A name that was typed in each row varies in its case, its full stop
/// and its Unicode form.
pub(super) fn key(label: &str) -> String {
    let label: String = normalize(label).nfkc().collect();
    let is_word = label.len() > 3 && label.trim_end_matches('.').chars().all(char::is_alphabetic);
    if is_word || label.contains(' ') { label.trim_end_matches('.').to_lowercase() } else { label }
}

/// A column of labels.
pub(super) struct Labels<'a>(HashSet<&'a str>);

impl<'a> Labels<'a> {
    pub fn new(fields: impl Iterator<Item = &'a str>) -> Self {
        Self(fields.collect())
    }

    /// The clusters that `field` names. A mark divides it only between numbers, identifiers or known labels.
    pub fn of(&self, field: &'a str) -> Vec<&'a str> {
        // WGCNA's first module is turquoise, and its grey holds the genes of none.
        if is_unassigned(field) || (matches!(field, "grey" | "gray") && self.0.contains("turquoise")) {
            return Vec::new();
        }
        let divided = |mark: char| {
            let parts = Vec::from_iter(field.split(mark).map(str::trim).filter(|part| !part.is_empty()));
            let is_id = |part: &&str| !part.contains(' ') && part.ends_with(|c: char| c.is_ascii_digit());
            let is_list =
                parts.iter().all(is_id) || parts.iter().any(|part| self.0.contains(part)) && mark != ',';
            (parts.len() > 1 && is_list).then_some(parts)
        };
        // A spreadsheet with decimal commas writes 1.0 so.
        let marks =
            [';', '|', ','].into_iter().filter(|&mark| field.contains(mark) && !field.ends_with(",0"));
        marks.filter_map(divided).next().unwrap_or_else(|| vec![field])
    }
}
