//! The table of complexes.

use asmodel_core::{Clustering, Family, Kind, Novelty};

use super::{format_evidence, format_species, names, spaced, symbols};
use crate::table::Table;

/// `complexes.tsv`: one ranked list for each species. The columns from `status` to `missing` need a reference.
pub fn complexes(result: &Clustering) -> Table<'_> {
    let (joint, all) = (&result.joint, || result.complexes.iter());
    let lists = result.complexes.chunk_by(|a, b| a.networks == b.networks);
    let sets = |sets: &[usize]| spaced(sets.iter().map(|&set| Kind::Conserved.id(set)));
    let table = Table::default()
        .text("complex", result.of_kind(Kind::Complex).map(|complex| complex.id()))
        .text("network", all().map(|complex| joint.map_label(&complex.networks)))
        .integers("rank", lists.flat_map(|list| 1..=list.len()))
        .integers("size", all().map(|complex| complex.members.len()))
        .reals("score", all().map(|complex| complex.score))
        .reals("fdr", all().map(|complex| complex.fdr))
        .integers("observed", all().map(|complex| complex.observed))
        .integers("borrowed", all().map(|complex| complex.borrowed.len()))
        .optional_integers("module", all().map(|complex| complex.module.map(|module| module + 1)))
        .text("conserved", all().map(|complex| sets(&complex.conserved)))
        .text("name", all().map(|complex| &complex.description.name))
        .names("proteins", all().map(|complex| names(joint, &complex.members, " ")))
        .text("symbols", all().map(|complex| symbols(result, &complex.members)))
        .text(
            "parent",
            all().map(|complex| complex.parent.map(|id| Kind::Complex.id(id)).unwrap_or_default()),
        )
        .shares("confidence", all().map(|complex| complex.confidence))
        .text("only_borrowed", all().map(|complex| if complex.only_borrowed { "yes" } else { "no" }));
    let table = if result.has_reference() { add_novelty(table, result) } else { table };
    let maps = result.maps().maps;
    table
        .text("evidence", all().map(|complex| format_evidence(complex.is_inferred)))
        .text("sources", all().map(|complex| format_species(&maps, &result.source_species(complex))))
        .text("family", all().map(|complex| complex.family.map(Family::id).unwrap_or_default()))
        .shares("paralogues", all().map(|complex| complex.paralog_fraction))
}

fn add_novelty<'a>(table: Table<'a>, result: &'a Clustering) -> Table<'a> {
    let (joint, all) = (&result.joint, || result.complexes.iter());
    let said = |say: &dyn Fn(&Novelty) -> String| -> Vec<_> {
        all().map(|complex| complex.novelty.as_ref().map(say).unwrap_or_default()).collect()
    };
    table
        .text("status", said(&|novelty| novelty.status.name().into()).into_iter())
        .text("reference", said(&|novelty| novelty.reference.clone()).into_iter())
        .names("added", said(&|novelty| names(joint, &novelty.added, " ")).into_iter())
        .names("missing", said(&|novelty| names(joint, &novelty.missing, " ")).into_iter())
}
