//! One name for each gene: replacing outdated symbols by current ones.

mod likely;
mod nomenclature;

use asmodel_formats::mapping::Mapping;
use asmodel_formats::text::examples;
use asmodel_formats::{Diagnostic, Hint, Identifier, Setting};
use asmodel_graph::{Network, Protein};
use foldhash::HashMap;

use crate::files::Read;
use crate::{Role, Summary};
use nomenclature::{Gene, Nomenclature};

pub(crate) use likely::report_likely_synonyms;

/// Renames each protein whose name is an outdated symbol, according to `mappings` or another network of
/// its species. Two names of one gene in one network become one protein. Returns whether anything changed.
pub(crate) fn update_symbols(
    networks: &mut [Network],
    species: &[usize],
    mappings: &[Read<Mapping>],
    shown: Option<Identifier>,
    summary: &mut Summary,
) -> bool {
    let tables: Vec<_> =
        mappings.iter().filter(|(_, file)| file.role == Role::IdMap).map(|(table, _)| table).collect();
    let is_only_species = species.iter().all(|&first| first == 0);
    let (mut is_changed, mut unverified_count) = (false, 0);
    for first in (0..networks.len())
        .filter(|&index| species[index] == index && shown.is_none_or(|kind| kind == Identifier::Symbol))
    {
        let indices: Vec<_> = (first..networks.len()).filter(|&index| species[index] == first).collect();
        if tables.is_empty()
            && (indices.len() == 1 || !indices.iter().any(|&index| networks[index].has_synonyms()))
        {
            continue;
        }
        let proteins: Vec<Vec<_>> =
            indices.iter().map(|&index| networks[index].proteins().collect()).collect();
        let taxid = indices.iter().find_map(|&index| networks[index].taxid);
        let nomenclature = Nomenclature::new(
            &Vec::from_iter(indices.iter().map(|&index| &networks[index])),
            &proteins,
            taxid,
            &tables,
            is_only_species,
        );
        for (&index, proteins) in indices.iter().zip(&proteins) {
            let Some((network, renamed)) = rename(&nomenclature, &networks[index], proteins) else {
                continue;
            };
            let entry = &mut summary.networks[index];
            if !renamed.is_empty() {
                tracing::info!("{}: replaced outdated symbols: {}", entry.name, examples(&renamed));
            }
            (entry.proteins, entry.interactions, entry.renamed_proteins) =
                (network.order(), network.size(), renamed.len());
            (networks[index], is_changed) = (network, true);
            let genes = proteins.iter().filter_map(|protein| nomenclature.find_gene(protein));
            unverified_count += genes.filter(Gene::is_from_partial_table).count();
        }
    }
    if unverified_count > 0 {
        summary.warn(Diagnostic::new(
            format!(
                "{unverified_count} names were replaced from a table that lists only the genes with synonyms; \
                 a current symbol that it omits is taken for an outdated one if another gene has it as a synonym"
            ),
            Hint::new("give {} a table of every gene", Setting::IdMap),
        ));
    }
    is_changed
}

/// `network` under current symbols and without misleading synonyms, and the renamings as text, if anything changes.
fn rename(
    nomenclature: &Nomenclature,
    network: &Network,
    proteins: &[Protein],
) -> Option<(Network, Vec<String>)> {
    let genes: Vec<_> = proteins.iter().map(|protein| nomenclature.find_gene(protein)).collect();
    let renamed: Vec<_> = proteins
        .iter()
        .zip(&genes)
        .filter_map(|(protein, gene)| Some(format!("{} to {}", protein.name, (*gene)?.symbol)))
        .collect();
    // If most names are synonyms, the network uses another kind of identifier, which is not outdated.
    let is_misleading = |protein: &Protein| {
        protein.synonyms.iter().any(|synonym| nomenclature.is_misleading(protein, synonym))
    };
    if 2 * renamed.len() > proteins.len() || (renamed.is_empty() && !proteins.iter().any(is_misleading)) {
        return None;
    }
    let (mut merged, mut indices) = (Vec::<Protein>::new(), HashMap::default());
    let merge = |(protein, gene): (&'_ Protein, Option<Gene>)| {
        let name = gene.map_or(&*protein.name, |gene| gene.symbol).to_owned();
        let index = *indices.entry(name.clone()).or_insert(merged.len());
        merged.extend((index == merged.len()).then(|| Protein::named(&name)));
        let target = &mut merged[index];
        target.aliases.extend(protein.official_names().map(String::from));
        target.synonyms.extend(
            protein.synonyms.iter().filter(|synonym| !nomenclature.is_misleading(protein, synonym)).cloned(),
        );
        let official = gene.and_then(|gene| gene.record).into_iter().flat_map(|record| &record.official);
        target
            .aliases
            .extend(official.map(|(kind, name)| kind.map_or_else(|| name.clone(), |kind| kind.alias(name))));
        if gene.is_some() || target.symbol.is_empty() {
            target.symbol = if gene.is_some() { name } else { protein.symbol.clone() };
        }
        index as u32
    };
    let nodes: Vec<_> = proteins.iter().zip(genes).map(merge).collect();
    let edges = network.edges().map(|(u, v, weight)| (nodes[u as usize], nodes[v as usize], weight));
    let network = Network::new(&merged, edges.collect(), network.taxid);
    (network.size() > 0).then_some((network, renamed))
}
