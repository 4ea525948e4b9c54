//! `complexes.xlsx`: a run's tables as a paper's supplement. Text is stored as text, so that SEPT2 stays a gene.

mod legend;

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use crate::table::{Column, Table, Values};

/// Excel's limit on the characters of a cell.
const MAX_CHARACTERS: usize = 32_767;
/// Excel's limit on the rows of a sheet, less one for the titles.
const MAX_ROWS: usize = 1_048_575;
/// The widths of a column, in characters. The least leaves room for a filter's button.
const WIDTHS: (usize, usize) = (8, 50);
/// The rows that decide a column's width.
const MEASURED_ROWS: usize = 200;

/// The effort of compression, from 1 to 9. The usual 6 would make this file the last to be ready.
const COMPRESSION_LEVEL: u8 = 2;

/// Writes a sheet for each of `tables`, which have their sheets' names, and a last one that explains them.
pub(crate) fn write(tables: &[(&str, &Table)], methods: &str, out: &mut dyn Write) -> io::Result<()> {
    let (sender, receiver) = mpsc::channel();
    build(tables, methods, Pieces(sender)).map_err(io::Error::other)?;
    receiver.try_iter().try_for_each(|piece| out.write_all(&piece))
}

/// A writer that the workbook can own, and whose bytes outlive it.
struct Pieces(Sender<Vec<u8>>);

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Rows are compressed as they come, so that the cells are never all in memory.
fn build(tables: &[(&str, &Table)], methods: &str, out: Pieces) -> Result<(), XlsxError> {
    let mut workbook = Workbook::new();
    workbook.set_zip_compression_level(COMPRESSION_LEVEL).save_to_writer_start(out)?;
    // With a fixed date, the same run gives the same bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook
        .set_properties(&DocProperties::new().set_title("Protein complexes").set_creation_datetime(&created));
    for &(name, table) in tables {
        for (page, first) in (1..).zip((0..table.rows().max(1)).step_by(MAX_ROWS)) {
            let sheet = workbook.add_worksheet_with_low_memory_streaming()?;
            sheet.set_name(if page == 1 { name.into() } else { format!("{name} {page}") })?;
            fill(sheet, table, first)?;
        }
    }
    legend::fill(workbook.add_worksheet().set_name("About")?, tables, methods)?;
    workbook.save_to_writer_finish()
}

/// Writes as many rows of `table`, from `first` on, as a sheet holds.
fn fill(sheet: &mut Worksheet, table: &Table, first: usize) -> Result<(), XlsxError> {
    let (bold, as_text) = (Format::new().set_bold(), Format::new().set_num_format("@"));
    for (place, column) in (0..).zip(table.columns()) {
        sheet.set_column_width(place, width(column) as f64)?;
        if matches!(column.values, Values::Text(_)) {
            // A cell that is edited later then stays text too.
            sheet.set_column_format(place, &as_text)?;
        }
    }
    let rows = first..table.rows().min(first + MAX_ROWS);
    sheet.set_freeze_panes(1, 1)?.autofilter(0, 0, rows.len() as u32, table.columns().len() as u16 - 1)?;
    sheet.write_row_with_format(0, 0, table.columns().iter().map(|column| &column.title), &bold)?;
    for (line, row) in (1..).zip(rows) {
        for (place, column) in (0..).zip(table.columns()) {
            match &column.values {
                Values::Text(cells) if cells[row].is_empty() => continue,
                Values::Text(cells) => sheet.write_string(line, place, fitted(&cells[row]))?,
                Values::Integers(cells) => sheet.write_number(line, place, cells[row] as f64)?,
                Values::Reals(cells) if cells[row].is_nan() => continue,
                Values::Reals(cells) => sheet.write_number(line, place, cells[row])?,
                Values::Probabilities(cells) => sheet.write_number(line, place, cells[row].exp())?,
            };
        }
    }
    Ok(())
}

fn width(column: &Column) -> usize {
    let longest = match &column.values {
        Values::Text(cells) => cells.iter().take(MEASURED_ROWS).map(|cell| cell.len()).max().unwrap_or(0),
        Values::Integers(_) => 0,
        Values::Reals(_) | Values::Probabilities(_) => "1.23E-100".len(),
    };
    (longest + 1).max(column.title.len() + 4).clamp(WIDTHS.0, WIDTHS.1)
}

/// `text`, cut with an ellipsis if no cell can hold it.
fn fitted(text: &str) -> Cow<'_, str> {
    if text.len() <= MAX_CHARACTERS {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(MAX_CHARACTERS - 1)]).into()
}
