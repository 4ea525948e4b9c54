//! The layout of a table without known column names, from where the network's proteins stand in it.

use foldhash::{HashMap, HashSet};

use super::header::{is_member_name, is_set_name};
use super::labels::{is_unassigned, normalize};
use super::layout::{Set, Table, read_rows};
use crate::identifier::is_integer;
use crate::schema::MAX_HEADER_ROW;
use crate::schema::proteins::{ProteinColumn, SAMPLE_ROWS, count_known, find_protein_columns, split};
use crate::schema::{Find, Record, Sample};
use crate::text::{Error, examples, is_number, number};

/// With fewer rows, first fields that the network lacks or that count the rows may be chance.
const MIN_EVIDENCE_ROWS: usize = 5;

pub(super) fn read_sets(sample: &Sample, find: Find) -> Result<Vec<Set>, Error> {
    let header = find_header(sample, find);
    let names = header.map(|index| sample.list_column_names(Some(index))).unwrap_or_default();
    let rows: Vec<_> = sample.list_data(header).collect();
    let mut proteins = find_protein_columns(&rows, find);
    let width = rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    if let Some(sets) = read_labelled_lists(&rows, find).or_else(|| read_blocks(&rows, find)) {
        return Ok(sets);
    }
    let table = |members, has_lists, name| Table { header, members, has_lists, name, ..Table::default() };
    if let Some([name, member]) = find_representatives(&rows).filter(|_| proteins.len() == 2) {
        return table(vec![member], false, Some(name)).sets(sample, find);
    }
    if proteins.iter().all(|own| own.are_numbers) {
        drop_index_columns(&mut proteins, &rows, names.first() == Some(&""));
    }
    let members: Vec<_> = proteins.iter().map(|own| own.column).collect();
    let others: Vec<_> = (0..width).filter(|column| !members.contains(column)).collect();
    let Some(first) = proteins.first().filter(|_| width > 1) else {
        return Ok(read_rows(sample.list_data(None), 0, &[], find));
    };
    if first.has_lists && !others.is_empty() && (first.column > 0 || members.len() == 1) {
        let by_header =
            others.iter().find(|&&column| names.get(column).is_some_and(|name| is_set_name(name)));
        let name = by_header.or(others.first().filter(|&&column| column < first.column)).copied();
        return table(members, true, name).sets(sample, find);
    }
    if are_aliases(&members, &rows, find) {
        if let Some(sets) = read_matrix(&rows, &names, first.column, &others, find) {
            return Ok(sets);
        }
        let name = find_label_column(&rows, &names, &others)
            .map_err(|message| Error::new(&sample.origin, message))?;
        if name.is_some() {
            return table(members, false, name).sets(sample, find);
        }
    }
    if are_columns_sets(&rows, &names, &members) {
        let set = |column: usize| Set::new(Some(names[column]), rows.iter().map(|row| row.get(column)), find);
        return Ok((first.column..names.len()).map(set).collect());
    }
    let are_labels = |column: usize| {
        let has_words = |field: &str| field.contains([' ', ':']) || is_set_name(field) || is_number(field);
        rows.iter().map(|row| row.get(column)).all(|field| {
            is_number(field)
                || (find(field).is_none()
                    && (rows.len() >= MIN_EVIDENCE_ROWS || has_words(field) || sample.has_extension("gmt")))
        })
    };
    let skipped = (0..first.column).take_while(|&column| are_labels(column)).count();
    // Beside named proteins, a column of numbers is a size or a score, although small numbers are Entrez genes too.
    let is_numeric =
        |&column: &usize| !first.are_numbers && rows.iter().all(|row| is_number(row.get(column)));
    let numeric: Vec<_> = others.iter().copied().filter(is_numeric).collect();
    Ok(read_rows(
        sample.list_data(header.filter(|_| names.len() == width || skipped > 0)),
        skipped,
        &numeric,
        find,
    ))
}

/// Whether the rows are GMT's name, description and members. The extension only decides where the second field is
/// text that names no protein.
pub(super) fn is_gmt(sample: &Sample, find: Find) -> bool {
    let has_extension = sample.has_extension("gmt");
    let has_description = |row: &&Record| {
        let (name, second) = (row.get(0), row.get(1));
        let is_placeholder = matches!(second, "" | "na") || second.starts_with("http");
        let is_size = second.parse() == Ok(row.fields.len().saturating_sub(2));
        let has_members =
            || row.fields[2..].iter().any(|member| !is_number(member) || find(member).is_some());
        row.fields.len() > 2
            && !name.is_empty()
            && ((is_placeholder && find(name).is_none())
                || (has_extension
                    && (is_size || count_known(&split(second, find), find) == 0 || second.contains(' '))
                    && has_members()))
    };
    let head = || sample.list_data(None).take(MAX_HEADER_ROW);
    2 * head().filter(has_description).count() > head().count()
}

/// The last row of column names above the first protein.
fn find_header(sample: &Sample, find: Find) -> Option<usize> {
    if let Some(has_header) = sample.has_header {
        return has_header.then_some(0);
    }
    let is_data = |row: &Record| {
        let is_known = |field: &String| !is_integer(field) && count_known(&split(field, find), find) > 0;
        !row.is_comment && !row.get(0).is_empty() && row.fields.iter().any(is_known)
    };
    let head = sample.records.iter().take(MAX_HEADER_ROW).take_while(|row| !is_data(row));
    (0..head.count()).find(|&index| {
        let (names, list_data) =
            (sample.list_column_names(Some(index)), || sample.list_data(Some(index)).take(MAX_HEADER_ROW));
        let is_above_numbers = |(column, name): (usize, &&str)| {
            !is_number(name) && !is_unassigned(name) && list_data().all(|row| is_number(row.get(column)))
        };
        let recurs = |(column, name): (usize, &&str)| {
            !name.is_empty() && !is_number(name) && list_data().any(|row| row.get(column) == *name)
        };
        let has_gaps = || list_data().any(|row| row.fields.iter().any(String::is_empty));
        let has_words = names.iter().any(|name| name.is_empty() || is_member_name(name))
            || (names.len() > 1 && names.iter().all(|name| is_set_name(name)));
        names.len() > 1
            && list_data().map(|row| row.fields.len()).max() == Some(names.len())
            && !names.iter().enumerate().any(recurs)
            && (has_words || has_gaps() || names.iter().enumerate().any(is_above_numbers))
    })
}

/// Sets written as `name: A, B` or `name,A;B`, where the first field has both the name and a member.
fn read_labelled_lists(rows: &[&Record], find: Find) -> Option<Vec<Set>> {
    fn split_label(row: &Record) -> Option<(&str, &str)> {
        [": ", ",", ";"].into_iter().find_map(|mark| row.get(0).rsplit_once(mark))
    }
    let pairs: Vec<_> = rows.iter().map(|row| split_label(row)).collect::<Option<_>>()?;
    let is_known = |text: &str| count_known(&split(text.trim(), find), find) > 0;
    let are_labelled = pairs.iter().any(|(_, member)| is_known(member))
        && pairs.iter().all(|(name, _)| {
            is_integer(name) || name.split([',', ';']).all(|part| find(part.trim()).is_none())
        });
    let set = |(row, (name, first)): (&&Record, (&str, &str))| {
        let first = split(first.trim(), find);
        Set::new(Some(name), first.iter().chain(&row.fields[1..]).map(String::as_str), find)
    };
    let sets = rows.iter().zip(pairs).filter(|(_, (name, _))| !is_unassigned(name)).map(set);
    are_labelled.then(|| sets.collect())
}

/// Sets written one protein a line, with a blank line, a comment or a heading between them.
fn read_blocks(rows: &[&Record], find: Find) -> Option<Vec<Set>> {
    let is_text = |field: &str| find(field).is_none() && count_known(&split(field, find), find) < 2;
    let is_heading = |row: &Record| {
        is_set_name(row.get(0)) && row.fields.iter().all(|field| is_number(field) || is_text(field))
    };
    if !rows.iter().all(|row| {
        is_heading(row) || (row.fields.len() == 1 && count_known(&split(row.get(0), find), find) < 2)
    }) {
        return None;
    }
    let set = |block: &[&Record]| {
        let name = is_heading(block[0]).then(|| block[0].fields.join(" "));
        let members = block[usize::from(name.is_some())..].iter().map(|row| row.get(0));
        Set::new(name.as_deref().map(|name| name.trim_end_matches(':')), members, find)
    };
    let sets: Vec<_> = rows.chunk_by(|a, b| a.line + 1 == b.line && !is_heading(b)).map(set).collect();
    (sets.len() > 1).then_some(sets)
}

/// The columns of cluster and member, if each cluster is called by one of its members, as MMseqs2's are.
fn find_representatives(rows: &[&Record]) -> Option<[usize; 2]> {
    let own: HashSet<_> = rows.iter().filter(|row| row.get(0) == row.get(1)).map(|row| row.get(0)).collect();
    let are_called = |row: &&Record, column| row.fields.len() == 2 && own.contains(row.get(column));
    [[0, 1], [1, 0]].into_iter().find(|&[name, _]| rows.iter().all(|row| are_called(row, name)))
}

fn list_distinct<'a>(rows: &[&'a Record], column: usize) -> HashSet<&'a str> {
    rows.iter().map(|row| row.get(column)).collect()
}

/// Where proteins are numbers, takes out the columns that number the clusters or the rows.
fn drop_index_columns(proteins: &mut Vec<ProteinColumn>, rows: &[&Record], has_index: bool) {
    let numbers_clusters = |column: usize| {
        let labels = list_distinct(rows, column);
        let is_small = |label: &&str| number(label).is_none_or(|label| label <= 2.0 * labels.len() as f64);
        (2..rows.len()).contains(&labels.len()) && labels.iter().all(is_small)
    };
    let counts_from =
        |first: usize| rows.iter().zip(first..).all(|(row, count)| row.get(0) == count.to_string());
    let has_index = has_index || (rows.len() >= MIN_EVIDENCE_ROWS && (counts_from(0) || counts_from(1)));
    let mut remaining: Vec<_> =
        proteins.iter().map(|own| own.column).filter(|&column| !numbers_clusters(column)).collect();
    if has_index && remaining.len() > 1 {
        remaining.retain(|&column| column > 0);
        proteins.retain(|own| own.column > 0);
    }
    if let [only] = remaining[..]
        && (list_distinct(rows, only).len() == rows.len()
            || proteins.iter().any(|own| own.column == only && own.has_lists))
    {
        proteins.retain(|own| own.column == only);
    }
}

/// Whether the `columns` give names of one protein in nearly every row.
fn are_aliases(columns: &[usize], rows: &[&Record], find: Find) -> bool {
    let known = |row: &&Record| Vec::from_iter(columns.iter().filter_map(|&column| find(row.get(column))));
    let several: Vec<_> = rows.iter().take(SAMPLE_ROWS).map(known).filter(|known| known.len() > 1).collect();
    let agreeing = several.iter().filter(|known| known.iter().all(|&protein| protein == known[0])).count();
    columns.len() == 1 || 2 * agreeing > several.len()
}

/// The sets of a table with a column of ones and zeros for each.
fn read_matrix(
    rows: &[&Record],
    names: &[&str],
    member: usize,
    others: &[usize],
    find: Find,
) -> Option<Vec<Set>> {
    let flag = |field: &str| match &*field.to_lowercase() {
        "1" | "1.0" | "true" | "x" => Some(true),
        "0" | "0.0" | "false" | "" => Some(false),
        _ => None,
    };
    let set = |&column: &usize| {
        let flags = rows.iter().map(|row| flag(row.get(column))).collect::<Option<Vec<_>>>()?;
        let members = rows.iter().zip(flags).filter(|(_, is_in)| *is_in).map(|(row, _)| row.get(member));
        Some(Set::new(names.get(column).copied(), members, find))
    };
    let sets: Vec<_> = others.iter().filter(|&&column| column > member).map(set).collect::<Option<_>>()?;
    (sets.len() > 1).then_some(sets)
}

/// Which of the `others` says what cluster a row's protein is in, or why that cannot be told.
fn find_label_column(rows: &[&Record], names: &[&str], others: &[usize]) -> Result<Option<usize>, String> {
    let could_be = |&column: &usize| {
        let labels =
            Vec::from_iter(rows.iter().map(|row| row.get(column)).filter(|field| !is_unassigned(field)));
        let is_fraction =
            |label: &&str| !label.contains(',') && number(label).is_some_and(|value| value.fract() != 0.0);
        let parts =
            Vec::from_iter(labels.iter().flat_map(|label| label.split([';', '|', ',']).map(str::trim)));
        HashSet::from_iter(&parts).len() < parts.len() && !labels.iter().any(is_fraction)
    };
    let name = |column: usize| names.get(column).copied().unwrap_or_default();
    let mut candidates: Vec<_> = others.iter().copied().filter(could_be).collect();
    let varies = |column: usize| list_distinct(rows, column).len() > 1;
    for is_preferred in [&varies as &dyn Fn(usize) -> bool, &|column| is_set_name(name(column))] {
        if candidates.iter().any(|&column| is_preferred(column)) {
            candidates.retain(|&column| is_preferred(column));
        }
    }
    // A cluster's number and its name divide the rows alike.
    let partition = |column: usize| {
        let mut firsts = HashMap::default();
        Vec::from_iter(
            rows.iter()
                .enumerate()
                .map(|(index, row)| *firsts.entry(normalize(row.get(column))).or_insert(index)),
        )
    };
    if candidates.windows(2).all(|pair| partition(pair[0]) == partition(pair[1])) {
        return Ok(candidates.first().copied());
    }
    let describe =
        |&column: &usize| names.get(column).map_or(format!("column {}", column + 1), |&name| name.into());
    Err(format!(
        "has one protein a row, and any of {} could be its cluster; title that column \"cluster\" and the proteins' \
         \"protein\", or remove the others",
        examples(&Vec::from_iter(candidates.iter().map(describe)))
    ))
}

/// Whether each titled column lists a set, as in a spreadsheet. Sets in rows leave no gaps.
fn are_columns_sets(rows: &[&Record], names: &[&str], members: &[usize]) -> bool {
    let has_gap = |row: &&Record| row.fields.iter().skip(members[0]).any(String::is_empty);
    let own = names.get(members[0]..).unwrap_or_default();
    own.len() > 1 && (rows.iter().any(has_gap) || own.iter().all(|name| is_set_name(name)))
}
