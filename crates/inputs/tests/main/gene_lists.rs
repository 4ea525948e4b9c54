//! Lists of genes as people type and save them.

use asmodel_formats::gene_list::{self, GeneList, Lexicon, ListOptions};
use asmodel_formats::text::{Error, Lines};

use crate::evidence::SAINT;
use crate::harness::assert_mentions;

/// `FC` is a synonym, and the numbers are Entrez genes.
const KNOWN: &str = "EXOSC2 PSMA1 RELA NUP107 MYC MYCBP FC 1 2 3 4 5 6 7 8";

/// In `text`, `/` ends a line and `|` is a tab.
fn read_with(text: &str, options: ListOptions) -> Result<GeneList, Error> {
    let split = |field: &str| {
        field.split([' ', ';', ',']).filter(|name| !name.is_empty()).map(String::from).collect()
    };
    let lexicon = Lexicon { is_known: &|name| KNOWN.split(' ').any(|known| known == name), split: &split };
    gene_list::read(Lines::from_text("list", &text.replace('/', "\n").replace('|', "\t")), &lexicon, &options)
}

#[track_caller]
fn read_names(text: &str) -> String {
    read_with(text, ListOptions::default()).unwrap().names.join(" ")
}

#[test]
fn the_genes_of_a_table_are_found_without_its_header_or_its_numbers() {
    for table in [
        "BRAC1/EXOSC2/PSMA1/RELA",
        "Gene symbol/BRAC1/EXOSC2/PSMA1/RELA",
        "BRAC1|EXOSC2|PSMA1|RELA",
        "BRAC1;EXOSC2;PSMA1;RELA",
        "BRAC1|EXOSC2/PSMA1|RELA",
        "Table S1: my screen/gene/BRAC1/EXOSC2/PSMA1/RELA",
        "|x/1|BRAC1/2|EXOSC2/3|PSMA1/4|RELA",
        "rank|Gene|FC/1|BRAC1|2/2|EXOSC2|3/3|PSMA1|4/4|RELA|5",
        "|log2FoldChange|padj/BRAC1|1,5|0.01/EXOSC2|2|0.01/PSMA1|3|NA/RELA|4|1e-5",
        "logFC|padj/BRAC1|1.5|0.01/EXOSC2|2|0.01/PSMA1|3|NA/RELA|4|1e-5",
        "BRAC1|7|breast cancer/EXOSC2|8|exosome part/PSMA1|1|proteasome part/RELA|2|a factor",
        "bait|prey/NUP107|BRAC1/NUP107|EXOSC2/NUP107|PSMA1/NUP107|RELA",
        "#Bait|Prey/NUP107|BRAC1/NUP107|EXOSC2/NUP107|PSMA1/NUP107|RELA",
    ] {
        assert_eq!(read_names(table), "BRAC1 EXOSC2 PSMA1 RELA", "{table}");
    }
    assert_eq!(read_names("MYCBP|MYC binding protein/RELA|RELA proto-oncogene"), "MYCBP RELA");
    assert_eq!(read_names("1/2/99"), "1 2 99");
    assert_eq!(read_names("EntrezID|count/1|7/2|8"), "1 2");
    assert_eq!(read_names(",Gene stable ID,NCBI gene ID/0,ENSG1,5.0/1,ENSG2,/2,ENSG3,7.0"), "5 7");
    let column = |name: &str| ListOptions { column: Some(name.into()), ..ListOptions::default() };
    assert_eq!(read_with("up|down/RELA|PSMA1/EXOSC2", column("Down")).unwrap().names, ["PSMA1"]);
    assert_mentions(
        &read_with("up|down/RELA|PSMA1", column("down2")).unwrap_err().to_string(),
        &["no column"],
    );
    assert_mentions(
        &read_with("gene|down/RELA|PSMA1", column("3")).unwrap_err().to_string(),
        &["gene, down"],
    );
}

#[test]
fn a_protein_group_is_one_observation() {
    for table in [
        "RELA/OLD1;EXOSC2;PSMA1/MYC",
        "gene|fc/RELA|1.5/OLD1;EXOSC2;PSMA1|2.5/MYC|3.5",
        "id,gene,fc/P1;P2,RELA;NUP107,1.5/P3;P4,OLD1;EXOSC2,2.5/P5,MYC,3.5",
    ] {
        assert_eq!(read_names(table), "RELA EXOSC2 MYC", "{table}");
    }
}

#[test]
fn scores_come_with_their_genes() {
    let scored = |name: &str| ListOptions { score_column: Some(name.into()), ..ListOptions::default() };
    let list = read_with("logFC|stat/RELA|1|2,5/MYC|2|NA/PSMA1|3|-Inf", scored("stat")).unwrap();
    assert_eq!(list.scores, [("RELA".into(), 2.5), ("PSMA1".into(), f64::NEG_INFINITY)]);
    assert_eq!((list.missing_score_count, list.numeric_columns.join(" ")), (1, "logFC stat".into()));
    assert_eq!(read_with("1|3/2|4", scored("2")).unwrap().scores, [("1".into(), 3.0), ("2".into(), 4.0)]);
    assert_mentions(&read_with("gene|a|b/MYC|1|2", scored("c")).unwrap_err().to_string(), &["a, b"]);
}

#[test]
fn saints_preys_are_filtered_and_selected_by_gene_label_or_condition() {
    let table = SAINT.replace('|', ":");
    let select = |bait: Option<&str>, column: Option<&str>| {
        let (baits, column) = (Vec::from_iter(bait.map(String::from)), column.map(String::from));
        read_with(&table, ListOptions { baits, column, ..ListOptions::default() })
    };
    for column in [None, Some("PreyGene"), Some("2")] {
        assert_eq!(select(None, column).unwrap().names, ["ADA1", "SCA2"]);
    }
    for (bait, reported, row_count) in
        [("kin1", "KIN1", 3), ("Kin1_HeLa", "Kin1_HeLa", 2), ("hela", "Kin1_HeLa", 2)]
    {
        let list = select(Some(bait), None).unwrap();
        assert_eq!(list.baits, [(reported.into(), vec!["ADA1".into()])].into());
        assert_eq!(list.observations.len(), row_count);
    }
    assert_mentions(&select(Some("other"), None).unwrap_err().to_string(), &["BirA_KIN1"]);
    let filtered = ListOptions { max_bfdr: Some(0.01), ..ListOptions::default() };
    assert_mentions(&read_with("RELA/MYC", filtered).unwrap_err().to_string(), &["does not apply"]);
}
