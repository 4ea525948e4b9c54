//! The species of a file, and choosing among them.

use std::fmt::Write;

use crate::Diagnostic;

/// NCBI taxids of one species and of its reference strains, between which databases disagree.
const STRAINS: [&[u32]; 8] = [
    &[4932, 559_292],                          // Saccharomyces cerevisiae
    &[4896, 284_812],                          // Schizosaccharomyces pombe
    &[562, 83_333, 511_145, 316_407, 595_496], // Escherichia coli K-12
    &[1423, 224_308],                          // Bacillus subtilis
    &[1773, 83_332],                           // Mycobacterium tuberculosis
    &[5476, 237_561],                          // Candida albicans
    &[5833, 36_329],                           // Plasmodium falciparum
    &[4530, 39_947],                           // Oryza sativa
];

/// A species owns a file if it is in this share of the rows. It is in all those of its own BioGRID file, and
/// human is in about half of those of the whole database.
const OWNER_SHARE: f64 = 0.9;

/// Whether two taxids are one species, or strains of one.
pub fn same_species(a: u32, b: u32) -> bool {
    a == b || species_of(a) == species_of(b)
}

/// The taxid of the species, if `taxid` is a reference strain's: 4932 for 559292. Any other is unchanged.
pub fn species_of(taxid: u32) -> u32 {
    STRAINS.iter().find(|strains| strains.contains(&taxid)).map_or(taxid, |strains| strains[0])
}

/// The taxid under which rows are gathered: a species and its first reference strain make one network. Further
/// strains stay apart, since BioGRID numbers their genes apart.
#[inline]
pub(super) fn group_of(taxid: u32) -> u32 {
    STRAINS.iter().find(|strains| strains[1] == taxid).map_or(taxid, |strains| strains[0])
}

/// One species of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Species {
    /// Its NCBI taxonomy identifier.
    pub taxid: u32,
    /// Its name, if the file gives one.
    pub name: String,
    /// The rows in which it takes part, kept or not.
    pub rows: u64,
    /// The proteins of its network, unless another species was asked for.
    pub proteins: Option<usize>,
    /// The interactions of its network, likewise.
    pub interactions: Option<usize>,
}

/// `species` as a table for people to read.
pub fn species_table(species: &[Species]) -> String {
    let mut table = format!("{:>9} {:>10} {:>9} {:>13}  name", "taxid", "rows", "proteins", "interactions");
    for Species { taxid, name, rows, proteins, interactions } in species {
        let [proteins, interactions] =
            [proteins, interactions].map(|n| n.map_or("-".into(), |n| n.to_string()));
        let line = format!("{taxid:>9} {rows:>10} {proteins:>9} {interactions:>13}  {}", name.escape_debug());
        let _ = write!(table, "\n{}", line.trim_end());
    }
    table
}

/// Those of `present`, largest first, that answer `requested`: the taxid itself, or failing that another strain.
pub fn pick_taxids(requested: &[u32], present: &[u32], warnings: &mut Vec<Diagnostic>) -> Vec<u32> {
    if requested.contains(&crate::options::ALL_TAXA) {
        return present.into();
    }
    let mut picked = Vec::new();
    for &taxid in requested {
        let Some(&largest) = present.iter().find(|&&other| same_species(taxid, other)) else { continue };
        let found = if present.contains(&taxid) { taxid } else { largest };
        if found != taxid {
            warnings.push(
                format!("taxid {taxid} is filed under {found}, the same species, which was read").into(),
            );
        } else if largest != taxid && !requested.contains(&largest) {
            warnings
                .push(format!("the file has more for taxid {largest}, the same species as {taxid}").into());
        }
        if !picked.contains(&found) {
            picked.push(found);
        }
    }
    picked
}

/// The species that plainly owns a file of which `rows` name a species. `species` has the largest first.
pub(super) fn owner(species: &[Species], rows: u64) -> Option<u32> {
    let mut owners = species.iter().filter(|species| species.rows as f64 >= OWNER_SHARE * rows as f64);
    owners.next().filter(|_| owners.next().is_none()).map(|species| species.taxid)
}
