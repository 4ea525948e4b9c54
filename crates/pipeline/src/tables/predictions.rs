//! The table of predicted functions.

use std::f64::consts::LN_10;

use asmodel_core::{Clustering, Kind, Prediction};

use crate::table::Table;

/// `predictions.tsv`: the terms proposed for poorly annotated proteins, the most significant first.
pub fn predictions(result: &Clustering) -> Table<'_> {
    let (joint, all) = (&result.joint, || result.predictions.iter());
    let complex = |one: &Prediction| &result.complexes[one.complex];
    let term = |one: &Prediction| &result.terms[one.term as usize];
    let support = |one: &Prediction| {
        let place = complex(one).members.binary_search(&one.protein).ok()?;
        Some(complex(one).subunits.get(place)?.support)
    };
    let statement = |one: &Prediction| {
        let (protein, id) = (result.label(one.protein), Kind::Complex.id(one.complex));
        let (term, count, annotated) = (&term(one).name, one.count, one.annotated);
        format!("Predicted for {protein}: {term}, like {count} of the {annotated} annotated members of {id}")
    };
    Table::default()
        .names("protein", all().map(|one| joint.name(one.protein as usize)))
        .text("symbol", all().map(|one| result.label(one.protein)))
        .text("network", all().map(|one| joint.map_label(&complex(one).networks)))
        .text("complex", all().map(|one| Kind::Complex.id(one.complex)))
        .shares("support", all().map(support))
        .text("term", all().map(|one| &term(one).id))
        .text("name", all().map(|one| &term(one).name))
        .integers("count", all().map(|one| one.count as usize))
        .integers("annotated", all().map(|one| one.annotated as usize))
        .probabilities("q_value", all().map(|one| f64::from(one.log_q) * LN_10))
        .text("statement", all().map(statement))
}
