//! The sheet that explains the others, so that the workbook can stand alone.

use rust_xlsxwriter::{Format, Worksheet, XlsxError};

use super::fitted;
use crate::table::Table;

const WIDTHS: [f64; 3] = [14.0, 24.0, 110.0];

pub(super) fn fill(sheet: &mut Worksheet, tables: &[(&str, &Table)], methods: &str) -> Result<(), XlsxError> {
    let (bold, wrapped) = (Format::new().set_bold(), Format::new().set_text_wrap());
    for (place, width) in (0..).zip(WIDTHS) {
        sheet.set_column_width(place, width)?;
    }
    sheet.write_string_with_format(0, 0, "Methods", &bold)?;
    sheet.write_string_with_format(0, 2, fitted(methods), &wrapped)?;
    sheet.write_row_with_format(2, 0, ["Sheet", "Column", "Meaning"], &bold)?;
    let columns = tables.iter().flat_map(|&(name, table)| table.columns().iter().map(move |one| (name, one)));
    for (line, (name, column)) in (3..).zip(columns) {
        sheet.write_row(line, 0, [name, &column.title, meaning(name, &column.title)])?;
    }
    Ok(())
}

fn meaning(sheet: &str, title: &str) -> &'static str {
    let of_side = title.strip_suffix("_a").or(title.strip_suffix("_b")).filter(|_| sheet == "Conserved");
    match (sheet, of_side.unwrap_or(title)) {
        ("Members", "observed") => "the number of other members that it interacts with in its species",
        ("Members", "borrowed") => "the number that it interacts with only in another species",
        ("Members", title) if title.starts_with("observed_") => {
            "the number that it interacts with in this network; empty if the network lacks the protein"
        }
        ("Conserved", "conserved") => "the identifier of the conserved set",
        ("Conserved", "score") => "the share of the set's members that are paired with a homologue",
        ("Conserved", "observed") => "the interactions among this side's paired members",
        ("Conservation", "name") => "the name of the family",
        ("Conservation", column) if column != "family" => {
            "in this species: observed by its own interactions; inferred from homologues of half of the members or more; partial with fewer; absent with none"
        }
        ("Members", "evidence") => {
            "observed if it interacts with another member in its own species, and otherwise inferred"
        }
        (_, "evidence") => {
            "observed if its own species' interactions join at least half of its members, and otherwise inferred"
        }
        (_, "sources") => "the other species whose evidence it uses",
        (_, "family") => "the identifier of the family of complexes across species",
        (_, "paralogues") => {
            "the fraction of member pairs that are homologous to each other; near 1 for a protein family"
        }
        ("Predictions", "name") => "the name of that term",
        (_, "complex") => "the identifier of the complex",
        (_, "network") => "the networks of its species, joined by +",
        (_, "rank") => "its place in the list of its species, best first",
        (_, "size") => "the number of its proteins",
        (_, "score") => "the strength of the evidence; larger is better",
        (_, "fdr") => "the estimated false discovery rate of the shortest list that includes the complex",
        (_, "observed") => "the pairs of members that interact in its species",
        (_, "borrowed") => "the pairs of members that interact only in another species, through homologues",
        (_, "module") => "the module that holds most of its members",
        (_, "conserved") => "the conserved sets that it is in",
        (_, "name") => "the reference complex that it matches, or else its best annotation",
        (_, "proteins") => "its members, separated by spaces",
        (_, "symbols") => "their gene symbols, in the same order; the name where no input gives one",
        (_, "parent") => "the larger complex that it is a part of",
        (_, "confidence") => {
            "the estimated chance that it matches a curated complex, if curators know its proteins"
        }
        (_, "only_borrowed") => "yes if it rests on another species' interactions alone",
        (_, "status") => "known, extended (by the members added) or novel, by the reference",
        (_, "reference") => "the reference complex that it matches or is a piece of",
        (_, "added") => "its members that this reference complex lacks",
        (_, "missing") => "the reference complex's proteins in the networks that it lacks",
        (_, "protein") => "the protein, as the network names it",
        (_, "symbol") => "its gene symbol; the name where no input gives one",
        (_, "role") => "core, or attachment if the complex holds it much less firmly",
        (_, "support") => "the estimated chance that a matching curated complex lists this member",
        (_, "seen_by") => "the networks in which it interacts with another member, joined by +",
        (_, "curated") => "where the reference has it: here in this complex, elsewhere, or nowhere",
        (_, "prediction") => "the terms predicted for it from this complex",
        (_, "shared_interactions") => "the interactions between paired members that both species observe",
        (_, "paired") => "this side's members that are paired with a homologue",
        (_, "pairs") => "the homologues, as a=b",
        (_, "similarities") => "the similarity of each pair, from 0 to 1",
        (_, "term") => "the term that is predicted",
        (_, "count") => "the members of the complex that have the term",
        (_, "annotated") => "the members that have any specific term of its kind",
        (_, "q_value") => "the significance of the term in the complex, corrected for the terms tested",
        (_, "statement") => "the prediction in words",
        _ => "",
    }
}
