//! Adding a species' whole proteome to its networks, or as a species that has none.

mod genes;

use asmodel_formats::fasta::Proteome;
use asmodel_formats::mapping::Mapping;
use asmodel_formats::network::same_species;
use asmodel_formats::text::{examples, excerpt};
use asmodel_formats::{Diagnostic, Hint, Setting};
use asmodel_graph::{Lookup, Member, Network, Protein};
use rayon::prelude::*;

use crate::files::Read;
use crate::indexed::NetworkIndex;
use crate::species::{check_labels, is_one_species};
use crate::summary::share;
use crate::table::find_majority;
use crate::{Error, NetworkSummary, Request, SpeciesChoice, Summary, aliases, networks};

/// The species that a proteome is of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    /// That of the network with this index.
    Network(usize),
    /// One with no network, under this name.
    Species(String),
}

/// The target of each proteome of `request`, given each network's name and taxid.
///
/// A proteome's name is a network's name, a label of `--species`, or a network's taxid, in any letter case.
pub(crate) fn find_targets(
    request: &Request,
    networks: &[(&str, Option<u32>)],
) -> Result<Vec<Target>, Error> {
    let labels = if let SpeciesChoice::Labels(labels) = &request.species { &labels[..] } else { &[] };
    let (network_labels, mut other_labels) =
        (&labels[..labels.len().min(networks.len())], labels.iter().skip(networks.len()));
    let find_label = |name: &str| network_labels.iter().position(|label| *label == name.to_lowercase());
    let (mut targets, mut other_count) = (Vec::new(), 0);
    for source in &request.proteomes {
        let name = source.name.clone().unwrap_or_else(|| networks::stem(&source.path));
        networks::check_name(&name)?;
        let has_taxid =
            |taxid: Option<u32>| taxid.zip(name.parse().ok()).is_some_and(|(a, b)| same_species(a, b));
        let by_name = networks.iter().position(|(own, _)| own.to_lowercase() == name.to_lowercase());
        let network = by_name
            .or_else(|| networks.iter().position(|&(_, taxid)| has_taxid(taxid)))
            .or_else(|| find_label(&name));
        other_count += usize::from(network.is_none());
        let network = network.or_else(|| find_label(other_labels.next()?));
        let is_repeated = |target: &Target| matches!(target, Target::Species(other) if other.to_lowercase() == name.to_lowercase());
        if targets.iter().any(is_repeated) {
            return Err(Error::Request(format!("two proteomes are named {}", excerpt(&name)).into()));
        }
        targets.push(network.map_or(Target::Species(name), Target::Network));
    }
    // A list of labels may have one for each proteome, or for each that names no network.
    check_labels(&request.species, networks.len(), other_count)
        .or_else(|_| check_labels(&request.species, networks.len(), targets.len()))?;
    Ok(targets)
}

/// The networks that proteomes are added to.
pub(crate) struct Completion<'a> {
    pub request: &'a Request,
    /// The tables of identifiers.
    pub id_maps: &'a [Read<Mapping>],
    /// The networks as they were before.
    pub index: &'a NetworkIndex,
    pub networks: &'a mut Vec<Network>,
    pub members: &'a mut Vec<Member>,
}

impl Completion<'_> {
    /// Adds each of `proteomes` to its target, and returns the species of each.
    pub fn add_proteomes(
        &mut self,
        proteomes: &[Read<Proteome>],
        targets: &[Target],
        summary: &mut Summary,
    ) -> Result<Vec<usize>, Error> {
        let to_genes = |((proteome, _), target): (&Read<Proteome>, &Target)| {
            let species = if let Target::Network(network) = *target {
                Some(self.members[network].species)
            } else {
                None
            };
            let lookups = species.map(|species| self.find_lookups(species)).unwrap_or_default();
            genes::group_by_gene(proteome, &lookups, self.request.reading.network.identifier)
        };
        let genes: Vec<_> = proteomes.par_iter().zip(targets).map(to_genes).collect();
        let mut all_species = Vec::new();
        for (((proteome, file), target), mut proteins) in proteomes.iter().zip(targets).zip(genes) {
            let taxid = find_taxid(&proteome.names);
            let species = match target {
                Target::Network(network) => self.members[*network].species,
                Target::Species(name) => self.add_species(name, &file.path, taxid, &proteins, summary),
            };
            let name = self.members[species].name.clone();
            let taxid = taxid.or(self.members[species].taxid);
            aliases::extend_proteins(
                &mut proteins,
                taxid,
                &name,
                self.id_maps,
                &[],
                self.request.reading.network.identifier,
                summary,
            );
            let (gene_count, sample) =
                (proteins.len(), examples(&Vec::from_iter(proteins.iter().map(|protein| &protein.name))));
            Lookup::retain_unknown(self.find_lookups(species), &mut proteins);
            if let Target::Network(_) = target {
                self.check_overlap(
                    species,
                    &file.path,
                    gene_count - proteins.len(),
                    gene_count,
                    &sample,
                    summary,
                )?;
            }
            let order = self.networks[species].order();
            self.networks[species] = self.networks[species].with_proteins(proteins);
            let added_count = self.networks[species].order() - order;
            tracing::info!("{name}: {added_count} proteins without an interaction, from {}", file.path);
            summary.networks[species].proteins += added_count;
            summary.networks[species].proteome_only_proteins += added_count;
            self.members
                .iter_mut()
                .filter(|member| member.species == species)
                .for_each(|member| member.has_proteome = true);
            all_species.push(species);
        }
        Ok(all_species)
    }

    fn find_lookups(&self, species: usize) -> Vec<&Lookup> {
        let networks = self.index.networks.iter().zip(&*self.members);
        networks.filter(|(_, member)| member.species == species).map(|(network, _)| &network.lookup).collect()
    }

    /// Adds an empty member, and warns if `proteins` look like those of a network's species.
    fn add_species(
        &mut self,
        name: &str,
        path: &str,
        taxid: Option<u32>,
        proteins: &[Protein],
        summary: &mut Summary,
    ) -> usize {
        for (network, member) in self.index.networks.iter().zip(&*self.members) {
            let shared_count =
                proteins.iter().filter(|protein| network.lookup.find(&protein.name).is_official()).count();
            let size = proteins.len().min(network.proteins.len());
            if taxid.zip(member.taxid).map_or(is_one_species(shared_count, size), |(a, b)| same_species(a, b))
            {
                let message = format!(
                    "the proteome {name} is taken for a species with no network, but shares {} identifiers with {}",
                    share(shared_count, size),
                    member.name
                );
                let hint = Hint::with_value(
                    "if they are one species, give {}",
                    Setting::Proteome,
                    format!("{}={path}", member.name),
                );
                summary.warn(Diagnostic::new(message, hint));
                break;
            }
        }
        let species = self.members.len();
        self.networks.push(Network::new(&[], Vec::new(), taxid));
        self.members.push(Member { name: name.into(), taxid, species, ..Member::default() });
        summary.networks.push(NetworkSummary {
            name: name.into(),
            path: path.into(),
            taxid,
            ..NetworkSummary::default()
        });
        species
    }

    /// With different kinds of identifier, every protein of the network would be added a second time.
    fn check_overlap(
        &self,
        species: usize,
        path: &str,
        known_count: usize,
        gene_count: usize,
        sample: &str,
        summary: &mut Summary,
    ) -> Result<(), Error> {
        let proteins = &self.index.networks[species].proteins;
        let size = gene_count.min(proteins.len());
        if is_one_species(known_count, size) {
            return Ok(());
        }
        let message = format!(
            "{path} names only {} proteins of {}: it has {sample}; the network has {}",
            share(known_count, size),
            self.members[species].name,
            examples(&Vec::from_iter(proteins.iter().map(|protein| &protein.name)))
        );
        let hint = Hint::new("if these are different kinds of identifier, join them with {}", Setting::IdMap);
        let diagnostic = Diagnostic::new(message, hint);
        /// Below this fraction, the matches are names that two kinds of identifier share by chance.
        const MIN_KNOWN_FRACTION: f64 = 0.1;
        if (known_count as f64) < MIN_KNOWN_FRACTION * size as f64 {
            return Err(Error::NoLinks(diagnostic));
        }
        summary.warn(diagnostic);
        Ok(())
    }
}

/// The taxid that most FASTA headers give.
fn find_taxid(names: &Mapping) -> Option<u32> {
    let mut counts = std::collections::BTreeMap::new();
    names
        .records
        .iter()
        .filter_map(|record| record.taxid)
        .for_each(|taxid| *counts.entry(taxid).or_default() += 1);
    find_majority(counts.iter().map(|(&taxid, &count)| (taxid, count)))
}
