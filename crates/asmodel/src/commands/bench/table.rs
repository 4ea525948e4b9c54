//! The results as text.

use std::io::{self, Write};

use asmodel_eigen::Phase;

use super::row::Row;

const TITLES: [&str; 12] = [
    "solver",
    "k",
    "tolerance",
    "threads",
    "precision",
    "seconds",
    "fastest",
    "applications",
    "residual",
    "orthogonality",
    "eigenvalue_error",
    "status",
];

/// These follow the phases in the tab-separated form.
const FURTHER_TITLES: [&str; 3] = ["matrix", "cpu_seconds", "relative_error"];

/// The cells under [`TITLES`], and those under [`FURTHER_TITLES`].
type Line = ([String; TITLES.len()], [String; FURTHER_TITLES.len()]);

fn cells(row: &Row) -> Line {
    let measured = |text: String| if row.fault.is_none() { text } else { "-".into() };
    let time = |seconds: Option<f64>| seconds.map_or("-".into(), |seconds| format!("{seconds:.4}"));
    let error = |error: Option<f64>| error.map_or("-".into(), |error| measured(format!("{error:.1e}")));
    let first = [
        row.solver.clone(),
        row.k.to_string(),
        row.accuracy(),
        row.threads.to_string(),
        measured(row.statistics.precision.into()),
        time(row.seconds),
        time(row.times.first().copied()),
        measured(row.statistics.applications.to_string()),
        error(Some(row.residual)),
        error(Some(row.orthogonality)),
        error(row.eigenvalue_error),
        row.status(),
    ];
    (first, [row.matrix.clone(), time(row.cpu_seconds), error(row.relative_error)])
}

/// Names stand at the left of their columns and numbers at the right. A lone matrix is not named.
pub fn write_aligned(out: &mut dyn Write, rows: &[Row]) -> io::Result<()> {
    let names = 1 + usize::from(rows.iter().any(|row| row.matrix != rows[0].matrix));
    let arrange = |([first @ .., status], [matrix, cpu, relative]): Line| -> Vec<String> {
        (names > 1).then_some(matrix).into_iter().chain(first).chain([relative, cpu, status]).collect()
    };
    let titles = (TITLES.map(String::from), FURTHER_TITLES.map(String::from));
    let lines: Vec<_> = [titles].into_iter().chain(rows.iter().map(cells)).map(arrange).collect();
    let widths: Vec<usize> = (0..lines[0].len() - 1)
        .map(|column| lines.iter().map(|line| line[column].len()).max().unwrap_or(0))
        .collect();
    for line in &lines {
        for (column, (cell, &width)) in line.iter().zip(&widths).enumerate() {
            if column < names { write!(out, "{cell:<width$}  ") } else { write!(out, "{cell:>width$}  ") }?;
        }
        writeln!(out, "{}", line[widths.len()])?;
    }
    Ok(())
}

pub fn write_tsv(out: &mut dyn Write, rows: &[Row]) -> io::Result<()> {
    writeln!(out, "{}", [&TITLES[..], &Phase::ALL.map(Phase::name), &FURTHER_TITLES].concat().join("\t"))?;
    rows.iter().try_for_each(|row| {
        let seconds =
            |phase: Phase| row.statistics.seconds.get(phase.name()).map_or("-".into(), |s| format!("{s:.4}"));
        let (first, mut further) = cells(row);
        // A spreadsheet would take a name that starts like a formula for one.
        if further[0].starts_with(['=', '+', '-', '@']) {
            further[0].insert_str(0, "./");
        }
        writeln!(out, "{}", [&first[..], &Phase::ALL.map(seconds), &further].concat().join("\t"))
    })
}
