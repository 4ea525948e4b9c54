//! One protein for each gene of a proteome.

use std::collections::BTreeMap;

use asmodel_formats::Identifier;
use asmodel_formats::fasta::Proteome;
use asmodel_formats::mapping::Record;
use asmodel_graph::{Lookup, Match, Protein, Tier, spelling};
use foldhash::{HashMap, HashSet};

/// The proteins of `proteome`. The isoforms of a gene are one protein, which has all their names.
///
/// A protein is shown by the `requested` kind of name, else by the kind that the `networks` of its species show,
/// else by its gene's first identifier.
pub(super) fn group_by_gene(
    proteome: &Proteome,
    networks: &[&Lookup],
    requested: Option<Identifier>,
) -> Vec<Protein> {
    let genes = merge_unreviewed(&proteome.names.records);
    let kind = requested.map(Some).or_else(|| find_shown_kind(&genes, networks));
    let preferred_names: Vec<_> = genes.iter().map(|gene| find_name(gene, kind?)).collect();
    let mut name_counts = HashMap::<&str, u32>::default();
    preferred_names.iter().flatten().for_each(|name| *name_counts.entry(name).or_default() += 1);
    let to_protein = |(gene, preferred): (&Record, &Option<&str>)| Protein {
        name: preferred.filter(|name| name_counts[name] == 1).unwrap_or(&gene.official[0].1).into(),
        symbol: find_name(gene, Some(Identifier::Symbol)).unwrap_or_default().into(),
        aliases: gene.official.iter().map(|(_, name)| name.clone()).collect(),
        synonyms: gene.synonyms.clone(),
    };
    let mut proteins: Vec<_> = genes.iter().zip(&preferred_names).map(to_protein).collect();

    // Sequences whose headers name no gene.
    let lookup = Lookup::new(&proteins);
    let mut names = HashSet::default();
    for sequence in proteome
        .self_scores
        .names()
        .filter(|name| lookup.find(name).tier().is_none_or(|tier| tier > Tier::Alias))
    {
        let accession = spelling::shorter(sequence).into_iter().find(|form| spelling::is_accession(form));
        let name = accession.unwrap_or(sequence);
        if names.insert(name) {
            proteins.push(Protein::named(name));
        }
    }
    proteins
}

fn find_name(gene: &Record, kind: Option<Identifier>) -> Option<&str> {
    gene.official.iter().find(|(own, _)| *own == kind).map(|(_, name)| &**name)
}

/// UniProt lists a gene's further products as unreviewed entries. Each joins the first entry with its symbol.
fn merge_unreviewed(records: &[Record]) -> Vec<Record> {
    let mut records: Vec<_> = records.iter().collect();
    records.sort_by_key(|record| (!record.reviewed, &record.official[0].1));
    let (mut genes, mut indices) = (Vec::<Record>::new(), HashMap::default());
    for record in records {
        let symbol = find_name(record, Some(Identifier::Symbol))
            .filter(|_| record.official[0].0 == Some(Identifier::Uniprot));
        let index = symbol.map_or(genes.len(), |symbol| *indices.entry(symbol).or_insert(genes.len()));
        match genes.get_mut(index).filter(|_| !record.reviewed) {
            Some(gene) => gene.official.extend(record.official.iter().cloned()),
            None => genes.push(record.clone()),
        }
    }
    genes
}

/// The kind of name by which `networks` show most of the `genes`.
fn find_shown_kind(genes: &[Record], networks: &[&Lookup]) -> Option<Option<Identifier>> {
    let is_shown =
        |name: &str| networks.iter().any(|network| matches!(network.find(name), Match::One(_, Tier::Name)));
    let mut counts = BTreeMap::<_, u32>::new();
    for (kind, _) in genes.iter().flat_map(|gene| &gene.official).filter(|(_, name)| is_shown(name)) {
        *counts.entry(*kind).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(kind, _)| kind)
}
