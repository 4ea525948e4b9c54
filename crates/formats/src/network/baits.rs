//! The gene behind a bait's label, such as `STK3_HeLa` or `BirA-Lats2`.
//!
//! A label is reduced only to a gene that the table or a mapping knows, or to a stem whose labels share their preys.
//! Any other label stays a protein of its own.

use asmodel_graph::spelling::is_species_specific;
use foldhash::{HashMap, HashSet};

use crate::identifier::is_integer;
use crate::schema::vocabulary::matches_any;
use crate::text::normalize_header;

/// Tags, cell lines, organisms and states that labels carry beside the gene. Tags are often among the preys too.
const QUALIFIERS: &str = "bira bioid bioid2 turbo turboid miniturbo apex apex2 flag 3xflag gfp egfp yfp mcherry ha \
    his 6xhis his6 strep tap v5 gst halo nterm cterm n c hela hek hek293 hek293t 293 293t u2os hct116 k562 sars mers \
    hiv hiv1 wt mut mutant ko dmso ctrl control untreated treated";
/// Words that are no gene, so that the rest of the label is what identifies the bait.
const PLACEHOLDERS: &str = "bait sample ip exp protein gene orf";
/// The separators between the words of a label. A hyphen may also be part of a gene, as in HLA-A.
const WORD_SEPARATORS: [char; 4] = ['_', ' ', '+', ':'];

/// Whether `word` is a tag, a cell line, a point mutation such as `K48R`, or a replicate such as `rep2`.
fn is_qualifier(word: &str) -> bool {
    let is_mutation = matches!(word.as_bytes(), [b'A'..=b'Y', site @ .., b'A'..=b'Y'] if site.len() > 1 && site.iter().all(u8::is_ascii_digit));
    let is_replicate =
        matches_any("rep r", &normalize_header(word.trim_end_matches(|c: char| c.is_ascii_digit())));
    is_mutation || is_replicate || matches_any(QUALIFIERS, &normalize_header(word))
}

/// Whether `label` has `word` as one or more whole words, in any letter case.
pub(crate) fn has_word(label: &str, word: &str) -> bool {
    let pad = |text: &str| {
        format!(" {} ", text.to_lowercase().replace(WORD_SEPARATORS, " ").replace(['-', '.'], " "))
    };
    pad(label).contains(&pad(word))
}

fn split_label(label: &str) -> impl Iterator<Item = &str> {
    label.split(WORD_SEPARATORS).flat_map(|word| word.split(['-', '.'])).filter(|part| !part.is_empty())
}

/// What the labels of one bait's conditions and replicates share, whether or not it is a known gene.
pub(super) fn find_stem(label: &str) -> &str {
    let is_informative =
        |stem: &&str| !is_species_specific(label) && !matches_any(PLACEHOLDERS, &stem.to_lowercase());
    split_label(label).find(|part| !is_qualifier(part)).filter(is_informative).unwrap_or(label)
}

/// The labels that the data show to be conditions or replicates of their stem, although that is no known gene.
///
/// The rest of such a label is qualifiers, numbers, or words that several stems carry. And at least half of its
/// preys come down with another such label of the stem. `preys` has the passing preys of each unresolved label.
pub(super) fn find_replicates<'a>(preys: &HashMap<&'a str, Vec<&str>>) -> Vec<&'a str> {
    /// A word beside this many stems is a condition. With fewer, it may be a protein of related viruses.
    const MIN_STEMS: usize = 4;
    let mut stems_by_part = HashMap::<&str, HashSet<&str>>::default();
    for label in preys.keys() {
        split_label(label)
            .for_each(|part| _ = stems_by_part.entry(part).or_default().insert(find_stem(label)));
    }
    let has_only_conditions = |label: &str| {
        let is_condition =
            |part: &str| is_qualifier(part) || is_integer(part) || stems_by_part[part].len() >= MIN_STEMS;
        split_label(label).all(|part| part == find_stem(label) || is_condition(part))
    };
    let candidates: Vec<_> = preys.iter().filter(|(label, _)| has_only_conditions(label)).collect();
    let mut label_counts = HashMap::<(&str, &str), usize>::default();
    for (label, preys) in &candidates {
        let stem = find_stem(label);
        preys.iter().for_each(|prey| *label_counts.entry((stem, prey)).or_default() += 1);
    }
    let is_replicate = |label: &str, preys: &[&str]| {
        let stem = find_stem(label);
        let shared_count = preys.iter().filter(|&&prey| label_counts[&(stem, prey)] > 1).count();
        shared_count > 1 && 2 * shared_count >= preys.len()
    };
    candidates
        .into_iter()
        .filter(|(label, preys)| is_replicate(label, preys))
        .map(|(&label, _)| label)
        .collect()
}

/// The genes that a table or a mapping knows.
pub(super) struct KnownGenes<'a> {
    /// The table's genes, by their identifiers and names in upper case.
    by_name: HashMap<String, &'a str>,
    is_mapped: &'a dyn Fn(&str) -> bool,
}

impl<'a> KnownGenes<'a> {
    /// `preys` has each prey's identifier and gene. A one-word label in `labels` is evidence of a gene too.
    pub fn new(
        preys: impl Iterator<Item = [&'a str; 2]>,
        labels: impl Iterator<Item = &'a str>,
        is_mapped: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        // Sorted, so that an identifier with two genes gets the same one in any order of rows.
        let mut names: Vec<_> =
            preys.flat_map(|[id, gene]| [(false, gene, id), (false, gene, gene)]).collect();
        let is_one_word = |label: &&str| !label.contains(WORD_SEPARATORS) && !label.contains('-');
        names.extend(labels.filter(is_one_word).map(|label| (true, label, label)));
        names.sort_unstable();
        let by_name = names.into_iter().rev().map(|(_, gene, name)| (name.to_uppercase(), gene)).collect();
        Self { by_name, is_mapped }
    }

    /// The gene called `name`, spelled as the table spells it.
    pub fn find(&self, name: &'a str) -> Option<&'a str> {
        self.by_name.get(&name.to_uppercase()).copied().or_else(|| (self.is_mapped)(name).then_some(name))
    }

    /// The gene that `label` names, or else `label`. `is_own_prey` tells the genes that were detected with it.
    pub fn resolve(&self, label: &'a str, is_own_prey: impl Fn(&str) -> bool) -> &'a str {
        if let Some(gene) = self.find(label).or(is_species_specific(label).then_some(label)) {
            return gene;
        }
        // Each candidate is a run of a word's hyphenated parts, with whether only qualifiers precede and adjoin it.
        let mut candidates = Vec::new();
        let mut is_leading = true;
        for word in label.split(WORD_SEPARATORS).filter(|word| !word.is_empty()) {
            let starts = std::iter::once(0).chain(word.match_indices(['-', '.']).map(|(index, _)| index + 1));
            let ends = || word.rmatch_indices(['-', '.']).map(|(index, _)| index);
            let are_qualifiers = |text: &str| {
                text.split(['-', '.'])
                    .all(|part| part.bytes().all(|byte| byte.is_ascii_digit()) || is_qualifier(part))
            };
            let mut consumed = 0;
            for start in starts.take(8) {
                let spans =
                    std::iter::once(word.len()).chain(ends()).filter(|&end| start >= consumed && end > start);
                let find = |end: usize| {
                    let name = &word[start..end];
                    let is_gene = name.parse::<u64>().is_err()
                        && !matches_any(QUALIFIERS, &normalize_header(name))
                        && !matches_any(PLACEHOLDERS, &name.to_lowercase());
                    self.find(name)
                        .filter(|_| is_gene && !is_species_specific(word) || name == word && is_gene)
                        .map(|gene| (end, gene))
                };
                if let Some((end, gene)) = spans.take(8).find_map(find) {
                    candidates.push((
                        gene,
                        is_leading && are_qualifiers(&word[..start]) && are_qualifiers(&word[end..]),
                    ));
                    consumed = end;
                }
            }
            is_leading &= are_qualifiers(word);
        }
        // In `AKT1_EGF` the treatment is a gene as well, so a later gene needs the bait among its own preys.
        let own: Vec<_> = candidates.iter().filter(|(gene, _)| is_own_prey(gene)).collect();
        match (&own[..], &candidates[..]) {
            ([(gene, _)], _) | ([(gene, true), ..], _) | ([], [(gene, true)]) => gene,
            _ => label,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_reduced_only_to_a_known_gene() {
        let preys =
            ["LATS2", "EGF", "HLA-C", "birA", "PF3D7_0102", "SARS", "YAL019W", "MYC"].map(|gene| [gene; 2]);
        let genes =
            KnownGenes::new(preys.into_iter().chain([["Q9NRM7", "LATS2"]]), [].into_iter(), &|name| {
                name == "KRAS"
            });
        for label in [
            "Lats2",
            "Lats2_HeLa",
            "BirA_LATS2",
            "BirA*-FLAG-LATS2",
            "LATS2-GFP",
            "LATS2-K697R",
            "LATS2-2",
            "Q9NRM7",
        ] {
            assert_eq!(genes.resolve(label, |_| false), "LATS2", "{label}");
        }
        for label in ["starved_LATS2", "LATS2-MG132", "EGF_LATS2", "Myc-LATS2"] {
            assert_eq!(genes.resolve(label, |gene| gene == "LATS2"), "LATS2", "{label}");
        }
        assert_eq!(genes.resolve("KRAS_G12D", |_| false), "KRAS");
        for label in [
            "HLA-C",
            "HLA-B",
            "NKX2-1",
            "Bait_2",
            "NP_000537",
            "PF3D7_0999",
            "GFP",
            "AKT1_EGF",
            "SARS-CoV2 nsp1",
            "YAL019W-A",
            "Myc-TP53",
        ] {
            assert_eq!(genes.resolve(label, |_| false), label);
        }
    }

    #[test]
    fn replicates_of_an_unknown_gene_are_told_by_their_preys() {
        let (shared, other) = (vec!["a", "b", "c"], vec!["x", "y", "z"]);
        let mut preys = HashMap::from_iter(
            ["AB1-1", "AB1-2", "EBOV VP24", "EBOV VP35"].map(|label| (label, shared.clone())),
        );
        preys.insert("AB1_K48R", other);
        let mut replicates = find_replicates(&preys);
        replicates.sort_unstable();
        assert_eq!(replicates, ["AB1-1", "AB1-2"]);
    }

    #[test]
    fn conditions_share_a_stem_and_numbered_baits_do_not() {
        assert_eq!(["ABC1_WT", "GFP-ABC1", "ABC1-MG132", "ABC1.2"].map(find_stem), ["ABC1"; 4]);
        assert_ne!(find_stem("Bait_1"), find_stem("Bait_2"));
    }
}
