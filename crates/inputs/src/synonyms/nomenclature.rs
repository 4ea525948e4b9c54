//! Which of a species' names are outdated symbols, and of which genes.
//!
//! A synonym of one gene is often the current symbol of another: MBD3 is a synonym of DPEP3. A table that lists every
//! gene shows that. One that lists only the genes with synonyms does not, and neither does a network, so their
//! synonyms are checked against the networks: one screen seldom uses two names for one gene.

use asmodel_formats::Identifier;
use asmodel_formats::mapping::{Mapping, Record};
use asmodel_formats::network::same_species;
use asmodel_graph::{Network, Protein};
use foldhash::{HashMap, HashSet};

use crate::species::is_one_species;

/// A table with fewer genes is a list of renamings, and is taken as stated.
const MIN_DATABASE_RECORDS: usize = 1000;
/// A database lists every gene if at least this fraction of its genes have no synonym.
const MIN_FRACTION_WITHOUT_SYNONYMS: f64 = 0.01;
/// A network has current symbols if under this fraction of its names are synonyms. In human screens with current
/// symbols, up to 0.6% are synonyms of other genes; those with symbols ten years old have 4% or more.
const MAX_CURRENT_FRACTION: f64 = 0.01;

/// In such a network, a name is outdated only if it shares this many partners with the symbol in other networks.
const MIN_COMMON_PARTNERS: usize = 2;

/// A gene that a name is a synonym of.
#[derive(Clone, Copy)]
pub(super) struct Gene<'a> {
    pub symbol: &'a str,
    /// Its entry in a table of identifiers. Without one, it is known from a network's synonyms.
    pub record: Option<&'a Record>,
    /// Whether its source would have shown that the name is another gene's symbol.
    is_reliable: bool,
}

impl Gene<'_> {
    /// Whether it comes from a table that omits the genes without synonyms.
    pub fn is_from_partial_table(&self) -> bool {
        self.record.is_some() && !self.is_reliable
    }
}

/// What the inputs say of one species' names.
pub(super) struct Nomenclature<'a> {
    /// The symbol of each official name in the tables.
    symbols: HashMap<&'a str, &'a str>,
    /// The gene of each outdated name.
    genes: HashMap<&'a str, Gene<'a>>,
    /// The synonyms that the networks show to be genes of their own.
    distinct_names: HashSet<&'a str>,
}

impl<'a> Nomenclature<'a> {
    /// `networks` are the proteins of each of the species' `graphs`.
    pub fn new(
        graphs: &[&Network],
        networks: &'a [Vec<Protein>],
        taxid: Option<u32>,
        tables: &[&'a Mapping],
        is_only_species: bool,
    ) -> Self {
        let names: HashSet<_> = networks.iter().flatten().map(|protein| &*protein.name).collect();
        let (mut symbols, mut candidates) = (HashMap::default(), HashMap::<&str, Vec<Gene>>::default());
        let mut add_synonyms = |synonyms: &'a [String], gene: Gene<'a>| {
            // Some tools write `C10orf35` as `C10ORF35`.
            let find_names =
                |synonym: &String| [synonym, &synonym.to_uppercase()].map(|form| names.get(&**form).copied());
            for synonym in synonyms.iter().flat_map(find_names).flatten().filter(|&name| name != gene.symbol)
            {
                let genes = candidates.entry(synonym).or_default();
                if genes.iter().all(|known| known.symbol != gene.symbol) {
                    genes.push(gene);
                }
            }
        };
        for table in tables {
            let records = select_records(table, &names, taxid, is_only_species);
            let without_synonyms = records.iter().filter(|record| record.synonyms.is_empty()).count();
            let is_reliable = records.len() < MIN_DATABASE_RECORDS
                || without_synonyms as f64 >= MIN_FRACTION_WITHOUT_SYNONYMS * records.len() as f64;
            for (record, symbol) in
                records.into_iter().filter_map(|record| Some((record, find_symbol(record)?)))
            {
                symbols.extend(record.official.iter().map(|(_, name)| (&**name, symbol)));
                add_synonyms(&record.synonyms, Gene { symbol, record: Some(record), is_reliable });
            }
        }
        let with_symbols = || networks.iter().flatten().filter(|protein| protein.symbol == protein.name);
        for protein in with_symbols() {
            add_synonyms(&protein.synonyms, Gene { symbol: &protein.name, record: None, is_reliable: false });
        }
        // A network's own symbol is outdated only if a table says so.
        for protein in with_symbols() {
            candidates.entry(&protein.name).and_modify(|genes| genes.retain(|gene| gene.record.is_some()));
        }
        let official: HashSet<_> = symbols.keys().map(|name| name.to_uppercase()).collect();
        candidates.retain(|name, genes| {
            !genes.is_empty() && !symbols.contains_key(name) && !official.contains(*name)
        });
        let (mut genes, mut distinct_names) = (HashMap::default(), HashSet::default());
        for (name, possible) in filter_candidates(&candidates, graphs, networks) {
            match possible[..] {
                [] => drop(distinct_names.insert(name)),
                [gene] => drop(genes.insert(name, gene)),
                _ => {}
            }
        }
        Self { symbols, genes, distinct_names }
    }

    /// Whether `synonym` of `protein` would join two distinct genes. A protein that was found in a table by a
    /// synonym alone has that entry's names as its synonyms.
    pub fn is_misleading(&self, protein: &Protein, synonym: &str) -> bool {
        self.distinct_names.contains(synonym)
            || (protein.symbol.is_empty() && self.distinct_names.contains(&*protein.name))
    }

    /// The gene that `protein` is, if its name is outdated and its other identifiers agree.
    pub fn find_gene(&self, protein: &Protein) -> Option<Gene<'a>> {
        let gene = *self.genes.get(&*protein.name)?;
        let agrees = |alias: &String| {
            gene.record.is_some() && self.symbols.get(&**alias).is_none_or(|&symbol| symbol == gene.symbol)
        };
        protein.aliases.iter().all(agrees).then_some(gene)
    }
}

/// The records of `table` that are of the species whose networks have these `names`.
fn select_records<'a>(
    table: &'a Mapping,
    names: &HashSet<&str>,
    taxid: Option<u32>,
    is_only_species: bool,
) -> Vec<&'a Record> {
    let is_admitted = |record: &&Record| record.taxid.zip(taxid).is_none_or(|(a, b)| same_species(a, b));
    let records: Vec<_> = table.records.iter().filter(is_admitted).collect();
    let is_official = |record: &Record| record.official.iter().any(|(_, name)| names.contains(&**name));
    let is_named =
        |record: &Record| is_official(record) || record.synonyms.iter().any(|name| names.contains(&**name));
    let count =
        |is_counted: &dyn Fn(&Record) -> bool| records.iter().filter(|record| is_counted(record)).count();
    // Human genes have yeast's symbols among their synonyms, so a large table must match by official names.
    let is_of_species = (is_only_species && records.len() < MIN_DATABASE_RECORDS)
        || is_one_species(count(&is_official), names.len().min(records.len()))
        || is_one_species(count(&is_named), records.len());
    if is_of_species { records } else { Vec::new() }
}

fn find_symbol(record: &Record) -> Option<&str> {
    let symbol = record.official.iter().find(|(kind, _)| *kind == Some(Identifier::Symbol));
    symbol.or_else(|| record.official.first().filter(|(kind, _)| kind.is_none())).map(|(_, name)| &**name)
}

/// For each name, those of its `candidates` that the networks do not contradict.
fn filter_candidates<'a>(
    candidates: &HashMap<&'a str, Vec<Gene<'a>>>,
    graphs: &[&Network],
    networks: &'a [Vec<Protein>],
) -> Vec<(&'a str, Vec<Gene<'a>>)> {
    let list_genes = |name: &str| candidates.get(name).map_or(&[][..], Vec::as_slice);
    let names: Vec<HashSet<&str>> =
        networks.iter().map(|proteins| proteins.iter().map(|protein| &*protein.name).collect()).collect();
    // The genes that each network has under a synonym that no other gene has.
    let find_renamed = |names: &HashSet<&str>| {
        names
            .iter()
            .filter_map(|name| if let [gene] = list_genes(name) { Some(gene.symbol) } else { None })
            .collect()
    };
    let renamed: Vec<HashSet<&str>> = names.iter().map(find_renamed).collect();
    let symbols = candidates.values().flatten().map(|gene| gene.symbol);
    let mut partners: HashMap<_, HashSet<&str>> =
        symbols.chain(candidates.keys().copied()).map(|name| (name, HashSet::default())).collect();
    for (graph, proteins) in graphs.iter().zip(networks) {
        let is_listed: Vec<_> =
            proteins.iter().map(|protein| partners.contains_key(&*protein.name)).collect();
        for [u, v] in graph
            .edges()
            .flat_map(|(u, v, _)| [[u as usize, v as usize], [v as usize, u as usize]])
            .filter(|&[u, _]| is_listed[u])
        {
            partners.entry(&proteins[u].name).or_default().insert(&proteins[v].name);
        }
    }
    let is_current = |(names, renamed): &(&HashSet<&str>, &HashSet<&str>)| {
        (renamed.len() as f64) < MAX_CURRENT_FRACTION * names.len() as f64
    };
    let is_in_current_network =
        |name: &str| names.iter().zip(&renamed).filter(is_current).any(|(names, _)| names.contains(name));
    let filter_genes = |(&name, genes): (&&'a str, &Vec<Gene<'a>>)| {
        let networks = || names.iter().zip(&renamed).filter(|(names, _)| names.contains(name));
        let is_ambiguous = genes.len() > 1;
        let is_possible = |gene: &&Gene| {
            let has_both = networks().any(|(names, renamed)| {
                names.contains(gene.symbol) || (is_ambiguous && renamed.contains(gene.symbol))
            });
            let shares_partners =
                || partners[name].intersection(&partners[gene.symbol]).count() >= MIN_COMMON_PARTNERS;
            if gene.is_reliable {
                !(is_ambiguous && has_both)
            } else if is_in_current_network(name) {
                !has_both && (gene.record.is_none() || shares_partners())
            } else {
                // A screen with outdated names can mix them with current ones, as when baits and preys were named apart.
                !has_both || (!is_ambiguous && is_in_current_network(gene.symbol) && shares_partners())
            }
        };
        (name, genes.iter().filter(is_possible).copied().collect())
    };
    candidates.iter().map(filter_genes).collect()
}
