//! What column names mean.
//!
//! A pattern list is space-separated. Each pattern matches a [normalized](normalize_header) name, with `*` for any
//! text.

use crate::text::normalize_header;

/// What a column's name says about its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// Declared as the weight, by convention or by a database.
    Weight,
    /// Larger is better.
    Score,
    /// Smaller is better, or the values are classes.
    NotWeight,
    /// Accepts or rejects a row.
    Flag,
    Fdr,
    ErrorRate,
    SaintProbability,
    Count,
    Purification,
    Condition,
    Taxid,
    /// Row numbers.
    Index,
    /// Neither proteins nor a measure of the row.
    Metadata,
    /// An identifier of anything.
    Id,
    Unknown,
}

/// The first entry that matches decides.
const MEANINGS: [(Meaning, &str); 15] = [
    (Meaning::Flag, "*decoy* *contaminant* reverse *significant negative"),
    (Meaning::Weight, "weight weights edgeweight combinedscore pint pinteraction"),
    (Meaning::SaintProbability, "*saintscore saint avgp"),
    (Meaning::Score, "neglog* minuslog* *valid *hybrid"),
    (
        Meaning::NotWeight,
        "log*p log*pval* log*fdr *dist* *rank* cost *rmsd* *pae *dissimilarity* label class kd",
    ),
    (Meaning::Fdr, "*fdr* *qval* q qv *padj* *adjp* adjustedp* bh"),
    (Meaning::ErrorRate, "*pval* p pv *evalue* eval e expect pep *bonferroni* fwer holm prf prt prz *error*"),
    (Meaning::Taxid, "tax* *taxid* *taxon* *organism* *species*"),
    (Meaning::Index, "unnamed* index level0 row no suid"),
    (Meaning::Condition, "condition* treatment cellline timepoint"),
    (
        Meaning::Purification,
        "purification* pulldown pulldownid ip ipid ipname experiment experimentid experimentname run runid runname \
         sample sampleid samplename replicate replicateid replicatenumber rep",
    ),
    (
        Meaning::Count,
        "*count *counts spec *avgspec specsum *spectra *psm *psms *peptides *intensity *abundance ibaq",
    ),
    (
        Meaning::Metadata,
        "*pubmed* *pmid* *year date *length *pos1 *pos2 *molecularweight *position* chrom* start end time *type \
         *method *description* *annotation* *cluster *module community *complex pathway term group batch sign \
         direction *directed isdirect* aisacting selected *betweenness fraction filename variable \
         interaction sharedinteraction",
    ),
    (Meaning::Score, "*score *confidence probability prob"),
    (Meaning::Id, "*id *ids *entrez*"),
];

/// The affixes that distinguish the two ends of an interaction. Longer ones come first.
const END_AFFIXES: &str = "source/target query/subject first/second bait/prey from/to src/dst a/b 1/2 x/y";
/// What remains of a protein column's name without its affix.
const PROTEIN_STEMS: &str = "id *stringid* *prot* *participant* *gene* *node* *vertex* *interactor* *partner* *symbol* *name* \
                             *orf* *entrez* *accession* *ensembl* *refseq* *locus* *molecule* *item* *identifier*";
/// Stems of columns that describe a protein without naming it.
const ATTRIBUTE_STEMS: &str = "*tax* *organism* *species* *type* *annotation* *description* *length* *score* \
                               *alias* *synonym* *count* *position*";
/// Whole names of protein columns, after any number or `id` at their end.
const PROTEIN_NAMES: &str = "protein prot participant gene node vertex interactor partner symbol name orf entrez \
                             accession ensembl refseq locus molecule item identifier source target query subject \
                             first second bait prey from to src dst";

/// Whether the normalized `key` matches any of `patterns`.
pub(crate) fn matches_any(patterns: &str, key: &str) -> bool {
    patterns.split([' ', '|']).any(|pattern| {
        let Some((prefix, rest)) = pattern.split_once('*') else { return key == pattern };
        key.strip_prefix(prefix).is_some_and(|key| match rest.strip_suffix('*') {
            Some(infix) => key.contains(infix),
            None => key.ends_with(rest),
        })
    })
}

/// The index of the column that matches the earliest of `patterns`.
pub(crate) fn find_column(names: &[impl AsRef<str>], patterns: &str) -> Option<usize> {
    let keys: Vec<_> = names.iter().map(|name| normalize_header(name.as_ref())).collect();
    patterns.split([' ', '|']).find_map(|pattern| keys.iter().position(|key| matches_any(pattern, key)))
}

pub(crate) fn classify_name(name: &str) -> Meaning {
    let key = normalize_header(&name.replacen(
        ['-', '\u{2212}'],
        "neg",
        name.starts_with(['-', '\u{2212}']).into(),
    ));
    MEANINGS
        .iter()
        .find(|(_, patterns)| matches_any(patterns, &key))
        .map_or(Meaning::Unknown, |entry| entry.0)
}

/// Whether `name` is a generic word for a column of proteins, as in a header `protein, partner`.
pub(crate) fn is_protein_name(name: &str) -> bool {
    let key = normalize_header(name);
    matches_any(PROTEIN_NAMES, key.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches("id"))
}

/// The pairs of columns whose names differ only by an end affix, each with the stem that they share.
pub(crate) fn find_protein_pairs(names: &[impl AsRef<str>]) -> Vec<([usize; 2], String)> {
    /// The search is quadratic, and no table has its proteins further right.
    const MAX_COLUMNS: usize = 100;
    let keys: Vec<_> = names.iter().take(MAX_COLUMNS).map(|name| normalize_header(name.as_ref())).collect();
    let find_pair = |(first, key): (usize, &String)| {
        END_AFFIXES.split(' ').filter_map(|pair| pair.split_once('/')).find_map(|(own, other)| {
            // A digit may be an infix, as in `node1_string_id`.
            let infix = key.find(own).filter(|_| own == "1");
            let offsets = [key.strip_suffix(own).map(str::len), key.starts_with(own).then_some(0), infix];
            offsets.into_iter().flatten().find_map(|offset| {
                let (before, after) = (&key[..offset], &key[offset + own.len()..]);
                let (partner, stem) = (format!("{before}{other}{after}"), format!("{before}{after}"));
                let second = keys.iter().position(|key| *key == partner)?;
                let is_protein = matches_any(PROTEIN_STEMS, &stem) || (stem.is_empty() && own.len() > 1);
                (is_protein && !matches_any(ATTRIBUTE_STEMS, &stem)).then_some(([first, second], stem))
            })
        })
    };
    keys.iter().enumerate().filter_map(find_pair).collect()
}
