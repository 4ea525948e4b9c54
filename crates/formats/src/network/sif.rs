//! Cytoscape's simple interaction format: a source, a type, and any number of targets.

use super::collector::Collector;
use super::dropped::Dropped;
use crate::identifier::is_missing;
use crate::schema::Schema;
use crate::text::{Error, Rows, excerpt};
use crate::{Hint, Setting};

/// The types in Cytoscape's manual and in Pathway Commons that have a chemical or a reaction at an end.
const CHEMICAL_TYPES: [&str; 11] = [
    "pm",
    "mp",
    "pr",
    "rc",
    "cr",
    "chemical-affects",
    "reacts-with",
    "used-to-produce",
    "consumption-controlled-by",
    "controls-production-of",
    "controls-transport-of-chemical",
];

pub(super) fn read(rows: &mut Rows, schema: &Schema, collector: &mut Collector) -> Result<(), Error> {
    let max_targets = schema.max_width.map_or(usize::MAX, |width| width - 2);
    let mut is_past_edges = false;
    schema.skip_preamble(rows)?;
    while let Some(row) = rows.next_row()? {
        // The extended form ends with a table of its nodes.
        is_past_edges |= max_targets == 1 && row.get(1) == "PARTICIPANT_TYPE";
        if is_past_edges || !schema.is_data(&row) {
            continue;
        }
        if row.width() == 2 {
            let found = excerpt(row.line.text);
            return Err(row
                .error(format!("expected SOURCE TYPE TARGET, but found {found}"))
                .with_hint(Hint::with_value("try {}", Setting::NetworkFormat, "edges")));
        }
        if CHEMICAL_TYPES.contains(&row.get(1)) {
            (2..row.width()).take(max_targets).for_each(|_| collector.reject(Dropped::NotProtein));
            continue;
        }
        if is_missing(row.get(0)) {
            collector.reject(Dropped::NoInteractor);
            continue;
        }
        let builder = collector.only_builder();
        let source = builder.protein(row.get(0), &row)?;
        if row.width() == 1 {
            builder.alone(source, Dropped::NoInteractor);
        }
        for target in row.iter().skip(2).take(max_targets) {
            if is_missing(target) {
                builder.alone(source, Dropped::NoInteractor);
            } else {
                let target = builder.protein(target, &row)?;
                builder.edge([source, target], 1.0, &row)?;
            }
        }
    }
    Ok(())
}
