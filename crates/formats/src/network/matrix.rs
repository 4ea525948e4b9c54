//! Square adjacency matrices.

use foldhash::HashMap;

use super::collector::Collector;
use super::dropped::Dropped;
use super::weights::Weights;
use crate::identifier::is_missing;
use crate::interner::push_pair;
use crate::schema::matrix::{MAX_EDGE_LIST_WIDTH, is_blank, list_label_forms};
use crate::schema::{Role, Schema};
use crate::text::{Error, Numbers, Rows, WholeInput, excerpt, normalize_header};
use crate::{Hint, Setting};

/// The order of the leading submatrix that is tested for the triangle inequality.
const CORNER_ORDER: usize = 30;

pub(super) fn read(rows: &mut Rows, schema: &Schema, collector: &mut Collector) -> Result<(), Error> {
    let (names, has_labels) = (schema.header.as_deref(), schema.find_column(Role::RowLabel).is_some());
    let (width, offset) = (schema.max_width.unwrap_or(0), usize::from(has_labels));
    let order = width - offset;
    let to_field = |column: usize| column + offset * usize::from(column >= schema.label_index);
    // For each form of a name, the column that has it. The earlier forms are more exact.
    let mut columns = HashMap::default();
    for (index, name) in names.into_iter().flatten().enumerate() {
        columns.extend(list_label_forms(name).into_iter().enumerate().map(|form| (form, index)));
    }
    let find_column = |label: &str| {
        let forms = [label.into(), normalize_header(label), normalize_header(label)];
        forms.into_iter().enumerate().find_map(|form| columns.get(&form).copied())
    };
    let (mut proteins, mut entries) = (vec![None; order], Vec::new());
    let mut numbers = Numbers::new("weight", rows.separator()).allow_negative(true);
    let mut weights = Weights::new(false, collector);
    let (mut row_count, mut corner) = (0, [[0.0f64; CORNER_ORDER]; CORNER_ORDER]);
    schema.skip_preamble(rows)?;
    while let Some(row) = rows.next_row()? {
        if row.is_comment() {
            continue;
        }
        let index = if has_labels && names.is_some() {
            find_column(row.get(schema.label_index))
        } else {
            Some(row_count)
        };
        let is_valid = row.width() <= width && !(has_labels && is_missing(row.get(schema.label_index)));
        let Some(index) = index.filter(|&index| is_valid && index < order && proteins[index].is_none())
        else {
            let text = excerpt(row.line.text);
            return Err(
                row.error(format!("the row {text} matches no column of a square matrix of {order} proteins"))
            );
        };
        // A protein takes its row label, which R does not rewrite.
        let name = if has_labels {
            row.get(schema.label_index).into()
        } else {
            names.map_or(index.to_string(), |names| names[index].clone())
        };
        proteins[index] = Some(collector.only_builder().protein(&name, &row)?);
        for other in (0..order).filter(|&other| !matches!(row.get(to_field(other)), "0" | "0.0")) {
            let score =
                if is_blank(row.get(to_field(other))) { 0.0 } else { numbers.read(&row, to_field(other))? };
            if score == 0.0 {
                continue;
            }
            if index.max(other) < CORNER_ORDER {
                let larger = corner[index][other].max(score);
                (corner[index][other], corner[other][index]) = (larger, larger);
            }
            match weights.read_score(score, &row)? {
                Some(weight) => push_pair(&mut entries, (index as u32, other as u32, weight), &row)?,
                None => collector.reject(Dropped::LowScore),
            }
        }
        row_count += 1;
    }
    let Some(proteins) = proteins.into_iter().collect::<Option<Vec<_>>>() else {
        let message =
            format!("is a matrix of {row_count} rows and {order} columns; an adjacency matrix is square");
        return Err(rows
            .error(message)
            .with_hint(Hint::new("if it is an edge list, name its proteins with {}", Setting::Columns)));
    };
    if collector.options.format.is_none() && are_distances(&corner[..order.min(CORNER_ORDER)]) {
        let hint = Hint::with_value(
            "turn them into similarities, or if they are such, give {}",
            Setting::NetworkFormat,
            "matrix",
        );
        return Err(rows
            .error("has entries that behave like distances, where the smallest is the best")
            .with_hint(hint));
    }
    if names.is_none() && !has_labels {
        collector.warn("the matrix names no proteins, so they are numbered from 0");
    }
    let (origin, builder) = (rows.error("").origin, collector.only_builder());
    for (u, v, weight) in entries {
        builder.edge([u, v].map(|end| proteins[end as usize]), weight, &WholeInput { origin: &origin })?;
    }
    numbers.finish().and(weights.finish(rows))
}

/// Whether `matrix` has a zero diagonal and varied entries whose square roots obey the triangle inequality.
///
/// That holds for every metric, and for squared Euclidean distances, which include 1 − r and cosine distances.
/// Similarities violate it, since two close proteins are both far from some third.
fn are_distances(matrix: &[[f64; CORNER_ORDER]]) -> bool {
    /// Allows for rounded entries.
    const TOLERANCE: f64 = 1.02;
    let order = matrix.len();
    let entries = || matrix.iter().flatten().copied().filter(|&entry| entry > 0.0);
    let root = |u: usize, v: usize| matrix[u][v].sqrt();
    let is_metric =
        |u: usize, v: usize| (0..order).all(|w| root(u, v) <= TOLERANCE * (root(u, w) + root(w, v)));
    order > MAX_EDGE_LIST_WIDTH
        && (0..order).all(|u| matrix[u][u] < 1e-9)
        && entries().fold(0.0, f64::max) > entries().fold(f64::INFINITY, f64::min)
        && (0..order).all(|u| (0..u).all(|v| is_metric(u, v)))
}
