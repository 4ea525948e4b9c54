//! networkx's own text: `a b {'weight': 0.5}` from `write_edgelist`, and `a b c` from `write_adjlist`.

use super::collector::Collector;
use super::dropped::Dropped;
use super::weights::Weights;
use crate::schema::Schema;
use crate::schema::catalog::split_attributes;
use crate::text::{Error, Line, Rows, Separator, excerpt, number};

/// The attributes that are a weight, by preference.
const WEIGHTS: [&str; 4] = ["weight", "combined_score", "score", "confidence"];

pub(super) fn read(rows: &mut Rows, schema: &Schema, collector: &mut Collector) -> Result<(), Error> {
    let is_list = schema.max_width.is_none();
    let has = |name: &&str| rows.lines().peek().any(|line| line.contains(&format!("'{name}':")));
    let key = WEIGHTS.into_iter().find(has);
    let mut weights = key.map(|key| Weights::new(key == "weight", collector));
    let key = format!("'{}':", key.unwrap_or(WEIGHTS[0]));
    let ends = rows.lines().peek().map(|line| split_attributes(line).map_or(line, |(ends, _)| ends));
    let separator = Separator::detect(ends);
    while let Some(row) = rows.next_row()? {
        collector.require_one_member(&row)?;
        if row.is_comment() {
            continue;
        }
        let (ends, attributes) =
            split_attributes(row.line.text).map_or((row.line.text, None), |(ends, own)| (ends, Some(own)));
        let names = separator.split(ends);
        if (is_list && attributes.is_some())
            || (!is_list && names.len() != 2)
            || names.contains(&String::new())
        {
            return Err(row.error(format!(
                "expected two proteins and their attributes, but found {}",
                excerpt(row.line.text)
            )));
        }
        // networkx itself counts an edge without the attribute as 1.
        let score = attributes
            .and_then(|all| all.split_once(&key))
            .map_or(Ok(1.0), |(_, rest)| value(rest, &row.line))?;
        let Some(weight) =
            weights.as_mut().map_or(Ok(Some(1.0)), |weights| weights.read_score(score, &row))?
        else {
            collector.reject(Dropped::LowScore);
            continue;
        };
        let builder = collector.only_builder();
        let proteins = names.iter().map(|name| builder.protein(name, &row)).collect::<Result<Vec<_>, _>>()?;
        proteins.iter().skip(1).try_for_each(|&other| builder.edge([proteins[0], other], weight, &row))?;
    }
    weights.map_or(Ok(()), |weights| weights.finish(rows))
}

/// The number that `text` begins with, which NumPy 2 writes as `np.float64(0.5)`.
fn value(text: &str, line: &Line) -> Result<f64, Error> {
    let text = text.split(',').next().unwrap_or(text).trim();
    let bare = text.rsplit('(').next().unwrap_or(text).trim_matches([')', '\'']);
    number(bare).ok_or_else(|| line.error(format!("the weight {} is not a number", excerpt(text))))
}
