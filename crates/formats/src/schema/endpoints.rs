//! The two columns of proteins in a table whose header does not identify them.

use foldhash::HashSet;

use super::sample::Record;
use super::vocabulary::{Meaning, classify_name, is_protein_name, matches_any};
use crate::identifier::{is_integer, is_missing};
use crate::text::{is_number, normalize_header, number};

/// The rows needed before a column of distinct integers is suspected to be a row index.
const MIN_INDEX_ROWS: usize = 20;
/// The most columns of text that are compared with each other.
const MAX_TEXT_COLUMNS: usize = 32;
/// Truth values, the classes of a gold standard or a cross-link search, and BioGRID's types of interaction.
const FLAG_VALUES: &str = "true false yes no + positive negative target decoy tt td dd physical genetic";
/// Columns of truth values that reject no row.
const BENIGN_FLAGS: &str = "selected *directed isdirect*";

/// The type of most values of a column.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ValueType {
    Empty,
    Text,
    /// Descriptions or ontology terms.
    Prose,
    /// Words that accept or reject a row.
    Flag,
    Integer,
    Real,
}

/// The name and the sampled values of a column.
pub(crate) struct Profile<'a> {
    pub name: &'a str,
    pub meaning: Meaning,
    pub value_type: ValueType,
    /// The values that are not missing, in row order.
    pub values: Vec<&'a str>,
}

impl<'a> Profile<'a> {
    pub fn new(name: Option<&'a str>, data: &[&'a Record], index: usize) -> Self {
        let given =
            data.iter().map(|row| row.get(index)).filter(|value| !is_missing(value) && *value != "NA");
        let values: Vec<_> = given.collect();
        let is_mostly = |test: fn(&str) -> bool| 2 * values.iter().filter(|v| test(v)).count() > values.len();
        let is_word = |word: &str| word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_prose = |value: &&&str| value.contains(' ') && value.split([' ', '-']).any(is_word);
        let value_type = match () {
            () if values.is_empty() => ValueType::Empty,
            () if is_mostly(|value| is_integer(value.trim_end_matches(".0"))) => ValueType::Integer,
            () if is_mostly(|value| is_number(value.trim_matches(['<', '>', '%', ' ']))) => ValueType::Real,
            () if is_mostly(|value| matches_any(FLAG_VALUES, &value.to_lowercase())) => ValueType::Flag,
            () if is_mostly(|value| value.starts_with("GO:")) => ValueType::Prose,
            () if 2 * values.iter().filter(is_prose).count() > values.len() => ValueType::Prose,
            () => ValueType::Text,
        };
        // pandas writes its index without a name, and R reads that back as `X`.
        let is_corner = index == 0 && matches!(name, Some("" | "X"));
        let name = name.unwrap_or_default();
        let meaning = match (classify_name(name), value_type) {
            (_, ValueType::Integer) if is_corner => Meaning::Index,
            (Meaning::Index, ValueType::Text) => Meaning::Unknown,
            (_, ValueType::Text) if name.len() == 1 => Meaning::Unknown,
            (Meaning::Metadata, ValueType::Flag) if !matches_any(BENIGN_FLAGS, &normalize_header(name)) => {
                Meaning::Flag
            }
            (Meaning::Unknown | Meaning::NotWeight, ValueType::Flag) => Meaning::Flag,
            (Meaning::Unknown, ValueType::Integer) if !name.is_empty() && index > 1 && are_bits(&values) => {
                Meaning::Flag
            }
            (meaning, _) => meaning,
        };
        Self { name, meaning, value_type, values }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.value_type, ValueType::Integer | ValueType::Real)
    }

    /// Whether the values are 0, 1, 2, … or 1, 2, 3, ….
    pub fn counts_rows(&self) -> bool {
        let counts_from =
            |first: usize| self.values.iter().zip(first..).all(|(value, row)| value.parse() == Ok(row));
        self.values.len() > 1 && (counts_from(0) || counts_from(1))
    }

    /// What an unnamed column holds, if its values show that it is no weight.
    pub fn describe_non_weights(&self) -> Option<&'static str> {
        let is_within = |range: std::ops::RangeInclusive<f64>| {
            let is_inside =
                |value: &&str| is_integer(value) && number(value).is_some_and(|v| range.contains(&v));
            self.values.len() > 2 && self.values.iter().all(is_inside)
        };
        match () {
            () if matches!(self.value_type, ValueType::Text | ValueType::Prose) => Some("text"),
            () if is_within(1950.0..=2050.0) => Some("years"),
            () if is_within(1e6..=1e8) => Some("numbers like PubMed's"),
            () if self.values.len() >= 2 * MIN_INDEX_ROWS && self.counts_rows() => Some("row numbers"),
            () => None,
        }
    }

    fn list_distinct(&self) -> HashSet<&'a str> {
        self.values.iter().copied().collect()
    }

    fn find_max(&self) -> f64 {
        self.values.iter().filter_map(|value| number(value)).fold(0.0, f64::max)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.value_type == other.value_type && !self.list_distinct().is_disjoint(&other.list_distinct())
    }
}

/// Whether `values` are both 0 and 1, and nothing else.
fn are_bits(values: &[&str]) -> bool {
    HashSet::from_iter(values.iter().copied()) == HashSet::from_iter(["0", "1"])
}

/// The pairs of columns that could be the proteins. The first element of the result says whether the only pair is
/// certain; otherwise the user must choose.
///
/// The first two columns after any row index are certain if no other column of text competes with them. Otherwise
/// the evidence for a pair is that its columns share values.
pub(super) fn find_endpoints(columns: &[Profile], has_header: bool) -> (bool, Vec<[usize; 2]>) {
    if let [first, second, third, ..] = columns
        && !has_header
        && could_be_index(first, second, third)
    {
        return (false, vec![[0, 1], [1, 2]]);
    }
    let is_index = |index: usize| {
        let column = &columns[index];
        let precedes_names = columns.get(index + 1..index + 3).is_some_and(|next| {
            next.iter().all(|next| next.value_type == ValueType::Text)
                || column.meaning == Meaning::Id && next[0].meaning != Meaning::Id
        });
        column.meaning == Meaning::Index || (precedes_names && column.counts_rows())
    };
    let could_name = |index: &usize| matches!(columns[*index].meaning, Meaning::Unknown | Meaning::Id);
    let first = (0..columns.len()).take_while(|&index| is_index(index)).count();
    let is_text = |index: &usize| columns[*index].value_type == ValueType::Text && could_name(index);
    let texts: Vec<_> = (first..columns.len()).filter(is_text).take(MAX_TEXT_COLUMNS).collect();
    let pairs = texts.iter().flat_map(|&a| texts.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
    let overlapping: Vec<_> = pairs.filter(|&[a, b]| columns[a].overlaps(&columns[b])).collect();
    let leading = [first, first + 1];
    let Some([a, b]) = columns.get(first..first + 2) else { return (false, Vec::new()) };
    let are_alike = match (a.value_type, b.value_type) {
        (ValueType::Empty, _) | (_, ValueType::Empty) => true,
        // Under `gene_id, sample1`, the second column of integers is counts.
        (ValueType::Integer, ValueType::Integer) => {
            (a.meaning, is_protein_name(a.name)) == (b.meaning, is_protein_name(b.name))
        }
        // Names such as `562.1` occur, but not in a wide table of numbers.
        (ValueType::Real, ValueType::Real) => columns.len() < 4,
        (ValueType::Text, ValueType::Integer) | (ValueType::Integer | ValueType::Real, ValueType::Text) => {
            !has_header && columns.len() == 2
        }
        (first, second) => first == second,
    };
    // Without a header, text after the proteins is an annotation if it is the only other column or follows a weight.
    let is_conventional =
        !has_header && columns.get(2).is_some_and(|third| columns.len() == 3 || third.is_numeric());
    let is_unrivalled = is_conventional || texts.iter().all(|index| leading.contains(index));
    match overlapping[..] {
        [only] if only == leading || has_header => (true, overlapping),
        [] if are_alike && is_unrivalled && leading.iter().all(could_name) => (true, vec![leading]),
        [] if texts.len() > 1 => (false, vec![[texts[0], texts[1]]]),
        _ => (false, overlapping),
    }
}

/// Whether three columns of integers could be a saved row index (whole, filtered or shuffled) and two proteins.
fn could_be_index(first: &Profile, second: &Profile, third: &Profile) -> bool {
    let nodes = first.list_distinct();
    let numbers: Vec<_> = first.values.iter().filter_map(|value| value.parse::<u64>().ok()).collect();
    // There are more interactions than proteins, so a shuffled index runs well past the proteins' numbers.
    let exceeds_proteins = first.find_max() > 1.5 * second.find_max().max(third.find_max());
    // In a tree each node has one parent, and only the root has none. Its weights have a range of their own.
    let is_tree = second.list_distinct().difference(&nodes).count() == 1
        && first.values.iter().zip(&second.values).all(|(child, parent)| child != parent)
        && !(0.8..1.25).contains(&(third.find_max() / second.find_max()));
    [first, second, third].iter().all(|column| column.values.iter().all(|value| is_integer(value)))
        && numbers.len() >= MIN_INDEX_ROWS
        && nodes.len() == numbers.len()
        && third.list_distinct().len() > 2
        && (numbers.is_sorted() || exceeds_proteins)
        && !is_tree
}
