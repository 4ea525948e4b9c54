//! Interactions that a caller lists in memory.

use super::collector::Collector;
use super::dropped::Dropped;
use crate::Setting;
use crate::identifier::is_missing;
use crate::pairs::{Pairs, check_score};
use crate::text::{Error, WholeInput};

pub(super) fn read(origin: &str, pairs: &Pairs, collector: &mut Collector) -> Result<(), Error> {
    let (options, item) = (collector.options, WholeInput { origin });
    collector.provenance.format = "graph".into();
    collector.record_options(&[Setting::MinScore]);
    for pair in pairs.named(origin) {
        let (names, score) = pair?;
        if names.into_iter().any(is_missing) {
            collector.reject(Dropped::NoInteractor);
        } else if options.min_score.map(asmodel_options::NonNegative::get).is_some_and(|least| score < least)
        {
            collector.reject(Dropped::LowScore);
        } else {
            let weight = if options.unweighted { 1.0 } else { check_score(origin, names, score)? };
            let builder = collector.only_builder();
            let ends = [builder.protein(names[0], &item)?, builder.protein(names[1], &item)?];
            builder.edge(ends, weight, &item)?;
        }
    }
    Ok(())
}
