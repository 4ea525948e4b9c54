//! Annotations that are no GAF: gene sets, and tables of genes and terms.

use asmodel_inputs::curated::{Request, load};
use asmodel_inputs::{Error, Reading};

use crate::harness::*;

const OBO: &str = "[Term]\nid: GO:0000001\nname: ring\nis_a: GO:0000003\n\n[Term]\nid: GO:0000002\nname: lid\n\n\
                   [Term]\nid: GO:0000003\nname: barrel\n";

/// The tested terms, each with its proteins, in a network of G1 to G12.
fn terms(text: impl AsRef<[u8]>, obo: Option<&str>, min_ic: Option<f64>) -> Result<String, Error> {
    let (joint, folder) = (join(&[&path("G", 12)], &[]).unwrap().joint, Folder::new());
    let (annotations, ontology) =
        (vec![folder.write("terms.txt", text)], obo.map(|obo| folder.write("go.obo", obo)));
    let min_ic = min_ic.map(asmodel_options::NonNegative::literal);
    let enrichment =
        asmodel_inputs::curated::EnrichmentOptions { annotations, ontology, min_ic, ..Default::default() };
    let request = Request { enrichment, ..Request::default() };
    let annotations = load(&joint, &request, &Reading::default())?.remove(0).annotations.unwrap();
    let mut terms = std::collections::BTreeMap::<&str, Vec<_>>::new();
    for node in 0..12 {
        for &term in annotations.terms_of(node) {
            terms.entry(&annotations.term(term).name).or_default().push(joint.name(node as usize));
        }
    }
    Ok(Vec::from_iter(terms.iter().map(|(term, own)| format!("{term}: {}", own.join(" ")))).join("/"))
}

#[test]
fn plain_gene_sets_need_no_ontology_and_are_all_tested() {
    for text in [
        "ring\thttp://example.org\tG1\tG2\tG3\nlid\tna\tG3\tG4\n",
        "ring\t\tG1\tG2\tG3\nlid\t\tG3\tG4\tabsent\n",
        "G1\tring\nG2\tring\nG3\tring\nG3\tlid\nG4\tlid\n",
        "term,gene\nring,G1\nring,G2\nlid,G3\nring,G3\nlid,G4\n",
        "gene\tpathways\nG1\tring\nG2\tring\nG3\tring;lid\nG4\tlid\nG5\t\n",
    ] {
        for obo in [None, Some(OBO)] {
            assert_eq!(terms(text, obo, None).unwrap(), "lid: G3 G4/ring: G1 G2 G3", "{text}");
        }
        assert_eq!(terms(text, None, Some(0.5)).unwrap(), "lid: G3 G4");
    }
}

#[test]
fn go_terms_in_any_table_rise_through_the_ontology() {
    let mapper = "## a run\n#query\tseed_ortholog\tevalue\tDescription\tPreferred_name\tGOs\tEC\n\
                  G1\t1.a\t1e-9\tlike G9\tG7\tGO:0000001\t-\nG2\t1.b\t0.0\t-\t-\tGO:0000001,GO:0000002\t-\n\
                  G3\t1.c\t1e-7\t-\t-\t-\t-\n## 3 queries scanned\n";
    for text in [
        mapper,
        "G1\tGO:0000001\nG2\tGO:0000001, GO:0000002\n",
        "G1\tGO:0000001\nG2\tGO:0000001\tGO:0000002\n",
        "TAXON ID\tWITH/FROM\tREFERENCE\tGO EVIDENCE CODE\tGO TERM\tQUALIFIER\tSYMBOL\tGENE PRODUCT ID\tDB\n\
         7\tGO:0000002\tPMID:1\tIC\tGO:0000001\tpart_of\tG1\tP1\tUniProtKB\n\
         7\t\tPMID:1\tIDA\tGO:0000001\tpart_of\tG2\tP2\tUniProtKB\n\
         7\t\tPMID:1\tIDA\tGO:0000002\tpart_of\tG2\tP2\tUniProtKB\n",
        "Entry\tGene Names\tGene Ontology IDs\nP1\tG1 G9\tGO:0000001\nP2\tG2\tGO:0000001; GO:0000002\n",
        "hgnc_symbol\tgo_id\tgo_linkage_type\nG1\tGO:0000001\tIDA\nG2\tGO:0000001\tIDA\nG2\tGO:0000002\tIDA\nG3\tGO:0000002\tIPI\n",
        "GO:0000001\tG1\nGO:0000001\tG2\nGO:0000002\tG2\n",
        "GO:0000001\t\tG1\tG2\nGO:0000002\t\tG2\n",
        "G1\tmd5\t90\tPfam\tGO:0000001(InterPro)\nG2\tmd5\t80\tPfam\tGO:0000001(InterPro)|GO:0000002(PANTHER)\n",
        "Entry\tGene Ontology (GO)\nG1\tring [GO:0000001]\nG2\tring [GO:0000001]; lid [GO:0000002]\n",
        "Gene name,GO term accession,GO term evidence code\nG1,GO:0000001,IDA\nG2,GO:0000001,IEA\nG2,GO:0000002,IDA\n\
         G3,GO:0000002,IPI\nG4,,\n",
    ] {
        assert_eq!(terms(text, Some(OBO), Some(0.0)).unwrap(), "barrel: G1 G2/lid: G2/ring: G1 G2", "{text}");
    }
    assert_eq!(terms(mapper, None, None).unwrap(), "GO:0000001: G1 G2/GO:0000002: G2");
}

#[test]
fn what_cannot_be_tested_is_refused_by_cause() {
    let gaf = "DB\tG1\tG1\t\tGO:0000001\tREF:1\tIDA\t\tC\t\t\tprotein\ttaxon:7\n";
    assert_fails(terms(gaf, None, None), &["needs the ontology"]);
    assert_fails(terms("G1 G2 G3\nG4 G5\n", None, None), &["names no terms"]);
    assert_fails(terms("H1\tGO:0000001\nH2\tGO:0000001\n", Some(OBO), None), &["does not name", "H1"]);
    assert_fails(terms("G1\tGO:0000009\n", Some(OBO), None), &["has none of the terms"]);
}
