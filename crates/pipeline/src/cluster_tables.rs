//! The table of each kind of cluster in a run or a comparison, which `export` and the report save rows of.

use asmodel_compare::{Change, Status};
use asmodel_core::{Clustering, Kind};

use crate::table::Table;
use crate::tables;

/// The table of all clusters of `kind`. Its first column is the cluster's identifier.
pub(crate) fn build_table<'a>(
    result: &'a Clustering,
    changes: Option<&'a [Change]>,
    kind: Kind,
) -> Table<'a> {
    match (kind, changes) {
        (Kind::Complex, Some(changes)) => build_change_table(result, changes),
        (Kind::Complex, None) => tables::complexes(result),
        (Kind::Conserved, _) => tables::conserved(result),
        (Kind::Module, _) => {
            let modules = || result.modules.iter();
            let list_complexes = |indices: &[usize]| {
                Vec::from_iter(indices.iter().map(|&index| Kind::Complex.id(index))).join(" ")
            };
            Table::default()
                .text("module", result.of_kind(kind).map(|module| module.id()))
                .integers("size", modules().map(|module| module.members.len()))
                .integers("observed", modules().map(|module| module.observed))
                .text("complexes", modules().map(|module| list_complexes(&module.complexes)))
                .text("name", modules().map(|module| &module.description.name))
                .names("proteins", modules().map(|module| tables::names(&result.joint, &module.members, " ")))
                .text("symbols", modules().map(|module| tables::symbols(result, &module.members)))
        }
    }
}

/// The TSV file of each kind of cluster that `result` has.
pub(crate) fn render_tables(result: &Clustering, changes: Option<&[Change]>) -> Vec<(Kind, Vec<u8>)> {
    let render = |kind| {
        let mut bytes = Vec::new();
        build_table(result, changes, kind).write_tsv(&mut bytes).expect("writing to memory cannot fail");
        (kind, bytes)
    };
    Kind::ALL.into_iter().filter(|&kind| result.count(kind) > 0).map(render).collect()
}

/// `changes.tsv`: a row for each complex of either side, the most significant first.
pub fn build_change_table<'a>(clustering: &'a Clustering, changes: &'a [Change]) -> Table<'a> {
    let (joint, all) = (&clustering.joint, || changes.iter());
    let names = |nodes: &[u32]| tables::names(joint, nodes, " ");
    let get_expected = |side: usize| {
        all().map(move |change| change.expected[side].map(|count| (count * 10.0).round() / 10.0))
    };
    let specific_to = |change: &Change| match change.status {
        Status::Specific(side) => &*joint.networks()[side].name,
        _ => "",
    };
    Table::default()
        .text("complex", clustering.of_kind(Kind::Complex).map(|complex| complex.id()))
        .text("status", all().map(|change| change.status.name()))
        .text("specific_to", all().map(specific_to))
        .probabilities("p_value", all().map(|change| change.ln_p))
        .probabilities("q_value", all().map(|change| change.ln_q))
        .integers("size", all().map(|change| change.members.len()))
        .integers("observed_a", all().map(|change| change.observed[0]))
        .integers("observed_b", all().map(|change| change.observed[1]))
        .text("name", clustering.of_kind(Kind::Complex).map(|complex| complex.name()))
        .names("gained", all().map(|change| names(&change.gained)))
        .names("lost", all().map(|change| names(&change.lost)))
        .names("unmeasured_a", all().map(|change| names(&change.unmeasured[0])))
        .names("unmeasured_b", all().map(|change| names(&change.unmeasured[1])))
        .names("proteins", all().map(|change| names(&change.members)))
        .text("symbols", all().map(|change| tables::symbols(clustering, &change.members)))
        .text("reason", all().map(|change| change.reason.map_or("", <&str>::from)))
        .reals("expected_a", get_expected(0))
        .reals("expected_b", get_expected(1))
}
