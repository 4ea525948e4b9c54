//! LEDA's `.gw`: a counted list of labelled nodes, then a counted list of edges between their positions.

use super::collector::Collector;
use super::dropped::Dropped;
use crate::identifier::is_missing;
use crate::text::{Error, Row, Rows, excerpt};

/// The lines that give the types of node and edge labels.
const TYPE_LINES: usize = 2;

pub(super) fn read(rows: &mut Rows, collector: &mut Collector) -> Result<(), Error> {
    while next(rows, "the line LEDA.GRAPH", |row| Ok(row.get(0) != "LEDA.GRAPH"))? {}
    for _ in 0..TYPE_LINES {
        next(rows, "the label types", |_| Ok(()))?;
    }
    // -1 and -2 say whether the graph is directed. Old files have neither.
    let order = match next(rows, "the number of nodes", integer)? {
        -2 | -1 => next(rows, "the number of nodes", integer)?,
        order => order,
    };
    let builder = collector.only_builder();
    let mut proteins = Vec::new();
    for position in 1..=order {
        proteins.push(next(rows, "all its nodes", |row| match label(row) {
            Some(name) if is_missing(name) => builder.protein(&position.to_string(), row),
            Some(name) => builder.protein(name, row),
            None => {
                Err(row.error(format!("expected a node as |{{NAME}}|, but found {}", excerpt(row.line.text))))
            }
        })?);
    }
    let mut interacts = vec![false; proteins.len()];
    let is_weighted = !collector.options.unweighted;
    let builder = collector.only_builder();
    for _ in 0..next(rows, "the number of edges", integer)? {
        next(rows, "all its edges", |row| {
            let mut positions =
                row.line.text.split_whitespace().map(|cell| cell.parse::<usize>().ok()?.checked_sub(1));
            let mut end = || positions.next().flatten().filter(|&position| position < proteins.len());
            let (Some(u), Some(v)) = (end(), end()) else {
                let found = excerpt(row.line.text);
                return Err(
                    row.error(format!("expected two node numbers from 1 to {order}, but found {found}"))
                );
            };
            let weight = label(row).filter(|_| is_weighted).and_then(|label| label.parse::<f64>().ok());
            if weight.is_some_and(|weight| !weight.is_finite() || weight < 0.0) {
                return Err(
                    row.error(format!("the weight in {} is negative or not finite", excerpt(row.line.text)))
                );
            }
            (interacts[u], interacts[v]) = (true, true);
            // LEDA writes 0 for a numeric label that was never set.
            builder.edge(
                [proteins[u], proteins[v]],
                weight.filter(|&weight| weight > 0.0).unwrap_or(1.0),
                row,
            )
        })?;
    }
    for (&protein, _) in proteins.iter().zip(interacts).filter(|&(_, interacts)| !interacts) {
        builder.alone(protein, Dropped::NoInteractor);
    }
    while let Some(row) = rows.next_row()? {
        if label(&row).is_some() && !row.is_comment() {
            return Err(row.error("the file has more edges than it declares"));
        }
    }
    Ok(())
}

/// Parses the next row that is not a comment. It is an error if the file ends before `what`.
fn next<T>(rows: &mut Rows, what: &str, parse: impl FnOnce(&Row) -> Result<T, Error>) -> Result<T, Error> {
    while let Some(row) = rows.next_row()? {
        if !row.is_comment() {
            return parse(&row);
        }
    }
    Err(rows.error(format!("ends before {what}")))
}

fn integer(row: &Row) -> Result<i64, Error> {
    let count = row.get(0).parse().ok().filter(|&count| count >= -2);
    count.ok_or_else(|| row.error(format!("expected a count, but found {}", excerpt(row.line.text))))
}

fn label<'a>(row: &Row<'a>) -> Option<&'a str> {
    Some(row.line.text.split_once("|{")?.1.rsplit_once("}|")?.0.trim())
}
