//! The rows that a schema is inferred from.

use std::fmt::Display;

use crate::text::{Error, Rows, Separator};

/// The number of rows searched for a header. BioGRID's TAB 1 has the longest preamble, 35 lines.
pub(crate) const MAX_HEADER_ROW: usize = 50;
/// The number of rows sampled from a file that is then streamed.
const SAMPLE_ROWS: usize = 1000;

/// A row that owns its fields.
pub(crate) struct Record {
    /// The fields up to the last non-empty one. There is at least one.
    pub fields: Vec<String>,
    pub line: u64,
    pub is_comment: bool,
    /// Whether empty fields follow `fields`, so that the row is not truncated.
    pub is_padded: bool,
}

impl Record {
    /// The field at `index`, or an empty one past the end.
    pub fn get(&self, index: usize) -> &str {
        self.fields.get(index).map_or("", String::as_str)
    }
}

/// The first rows of a table, or all of them.
pub(crate) struct Sample {
    pub origin: String,
    pub separator: Separator,
    /// Whether the first row is a header, if the source is a data frame and so declares it.
    pub has_header: Option<bool>,
    /// The first lines of a text, unsplit.
    pub lines: Vec<String>,
    /// The rows, including comments, since a header may start with `#`.
    pub records: Vec<Record>,
}

impl Sample {
    /// Samples the first rows without consuming them.
    pub fn peek(rows: &Rows) -> Self {
        let mut sample = Self::empty(rows);
        // A malformed row ends the sample. The parser reports it with its line number.
        let _ = sample.append(&mut rows.preview(SAMPLE_ROWS), SAMPLE_ROWS);
        sample
    }

    /// Reads up to `max_rows` rows.
    pub fn read(rows: &mut Rows, max_rows: usize) -> Result<Self, Error> {
        let mut sample = Self::empty(rows);
        sample.append(rows, max_rows)?;
        match rows.next_row()? {
            Some(row) => Err(row.error(format!("the table is over the limit of {max_rows} rows"))),
            None => Ok(sample),
        }
    }

    fn empty(rows: &Rows) -> Self {
        let lines = rows.lines().peek().filter(|line| !line.trim().is_empty()).take(MAX_HEADER_ROW);
        Self {
            origin: rows.error("").origin,
            separator: rows.separator(),
            has_header: rows.frame_has_header(),
            lines: lines.map(|line| line.trim().into()).collect(),
            records: Vec::new(),
        }
    }

    fn append(&mut self, rows: &mut Rows, max_rows: usize) -> Result<(), Error> {
        while self.records.len() < max_rows
            && let Some(row) = rows.next_row()?
        {
            self.records.push(Record {
                fields: row.iter().map(String::from).collect(),
                line: row.line.number,
                is_comment: row.is_comment(),
                is_padded: row.is_padded(),
            });
        }
        Ok(())
    }

    /// The rows that could be a header, with their indices.
    pub fn list_header_candidates(&self) -> impl Iterator<Item = (usize, &Record)> + Clone {
        let count = self.has_header.map_or(MAX_HEADER_ROW, usize::from);
        self.records.iter().take(count).enumerate()
    }

    /// The data rows below the header at `header_index`, without comments and repeats of the header.
    pub fn list_data(&self, header_index: Option<usize>) -> impl Iterator<Item = &Record> + Clone {
        let header = header_index.map(|index| &self.records[index].fields);
        let records = self.records[header_index.map_or(0, |index| index + 1)..].iter();
        records.filter(move |record| !record.is_comment && Some(&record.fields) != header)
    }

    /// The names of the columns. A lone `#` is no column, and R writes no name for its column of row names.
    pub fn list_column_names(&self, header_index: Option<usize>) -> Vec<&str> {
        let Some(header) = header_index.map(|index| &self.records[index].fields) else { return Vec::new() };
        let data = || self.list_data(header_index).take(MAX_HEADER_ROW);
        let is_marked = header[0] == "#" && data().all(|record| record.fields.len() < header.len());
        let row_names: foldhash::HashSet<_> = data().map(|record| record.get(0)).collect();
        let lacks_corner = row_names.len() == data().count()
            && 2 * data().filter(|record| record.fields.len() == header.len() + 1).count() > row_names.len();
        let names =
            header.iter().skip(is_marked.into()).map(|name| name.trim_start_matches('#').trim_start());
        lacks_corner.then_some("").into_iter().chain(names).collect()
    }

    /// Whether the file name has `extension`, perhaps before `.gz`.
    pub fn has_extension(&self, extension: &str) -> bool {
        let origin = self.origin.to_lowercase();
        origin.trim_end_matches(')').trim_end_matches(".gz").ends_with(&format!(".{extension}"))
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::new(&self.origin, message)
    }

    pub fn error_at(&self, record: &Record, message: impl Display) -> Error {
        Error { line: Some(record.line), ..self.error(message) }
    }
}

/// How an option refers to the column at `index`: by its name if that is unique and has no comma, else by number.
pub(crate) fn label_column(names: &[&str], index: usize) -> String {
    let is_usable = |name: &&&str| {
        !name.is_empty()
            && !name.contains(',')
            && name.parse::<usize>().is_err()
            && names.iter().position(|other| other.eq_ignore_ascii_case(name)) == Some(index)
    };
    names.get(index).filter(is_usable).map_or_else(|| (index + 1).to_string(), |&name| name.into())
}
