//! The table of complexes that correspond across species.

use asmodel_core::{Clustering, ConservedSet, Kind, Side};

use super::{names, spaced, symbols};
use crate::table::Table;

/// A protein of each side, and their similarity.
type Homologues = ([u32; 2], f64);

/// Two complexes of a conserved set.
struct Pairing<'a> {
    index: usize,
    set: &'a ConservedSet,
    sides: [&'a Side; 2],
    pairs: Vec<Homologues>,
}

fn pairings(result: &Clustering) -> Vec<Pairing<'_>> {
    let holds = |side: &Side, protein| result.complexes[side.complex].members.binary_search(&protein).is_ok();
    let mut pairings = Vec::new();
    for (index, set) in result.conserved.iter().enumerate() {
        let later = |place: usize| set.sides[place + 1..].iter().map(move |b| [&set.sides[place], b]);
        for sides in (0..set.sides.len()).flat_map(later) {
            let both_ways = (set.pairs.iter().zip(&set.similarities))
                .flat_map(|(&(u, v), &similarity)| [([u, v], similarity), ([v, u], similarity)]);
            let pairs: Vec<_> =
                both_ways.filter(|&([u, v], _)| holds(sides[0], u) && holds(sides[1], v)).collect();
            if !pairs.is_empty() {
                pairings.push(Pairing { index, set, sides, pairs });
            }
        }
    }
    pairings
}

/// `conserved.tsv`: a row for each two complexes of a set that have homologues in common.
pub fn conserved(result: &Clustering) -> Table<'_> {
    let (joint, rows) = (&result.joint, pairings(result));
    let mut table = Table::default()
        .text("conserved", rows.iter().map(|row| Kind::Conserved.id(row.index)))
        .reals("score", rows.iter().map(|row| row.set.score))
        .integers("shared_interactions", rows.iter().map(|row| row.set.observed))
        .text("name", rows.iter().map(|row| &row.set.description.name));
    for (place, letter) in ["a", "b"].into_iter().enumerate() {
        let sides = || rows.iter().map(|row| row.sides[place]);
        let complexes = || sides().map(|side| &result.complexes[side.complex]);
        let title = |column: &str| format!("{column}_{letter}");
        table = table
            .text(&title("network"), complexes().map(|complex| joint.map_label(&complex.networks)))
            .text(&title("complex"), sides().map(|side| Kind::Complex.id(side.complex)))
            .integers(&title("size"), complexes().map(|complex| complex.members.len()))
            .integers(&title("paired"), sides().map(|side| side.paired))
            .integers(&title("observed"), sides().map(|side| side.observed))
            .reals(&title("fdr"), complexes().map(|complex| complex.fdr))
            .names(&title("proteins"), complexes().map(|complex| names(joint, &complex.members, " ")));
    }
    let listed = |spell: &dyn Fn(&Homologues) -> String| -> Vec<_> {
        rows.iter().map(|row| spaced(row.pairs.iter().map(spell))).collect()
    };
    let symbols_of = |place: usize| {
        rows.iter().map(move |row| symbols(result, &result.complexes[row.sides[place].complex].members))
    };
    table
        .names("pairs", listed(&|(pair, _)| names(joint, pair, "=")).into_iter())
        .text("similarities", listed(&|(_, similarity)| format!("{similarity:.3}")).into_iter())
        .text("symbols_a", symbols_of(0))
        .text("symbols_b", symbols_of(1))
}
