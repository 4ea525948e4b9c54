//! Making sets of a sample whose layout is known.

use foldhash::HashMap;

use super::labels::{self, Labels};
use crate::schema::proteins::{self, is_given};
use crate::schema::{Find, Record, Sample};
use crate::text::{Error, excerpt, normalize_header};

/// The organisms that CORUM names by a word, and the usual Latin names.
const ORGANISMS: [(&[&str], u32); 10] = [
    (&["human", "homosapiens"], 9606),
    (&["mouse", "musmusculus"], 10090),
    (&["rat", "rattusnorvegicus"], 10116),
    (&["yeast", "saccharomycescerevisiae"], 4932),
    (&["bovine"], 9913),
    (&["pig"], 9823),
    (&["rabbit"], 9986),
    (&["dog"], 9615),
    (&["hamster"], 10026),
    (&["mammalia"], 40674),
];
/// NCBI's taxon for an unidentified organism.
const UNIDENTIFIED: u32 = 32644;

/// A cluster or a complex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Set {
    /// Its name, where the file gives one.
    pub name: Option<String>,
    /// What a GMT file says of it, unless that is a link.
    pub description: Option<String>,
    /// Its species, where the file gives one.
    pub taxid: Option<u32>,
    /// The network that it is from, where the file holds several.
    pub network: Option<String>,
    /// Its members, once for each kind of identifier that the file has. All sets of a file have the same kinds.
    pub spellings: Vec<Vec<String>>,
}

impl Set {
    pub(super) fn new<'a>(name: Option<&str>, fields: impl Iterator<Item = &'a str>, find: Find) -> Self {
        let members =
            fields.filter(|field| is_given(field)).map(|field| proteins::strip_brackets(field, find).into());
        Self { name: name.map(labels::normalize), spellings: vec![members.collect()], ..Self::default() }
    }
}

/// A set for each of `rows`, of its fields from the column `first`, except the `excluded` ones. Those before it name the set.
pub(super) fn read_rows<'a>(
    rows: impl Iterator<Item = &'a Record>,
    first: usize,
    excluded: &[usize],
    find: Find,
) -> Vec<Set> {
    let set = |row: &Record| {
        let name = (first > 0).then(|| row.get(0).trim_end_matches(':'));
        let description = Some(row.get(1)).filter(|text| first > 1 && text.contains(' '));
        let members = (first..row.fields.len())
            .filter(|column| !excluded.contains(column))
            .map(|column| row.get(column));
        Set { description: description.map(labels::normalize), ..Set::new(name, members, find) }
    };
    rows.map(set).filter(|set| !set.name.as_deref().is_some_and(labels::is_unassigned)).collect()
}

/// A table in which a row is a set, or one member of a set.
#[derive(Default)]
pub(super) struct Table {
    /// The position of its header in the sample.
    pub header: Option<usize>,
    /// A column for each kind of identifier.
    pub members: Vec<usize>,
    /// Whether those columns are meant for lists, so that rows of one name may be different sets.
    pub has_lists: bool,
    pub name: Option<usize>,
    /// Tells sets of one name apart.
    pub id: Option<usize>,
    pub species: Option<usize>,
    pub network: Option<usize>,
}

impl Table {
    pub fn sets(&self, sample: &Sample, find: Find) -> Result<Vec<Set>, Error> {
        let rows: Vec<_> = sample.list_data(self.header).collect();
        let sets = rows.iter().map(|row| self.set(sample, row, find)).collect::<Result<Vec<_>, _>>()?;
        let are_lists = self.has_lists && sets.iter().flat_map(|set| &set.spellings).any(|ids| ids.len() > 1);
        let Some(column) = self.name.filter(|_| !are_lists) else {
            let is_assigned = |set: &Set| !set.name.as_deref().is_some_and(labels::is_unassigned);
            return Ok(sets.into_iter().filter(is_assigned).collect());
        };
        let labels = Labels::new(rows.iter().map(|row| row.get(column)));
        let (mut groups, mut positions) = (Vec::<Set>::new(), HashMap::default());
        for (row, set) in rows.iter().zip(sets) {
            for label in labels.of(row.get(column)) {
                let key = (labels::key(label), self.id.map(|id| row.get(id)), set.taxid, set.network.clone());
                let position = *positions.entry(key).or_insert(groups.len());
                match groups.get_mut(position) {
                    Some(group) => group
                        .spellings
                        .iter_mut()
                        .zip(&set.spellings)
                        .for_each(|(all, own)| all.extend_from_slice(own)),
                    None => groups.push(Set { name: Some(labels::normalize(label)), ..set.clone() }),
                }
            }
        }
        Ok(groups)
    }

    fn set(&self, sample: &Sample, row: &Record, find: Find) -> Result<Set, Error> {
        let reaches = |column: &usize| *column < row.fields.len() || row.is_padded || self.header.is_none();
        let lacking = match self.has_lists {
            true => (!self.members.iter().any(reaches)).then_some("ends before its members"),
            false => (!self.name.iter().all(reaches)).then_some("names no complex or cluster"),
        };
        if let Some(lacking) = lacking {
            return Err(sample.error_at(row, format!("the row {} {lacking}", excerpt(&row.fields.join(" ")))));
        }
        let field =
            |column: Option<usize>| column.map(|column| row.get(column)).filter(|field| is_given(field));
        Ok(Set {
            name: field(self.name).map(labels::normalize),
            description: None,
            taxid: field(self.species).map(taxid),
            network: field(self.network).map(String::from),
            spellings: self.members.iter().map(|&column| proteins::split(row.get(column), find)).collect(),
        })
    }
}

fn taxid(species: &str) -> u32 {
    let named = || {
        ORGANISMS.iter().find(|(names, _)| names.contains(&&*normalize_header(species))).map(|known| known.1)
    };
    species.parse().ok().or_else(named).unwrap_or(UNIDENTIFIED)
}
