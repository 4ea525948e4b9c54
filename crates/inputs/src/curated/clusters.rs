//! Joining sets of identifiers to a network, and reading any tool's clusters.

use std::path::Path;

use asmodel_formats::sets::{self, Set};
use asmodel_formats::text::{Error, excerpt};
use asmodel_formats::{Hint, Setting};
use asmodel_graph::{Joint, Match};

use super::join::{self, Fit, Network};
use crate::request::Reading;

/// Clusters from a file, in its order.
#[derive(Clone, Debug, PartialEq)]
pub struct Clusters {
    /// Each cluster's distinct nodes. Proteins that the network lacks are left out.
    pub members: Vec<Vec<u32>>,
    /// Each cluster's name in the file, or else its number, from 1.
    pub labels: Vec<String>,
}

const LAYOUTS: &str =
    "expected one cluster a line, or a table with columns titled \"protein\" and \"cluster\"";

impl Clusters {
    /// Refuses the file at `path` if it lists single proteins or interactions, which would score 0 at this `min_size`.
    pub fn check_size(&self, path: &Path, min_size: usize) -> Result<(), Error> {
        let (members, largest) = (self.members.concat(), self.members.iter().map(Vec::len).max());
        let overlap = super::distinct(members.clone()).len() < members.len();
        let held = match largest.filter(|&largest| largest < min_size) {
            Some(1) if members.len() > 1 => "single proteins",
            Some(2) if overlap => "overlapping pairs of proteins, as a network does",
            _ => return Ok(()),
        };
        Err(Error::new(path.display(), format!("holds only {held}; {LAYOUTS}")))
    }
}

/// Reads clusters of the proteins of `joint.networks()[network]`.
pub fn read_clusters(
    path: &Path,
    joint: &Joint,
    network: usize,
    reading: &Reading,
) -> Result<Clusters, Error> {
    let network = Network::new(joint, &joint.networks()[network]);
    let name = &network.member.name;
    let mut all = sets::read(reading.lines(path)?, &|name| join::find(std::slice::from_ref(&network), name))?;
    let listed = super::distinct(all.iter().filter_map(|set| set.network.as_deref()).collect());
    let several = listed.len() > 1;
    // The networks of one species share a list, under their names joined by `+`.
    let is_own = |listed: &str| format!("+{listed}+").contains(&format!("+{name}+"));
    let own =
        listed.iter().find(|&listed| listed == name).or_else(|| listed.iter().find(|listed| is_own(listed)));
    let own = own.map(|&own| own.to_owned());
    if several && own.is_none() {
        let message = format!("holds the networks {}", listed.join(", "));
        return Err(Error::new(path.display(), message).with_hint(Hint::with_value(
            "choose one with {}",
            Setting::Network,
            "NAME=PATH",
        )));
    }
    all.retain(|set| !several || set.network == own);
    let joined = Joined::new(&all, &network);
    if joined.fit.proteins == 0 && !all.is_empty() {
        return Err(mismatch(path, &all, &[network]));
    }
    let is_long = |set: &&Set| set.spellings[0].len() > 1;
    if let Some(set) = all
        .iter()
        .find(is_long)
        .filter(|_| joined.fit.proteins > 1 && joined.members.iter().all(|own| own.len() < 2))
    {
        let example = excerpt(&set.spellings[0].join(" "));
        return Err(Error::new(
            path.display(),
            format!("has no two proteins of {name} in one cluster, as in {example}; {LAYOUTS}"),
        ));
    }
    if all.is_empty() {
        tracing::warn!("{} holds no clusters", path.display());
    }
    if let Some(example) = joined.missing.first() {
        let (count, all) = (joined.missing.len(), joined.missing.len() + joined.fit.proteins);
        let (path, example) = (path.display(), excerpt(example));
        tracing::warn!(
            "{path}: {count} of {all} names, such as {example}, are not in {name} and are left out"
        );
    }
    let label =
        |(number, name): (usize, Option<&str>)| name.map(String::from).unwrap_or_else(|| number.to_string());
    Ok(Clusters { members: joined.members, labels: (1..).zip(joined.names).map(label).collect() })
}

/// Sets, with their members found in a network.
#[derive(Default)]
pub(super) struct Joined<'a> {
    /// Each set's distinct nodes, ascending.
    pub members: Vec<Vec<u32>>,
    /// Their names in the file.
    pub names: Vec<Option<&'a str>>,
    pub fit: Fit,
    /// The distinct identifiers that name no protein, or several.
    pub missing: Vec<&'a str>,
}

impl<'a> Joined<'a> {
    /// Joins the sets of the species, and by the kind of identifier, that find most proteins.
    pub fn new(all: &'a [Set], network: &Network) -> Self {
        let kinds = all.first().map_or(0, |set| set.spellings.len());
        let of_species = |taxid| {
            let sets: Vec<_> = all.iter().filter(|set| join::same_species(set.taxid, taxid)).collect();
            (0..kinds).rev().map(move |kind| Self::by(kind, &sets, network))
        };
        let admitted = taxids(all).into_iter().filter(|&taxid| network.admits(taxid));
        admitted.flat_map(of_species).max_by_key(|joined| joined.fit).unwrap_or_default()
    }

    fn by(kind: usize, sets: &[&'a Set], network: &Network) -> Self {
        let ids = |set: &&'a Set| set.spellings[kind].iter().flat_map(|cell| words(cell, network)).collect();
        let ids: Vec<Vec<&str>> = sets.iter().map(ids).collect();
        let names = super::distinct(ids.concat());
        let matches = network.lookup.join(names.iter().copied());
        let find = |id: &&str| matches[names.partition_point(|name| name < id)].protein();
        let nodes =
            |ids: &Vec<&str>| super::distinct(ids.iter().filter_map(find).map(|p| network.node(p)).collect());
        Self {
            members: ids.iter().map(nodes).collect(),
            names: sets.iter().map(|set| set.name.as_deref()).collect(),
            fit: Fit::of(matches.iter().filter_map(|found| found.protein().zip(found.tier()))),
            missing: names.iter().copied().filter(|id| find(id).is_none()).collect(),
        }
    }
}

fn taxids(sets: &[Set]) -> Vec<Option<u32>> {
    super::distinct(sets.iter().map(|set| set.taxid).collect())
}

/// The error for a file of `sets` that fits no network.
pub(super) fn mismatch(path: &Path, sets: &[Set], networks: &[Network]) -> Error {
    let ids = sets.iter().flat_map(|set| set.spellings.iter().flatten()).map(String::as_str);
    join::mismatch(path, ids, &taxids(sets).into_iter().flatten().collect::<Vec<_>>(), networks)
}

/// The identifiers in a cell. A name may hold spaces, and a typed file may mix spaces with tabs, so only the
/// network can tell which it is.
fn words<'a>(cell: &'a str, network: &Network) -> Vec<&'a str> {
    let known = |id: &str| network.lookup.find(id) != Match::None;
    if cell.contains(char::is_whitespace) && !known(cell) {
        let words: Vec<_> = cell.split_whitespace().collect();
        if 2 * words.iter().filter(|word| known(word)).count() > words.len() {
            return words;
        }
    }
    vec![cell]
}
