//! The proteins that clusters are scored on when there is no network: all that the clusters or the reference name.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use asmodel_formats::network::species_of;
use asmodel_formats::sets::{self, Set};
use asmodel_formats::text::{Error, examples};
use asmodel_graph::{Joint, Lookup, Match, Member, Protein, symmetric};

use crate::{Data, Reading};

/// A graph of the proteins in `clusters` and `references`, with no interaction.
///
/// A file's layout is inferred from where known proteins stand in it. Here those are the names that both sides have.
pub(super) fn build_universe(
    clusters: &Path,
    references: &[PathBuf],
    reading: &mut Reading,
) -> Result<Joint, Error> {
    for path in references.iter().map(PathBuf::as_path).chain([clusters]) {
        buffer_stream(path, reading)?;
    }
    let read_names = |path: &Path| {
        // Everything but the usual descriptions of a GMT file, by which that is recognised.
        let number = |name: &str| {
            let is_description = name == "na" || name.starts_with("http");
            (!is_description).then(|| foldhash::fast::FixedState::default().hash_one(name) as u32)
        };
        let sets = sets::read(reading.lines(path)?, &number)?;
        // Since nearly every text passes for a name here, a field that lists several has not been split.
        let fields = sets.iter().flat_map(|set| set.spellings.iter().flatten());
        let parts = fields
            .clone()
            .flat_map(|field| field.split([' ', ';', ',', '|']))
            .filter(|part| !part.is_empty());
        Ok::<_, Error>(to_proteins(fields.chain(&Vec::from_iter(parts.map(String::from)))))
    };
    let cluster_names = read_names(clusters)?;
    let cluster_lookup = Lookup::new(&cluster_names);
    let mut shared = references.iter().map(|path| read_names(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let reference_examples = examples(&Vec::from_iter(shared.iter().map(|protein| &protein.name)));
    shared.retain(|protein| cluster_lookup.find(&protein.name) != Match::None);
    if shared.is_empty() && !cluster_names.is_empty() {
        let own = examples(&Vec::from_iter(cluster_names.iter().map(|protein| &protein.name)));
        let message = format!(
            "names no protein of the reference: it has {own}; the reference has {reference_examples}"
        );
        return Err(Error::new(clusters.display(), message));
    }
    let shared = Lookup::new(&to_proteins(shared.iter().map(|protein| &protein.name)));
    let read_members = |path: &Path| {
        Ok::<_, Error>(select_members(
            sets::read(reading.lines(path)?, &|name| shared.find(name).protein())?,
            &shared,
        ))
    };

    let members =
        references.iter().map(|path| Ok(read_members(path)?.1)).collect::<Result<Vec<_>, Error>>()?;
    let mut proteins = to_proteins(members.iter().flatten());
    let (network, members) = read_members(clusters)?;
    let mut others = to_proteins(&members);
    Lookup::retain_unknown([&Lookup::new(&proteins)], &mut others);
    proteins.extend(others);
    proteins.sort_by(|a, b| a.name.cmp(&b.name));
    let (order, name) = (proteins.len(), network.unwrap_or_else(|| "all proteins".into()));
    let member = Member { name, nodes: 0..order, has_proteome: true, ..Member::default() };
    Joint::new(vec![member], proteins, symmetric(order, []), symmetric(order, []))
        .map_err(|_| Error::new(references[0].display(), "names no proteins"))
}

/// Keeps the text of a pipe in `reading`, since it is read several times.
fn buffer_stream(path: &Path, reading: &mut Reading) -> Result<(), Error> {
    if !path.is_file() && !reading.memory.contains_key(path) {
        let (mut lines, mut text) = (reading.lines(path)?, String::new());
        while let Some(line) = lines.next_line()? {
            text.extend([line.text, "\n"]);
        }
        reading.memory.insert(path.into(), Data::Text(text.into_bytes().into()));
    }
    Ok(())
}

/// The members of the network or species, and by the kind of identifier, with most names in `shared`.
fn select_members(sets: Vec<Set>, shared: &Lookup) -> (Option<String>, Vec<String>) {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for set in sets {
        for (kind, members) in set.spellings.into_iter().enumerate() {
            let key = (set.network.clone(), set.taxid.map(species_of), std::cmp::Reverse(kind));
            groups.entry(key).or_default().extend(members);
        }
    }
    let count_shared =
        |members: &[String]| members.iter().filter(|name| shared.find(name).is_official()).count();
    let best = groups.into_iter().max_by_key(|(_, members)| count_shared(members));
    best.map(|((network, ..), members)| (network, members)).unwrap_or_default()
}

fn to_proteins<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<Protein> {
    asmodel_evaluation::distinct(names.into_iter().collect()).into_iter().map(Protein::named).collect()
}
