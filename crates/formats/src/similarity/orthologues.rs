//! OrthoFinder's orthologues, orthogroups and hierarchical orthogroups.

use super::table::Table;
use crate::identifier::is_missing;
use crate::interner::push_pair;
use crate::schema::MAX_HEADER_ROW;
use crate::schema::catalog::is_orthogroup;
use crate::text::{Error, Row, Rows, normalize_header};

/// The titles of the columns that list no species' proteins.
const NOT_SPECIES: [&str; 6] = ["", "hog", "og", "species", "orthogroup", "genetreeparentclade"];

pub(super) enum Layout {
    /// A column for each species, under this row of titles.
    Columns(usize),
    /// `Orthogroups.txt`: a group's name, and then all its members.
    Lists,
}

impl Layout {
    pub fn find(sample: &[Vec<String>]) -> Option<Self> {
        let is_header = |row: &Vec<String>| {
            row.iter().any(|title| matches!(&*normalize_header(title), "orthogroup" | "hog"))
        };
        let first = sample.iter().take(2).position(|row| is_orthogroup(&row[0]));
        match (sample.iter().take(MAX_HEADER_ROW).position(is_header), first) {
            (Some(at), _) => Some(Self::Columns(at)),
            (None, Some(at)) if sample[at][0].contains(':') => Some(Self::Lists),
            // Old releases leave the first title empty.
            (None, Some(1)) => Some(Self::Columns(0)),
            _ => None,
        }
    }
}

/// Links every protein of a group to those of the other species.
pub(super) fn read(rows: &mut Rows, layout: &Layout, table: &mut Table) -> Result<(), Error> {
    let mut header = Vec::new();
    if let Layout::Columns(at) = *layout {
        for _ in 0..=at {
            header = rows.next_row()?.iter().flat_map(Row::iter).map(String::from).collect();
        }
    }
    let columns: Vec<_> =
        (1..header.len()).filter(|&at| !NOT_SPECIES.contains(&&*normalize_header(&header[at]))).collect();
    while let Some(row) = rows.next_row()? {
        if row.is_comment() || row.iter().eq(&header) {
            continue;
        }
        table.rows += 1;
        // Where the species are not given, each protein stands for one. Pairs within a network link nothing.
        let species: Vec<_> = match layout {
            Layout::Columns(_) => columns.iter().map(|&column| row.get(column)).collect(),
            Layout::Lists => row.line.text.split_whitespace().skip(1).collect(),
        };
        let mut earlier: Vec<u32> = Vec::new();
        for list in species {
            let names = list.split(", ").map(str::trim).filter(|name| !is_missing(name));
            let members = names.map(|name| table.sequence(name, &row)).collect::<Result<Vec<_>, _>>()?;
            for &query in &earlier {
                members
                    .iter()
                    .try_for_each(|&subject| push_pair(&mut table.pairs, (query, subject, 1.0), &row))?;
            }
            earlier.extend(members);
        }
    }
    Ok(())
}
