//! BioGRID's TAB formats.

use asmodel_formats::Identifier;
use asmodel_formats::network::{Options, Throughput};

use crate::harness::*;

const HEADER: &str = "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\t\
    BioGRID ID Interactor A\tBioGRID ID Interactor B\tSystematic Name Interactor A\tSystematic Name Interactor B\t\
    Official Symbol Interactor A\tOfficial Symbol Interactor B\tSynonyms Interactor A\tSynonyms Interactor B\t\
    Experimental System\tExperimental System Type\tAuthor\tPubmed ID\tOrganism Interactor A\t\
    Organism Interactor B\tThroughput\tScore\tModification\tPhenotypes\tQualifications\tTags\tSource Database\n";
pub const YEAST: u32 = 559_292;
pub const HUMAN: u32 = 9606;

/// One row. A gene is a letter: `a` has the symbol `GENEa`, the ORF `ORFa` and the synonyms `OLDa` and `GENEz`.
#[derive(Clone, Copy)]
pub struct Evidence {
    pub genes: [char; 2],
    pub taxids: [u32; 2],
    pub assay: &'static str,
    pub paper: u32,
    pub throughput: &'static str,
}

pub fn row(a: char, b: char, taxid: u32) -> Evidence {
    Evidence {
        genes: [a, b],
        taxids: [taxid; 2],
        assay: "Two-hybrid",
        paper: 1,
        throughput: "High Throughput",
    }
}

pub fn table(rows: &[Evidence]) -> String {
    let line = |(id, row): (usize, &Evidence)| {
        let Evidence { genes: [a, b], taxids: [s, t], assay, paper, throughput } = *row;
        let (x, y) = (s * 1000 + u32::from(a), t * 1000 + u32::from(b));
        let kind = if assay.starts_with("Synthetic") { "genetic" } else { "physical" };
        format!(
            "{id}\t{x}0\t{y}0\t{x}\t{y}\tORF{a}\tORF{b}\tGENE{a}\tGENE{b}\tOLD{a}|GENEz\tOLD{b}|GENEz\t{assay}\t{kind}\t\
             Doe J (2001)\t{paper}\t{s}\t{t}\t{throughput}\t-0.5\t-\t-\t-\t-\tBIOGRID\n"
        )
    };
    HEADER.to_owned() + &String::from_iter(rows.iter().enumerate().map(line))
}

/// <https://github.com/saezlab/OmnipathR/issues/59>
#[test]
fn every_dropped_row_is_counted_by_reason() {
    let text = table(&[
        row('a', 'b', YEAST),
        row('b', 'a', YEAST),
        row('a', 'a', YEAST),
        Evidence { assay: "Synthetic Lethality", ..row('a', 'c', YEAST) },
        Evidence { taxids: [YEAST, HUMAN], ..row('a', 'd', YEAST) },
        Evidence { assay: "Affinity Capture-RNA", ..row('a', 'e', YEAST) },
    ]);
    let reasons = ["repeated", "self-loop", "genetic", "cross-species", "RNA assay"];
    for (form, bytes) in as_users_save_it(&text) {
        let (network, provenance) = read_with(bytes, Options::default()).unwrap();
        assert_eq!(network, "GENEa-GENEb", "{form}");
        assert_eq!(provenance.dropped, reasons.map(|reason| (reason.into(), 1)).into(), "{form}");
    }
}

#[test]
fn several_species_need_a_taxid_and_come_out_in_one_pass() {
    let text = table(&[row('a', 'b', YEAST), row('c', 'd', HUMAN), row('e', 'f', 10090)]);
    assert_refused(&text, &["3 species", "`taxid", "559292", "9606", "10090"]);
    assert_eq!(read_with(&text, taxids(&[HUMAN, YEAST])).unwrap().0, "GENEc-GENEd / GENEa-GENEb");
    assert_fails(read_with(&text, taxids(&[HUMAN, 7227])), &["taxid 7227", "10090"]);
}

/// <https://github.com/intermine/intermine/issues/1043>
#[test]
fn every_member_of_a_zip_is_read() {
    let (cow, yeast) = (table(&[row('a', 'b', 9913)]), table(&[row('c', 'd', YEAST)]));
    let archive = zip(&[("Bos_taurus.tab2.txt", &cow), ("Saccharomyces_cerevisiae_S288c.tab2.txt", &yeast)]);
    assert_eq!(read_with(archive, taxids(&[YEAST])).unwrap().0, "GENEc-GENEd");
}

/// <https://github.com/dondi/GRNsight/issues/723>
#[test]
fn a_species_finds_its_strain() {
    let (network, provenance) = read_with(table(&[row('a', 'b', YEAST)]), taxids(&[4932])).unwrap();
    assert_eq!(network, "GENEa-GENEb");
    assert_mentions(&provenance.warnings.concat(), &["4932", "559292"]);
}

#[test]
fn options_choose_the_evidence_and_the_names() {
    let text = table(&[
        row('a', 'b', YEAST),
        Evidence { paper: 2, assay: "PCA", ..row('b', 'a', YEAST) },
        Evidence { throughput: "High Throughput|Low Throughput", ..row('b', 'c', YEAST) },
        row('c', 'b', YEAST),
        Evidence { assay: "Synthetic Lethality", ..row('c', 'd', YEAST) },
    ]);
    let with = |change: fn(&mut Options)| {
        let mut options = Options { unweighted: true, ..Options::default() };
        change(&mut options);
        read_with(&text, options).map(|(network, _)| network)
    };
    assert_eq!(with(|o| o.min_publications = Some(2)).unwrap(), "GENEa-GENEb");
    assert_eq!(with(|o| o.throughput = Some(Throughput::Low)).unwrap(), "GENEb-GENEc");
    assert_eq!(with(|o| o.assays = vec!["synthetic lethality".into()]).unwrap(), "GENEc-GENEd");
    assert_eq!(with(|o| o.excluded_assays = vec!["Two-hybrid".into()]).unwrap(), "GENEa-GENEb");
    assert_eq!(with(|o| o.identifier = Some(Identifier::Systematic)).unwrap(), "ORFa-ORFb ORFb-ORFc");
    assert_fails(
        with(|o| o.min_score = asmodel_options::NonNegative::new(0.5).ok()),
        &["`min-score` does not apply"],
    );
    let misspelt = Options { excluded_assays: vec!["Two-hybird".into()], ..Options::default() };
    assert_mentions(&read_with(&text, misspelt).unwrap().1.warnings.concat(), &["Two-hybird", "Two-hybrid"]);
}

#[test]
fn a_row_cut_short_is_refused() {
    let text = table(&[row('a', 'b', YEAST), row('c', 'd', YEAST)]);
    assert_refused(&text[..text.rfind("\tDoe").unwrap()], &["line 3", "cut short"]);
}
