//! Giving a network's proteins the names that mapping files have for them.

use asmodel_formats::mapping::{Mapping, Record};
use asmodel_formats::network::same_species;
use asmodel_formats::text::examples;
use asmodel_formats::{Diagnostic, Hint, Identifier, Setting};
use asmodel_graph::{Hits, Lookup, Match, Network, Protein, Tier, spelling};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::files::Read;
use crate::species::is_one_species;
use crate::summary::share;
use crate::{Role, Summary};

/// What one mapping file says of one protein.
#[derive(Clone, Copy)]
enum Entry<'a> {
    Absent,
    Found(&'a Record, Tier),
    Ambiguous,
}

/// `network` with the names in `mappings`, and showing the `shown` kind of name where that is unique.
pub(crate) fn extend(
    network: Network,
    name: &str,
    mappings: &[Read<Mapping>],
    proteomes: &[Read<Hits>],
    shown: Option<Identifier>,
    summary: &mut Summary,
) -> Network {
    if mappings.is_empty() {
        return network;
    }
    let mut proteins: Vec<_> = network.proteins().collect();
    extend_proteins(&mut proteins, network.taxid, name, mappings, proteomes, shown, summary);
    Network::new(&proteins, network.edges().collect(), network.taxid)
}

/// As [`extend`], for the `proteins` of a network or a proteome called `name`.
pub(crate) fn extend_proteins(
    proteins: &mut [Protein],
    taxid: Option<u32>,
    name: &str,
    mappings: &[Read<Mapping>],
    proteomes: &[Read<Hits>],
    shown: Option<Identifier>,
    summary: &mut Summary,
) {
    if mappings.is_empty() {
        return;
    }
    let own_names: HashSet<_> = proteins.iter().map(|protein| protein.name.clone()).collect();
    let count_own =
        |(sequences, _): &Read<Hits>| sequences.names().filter(|&name| own_names.contains(name)).count();
    let own_counts: Vec<_> = proteomes.iter().map(count_own).collect();
    let mut entries = vec![vec![Entry::Absent; proteins.len()]; mappings.len()];
    // A file may know a protein only by a name that a later file gives it.
    for index in (0..mappings.len()).chain(0..mappings.len() - 1) {
        let (mapping, file) = &mappings[index];
        let others = proteomes
            .iter()
            .zip(&own_counts)
            .filter(|((_, other), _)| file.role != Role::IdMap && other.path != file.path);
        let found = look_up(proteins, taxid, mapping, others.map(|(_, &count)| count).max().unwrap_or(0));
        for ((protein, entry), found) in proteins.iter_mut().zip(&mut entries[index]).zip(found) {
            if !matches!(entry, Entry::Found(..)) {
                *entry = found;
                add_names(protein, found, &own_names);
            }
        }
    }
    for ((_, file), entries) in mappings.iter().zip(&entries) {
        let found = entries.iter().filter(|entry| matches!(entry, Entry::Found(..))).count();
        tracing::info!("{}: names {} proteins of {name}", file.path, share(found, proteins.len()));
        let ambiguous = proteins.iter().zip(entries).filter(|(_, entry)| matches!(entry, Entry::Ambiguous));
        let ambiguous: Vec<_> = ambiguous.map(|(protein, _)| &protein.name).collect();
        if !ambiguous.is_empty() {
            let (path, names) = (&file.path, examples(&ambiguous));
            summary.warn(format!("{path}: several entries fit each of {names} in {name}, so none was used"));
        }
    }
    if let Some(kind) = shown {
        let kept = rename(proteins, &entries, kind);
        if kept > 0 {
            summary.warn(Diagnostic::new(
                format!("no table has a {kind} name of their own for {kept} proteins of {name}"),
                Hint::new("{} takes further tables", Setting::IdMap),
            ));
        }
    }
}

/// The record of each protein. An official name beats a synonym, and a reviewed entry beats others.
///
/// If `mapping` is from a FASTA file, `other_fasta_count` is the most proteins that another has under their own names.
fn look_up<'a>(
    proteins: &[Protein],
    taxid: Option<u32>,
    mapping: &'a Mapping,
    other_fasta_count: usize,
) -> Vec<Entry<'a>> {
    let lookup = Lookup::new(proteins);
    let agrees = |record: &Record| Some(same_species(record.taxid?, taxid?));
    let claims_of = |(number, record): (usize, &'a Record)| {
        let official = record.official.iter().map(|(kind, name)| (alias(*kind, name), Tier::Alias));
        let names = official.chain(record.synonyms.iter().map(|name| (name.clone(), Tier::Synonym)));
        let lookup = &lookup;
        names.filter_map(move |(name, rank)| match lookup.find(&name) {
            Match::One(node, tier) if tier < Tier::Synonym => {
                let is_sure = agrees(record) == Some(true) || spelling::is_species_specific(&name);
                Some((node, tier.max(rank), !record.reviewed, number, is_sure))
            }
            _ => None,
        })
    };
    let records = mapping.records.par_iter().enumerate().filter(|(_, record)| agrees(record) != Some(false));
    let mut claims: Vec<_> = records.flat_map_iter(claims_of).collect();
    claims.par_sort_unstable();
    // A table of another species knows some of the same symbols, and must not lend them its accessions.
    let named = claims.chunk_by(|a, b| a.0 == b.0).count();
    let fits = named > other_fasta_count && is_one_species(named, proteins.len().min(mapping.records.len()));
    claims.retain(|&(.., is_sure)| fits || is_sure);

    let mut entries = vec![Entry::Absent; proteins.len()];
    for claims in claims.chunk_by(|a, b| a.0 == b.0) {
        let (node, tier, unreviewed, number, _) = claims[0];
        let is_tied =
            claims.iter().any(|claim| (claim.1, claim.2) == (tier, unreviewed) && claim.3 != number);
        // Genes commonly share a synonym, so only a tie between official names is worth a warning.
        let tie = if tier == Tier::Synonym { Entry::Absent } else { Entry::Ambiguous };
        entries[node as usize] = if is_tied { tie } else { Entry::Found(&mapping.records[number], tier) };
    }
    entries
}

fn alias(kind: Option<Identifier>, name: &str) -> String {
    kind.map_or_else(|| name.into(), |kind| kind.alias(name))
}

fn add_names(protein: &mut Protein, entry: Entry, own_names: &HashSet<String>) {
    let Entry::Found(record, tier) = entry else { return };
    if protein.symbol.is_empty() && tier < Tier::Synonym {
        let symbols =
            || record.official.iter().filter(|name| name.0 == Some(Identifier::Symbol)).map(|name| &name.1);
        protein.symbol = symbols()
            .find(|&name| *name == protein.name)
            .or_else(|| symbols().next())
            .cloned()
            .unwrap_or_default();
    }
    // Names reached through a synonym are no surer than it is.
    let names = if tier == Tier::Synonym { &mut protein.synonyms } else { &mut protein.aliases };
    // Two isoforms of a gene may both be in the network.
    let is_another = |name: &str| {
        spelling::shorter(name).iter().any(|&form| form != protein.name && own_names.contains(form))
    };
    names.extend(
        record.official.iter().filter(|(_, name)| !is_another(name)).map(|(kind, name)| alias(*kind, name)),
    );
    protein.synonyms.extend(record.synonyms.iter().cloned());
}

/// Shows each protein by its name of this `kind`, unless another has a claim to it. Counts those that are not.
fn rename(proteins: &mut [Protein], entries: &[Vec<Entry>], kind: Identifier) -> usize {
    let name_of = |node: usize| {
        entries.iter().find_map(|entries| match entries[node] {
            Entry::Found(record, tier) if tier < Tier::Synonym => {
                let names = || record.official.iter().filter(|name| name.0 == Some(kind)).map(|name| &name.1);
                names().find(|&name| *name == proteins[node].name).or_else(|| names().next())
            }
            _ => None,
        })
    };
    let wanted: Vec<_> = (0..proteins.len()).map(name_of).collect();
    let mut claims: HashMap<String, usize> = HashMap::default();
    for (protein, &name) in proteins.iter().zip(&wanted) {
        for name in std::iter::once(&protein.name).chain(name.filter(|&name| *name != protein.name)) {
            *claims.entry(name.clone()).or_default() += 1;
        }
    }
    let mut kept = 0;
    for (protein, name) in proteins.iter_mut().zip(wanted) {
        match name {
            Some(name) if *name == protein.name => {}
            Some(name) if claims[name] == 1 && !name.contains(char::is_control) => {
                protein.aliases.push(std::mem::replace(&mut protein.name, name.clone()));
            }
            _ => kept += 1,
        }
    }
    kept
}
