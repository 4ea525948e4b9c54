//! The benchmark cases, and samples of the files that databases publish.

use std::path::{Path, PathBuf};

use asmodel_formats::network::Options;
use asmodel_graph::packed::Content;
use asmodel_graph::{Hits, Network};
use asmodel_inputs::{Error, Inspection, Reading, Request, inspect, load, read_network};

use crate::harness::{Folder, assert_fails};

pub fn shared(name: &str) -> PathBuf {
    let beside_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    std::env::var_os("ASMODEL_SHARED").map_or_else(beside_checkout, PathBuf::from).join(name)
}

fn sample(name: &str, network: Options) -> Result<Inspection, Error> {
    inspect(&shared("formats").join(name), &Reading { network, ..Reading::default() })
}

fn request(networks: [&str; 2], similarity: &str) -> Request {
    let networks = networks.map(|name| shared(&format!("data/{name}.tsv")).into()).into();
    Request { networks, similarity: vec![shared(&format!("data/{similarity}.m8.gz"))], ..Request::default() }
}

/// Proteins and interactions, over all species.
fn size(inspection: &Inspection) -> (usize, usize) {
    let Content::Networks(networks) = &inspection.content else { panic!("not a network") };
    (networks.iter().map(Network::order).sum(), networks.iter().map(Network::size).sum())
}

fn table(name: &str) -> Hits {
    let Content::Hits(hits) = sample(name, Options::default()).unwrap().content else { panic!("not hits") };
    hits
}

#[test]
#[ignore = "needs the real data"]
fn the_benchmark_cases_have_the_oracles_counts() {
    for (networks, similarity, counts, one_species) in [
        (["yeast-dip", "yeast-biogrid-2011"], "yeast-yeast", [10_570, 76_949, 34_234], true),
        (["human-hprd", "human-pips"], "human-human", [12_127, 48_648, 109_089], true),
        (["yeast-dip", "human-hprd"], "yeast-human", [14_377, 54_066, 56_037], false),
        (["yeast-collins", "yeast-dip"], "yeast-yeast", [6_552, 26_275, 9_051], true),
        (["yeast-biogrid-2019", "human-biogrid-2019"], "yeast-human", [23_318, 438_384, 88_961], false),
    ] {
        let loaded = load(&request(networks, similarity)).unwrap();
        assert_eq!(
            [loaded.joint.order(), loaded.joint.interactions().nnz() / 2, loaded.summary.links],
            counts
        );
        assert_eq!(loaded.summary.species[0].same, one_species);
    }
}

#[test]
#[ignore = "needs the real data"]
fn self_scores_from_sequences_agree_with_diamonds() {
    let searched = request(["yeast-dip", "human-hprd"], "yeast-human");
    let file = std::fs::File::open(&searched.similarity[0]).unwrap();
    let text = std::io::read_to_string(flate2::read::MultiGzDecoder::new(file)).unwrap();
    let is_cross = |line: &&str| line.split('\t').next() != line.split('\t').nth(1);
    let folder = Folder::new();
    let similarity = vec![folder.write("cross.m8", Vec::from_iter(text.lines().filter(is_cross)).join("\n"))];
    let fasta = ["data/yeast.fasta.gz", "data/human.fasta.gz"].map(shared).into();
    let computed =
        load(&Request { similarity, fasta, ..searched.clone() }).unwrap().joint.similarity().clone();
    let searched = load(&searched).unwrap().joint.similarity().clone();
    assert_eq!(computed.indices(), searched.indices());
    let worst =
        computed.data().iter().zip(searched.data()).map(|(a, b)| (a / b - 1.0).abs()).fold(0.0, f64::max);
    assert!(worst < 0.01, "{worst}");
}

#[test]
#[ignore = "needs the real data"]
fn biogrid_samples_have_their_known_counts() {
    for (name, rows, with_rna, without) in [
        ("biogrid_tab3/indra_biogrid_test.tab3.txt", 50, 24, 22),
        ("biogrid_tab2/hsp82.tab2.txt", 1804, 364, 362),
        ("biogrid_tab2/emc2.tab2.txt", 99, 3, 2),
    ] {
        let found = sample(name, Options::default()).unwrap();
        let provenance = &found.file.provenance;
        assert_eq!((provenance.rows, size(&found).1), (rows, without));
        assert_eq!(provenance.dropped.values().sum::<u64>(), rows - without as u64);
        let physical = Options { assays: vec!["physical".into()], ..Options::default() };
        assert_eq!(size(&sample(name, physical).unwrap()).1, with_rna);
    }
}

#[test]
#[ignore = "needs the real data"]
fn other_network_samples_have_their_known_counts() {
    for (name, format, expected) in [
        ("biogrid_mitab/BIOGRID-ORGANISM-Bos_taurus-3.1.74.mitab", "PSI-MITAB", (18, 13)),
        ("dip_mitab/ccp_dip.txt", "PSI-MITAB", (5, 3)),
        ("intact_mitab/jami_mitab28.txt", "PSI-MITAB", (2, 1)),
        ("intact_mitab/orion_intact.zip", "PSI-MITAB", (8, 9)),
        ("intact_mitab/psimi_12167173_noHeader.txt", "PSI-MITAB", (6, 11)),
        ("intact_mitab/psimi_aspirin.tsv", "PSI-MITAB", (0, 0)),
        ("intact_mitab/psimi_onlyHeader.txt", "PSI-MITAB", (0, 0)),
        ("string/224308.protein.physical.links.full.v12.0.txt", "STRING", (900, 4624)),
        ("string/9606.protein.links.detailed.v12.0.txt.gz", "STRING", (4168, 4999)),
        ("hprd/BINARY_PROTEIN_PROTEIN_INTERACTIONS.txt", "HPRD", (8, 4)),
        ("bioplex/BioPlex_293T.one_row.tsv", "BioPlex", (2, 1)),
        ("huri/HI-II-14.tsv", "edge list", (4230, 13_944 - 517)),
        ("edge_list_bare_cr/hi-ii-14.txt", "edge list", (4224, 13_350)),
        ("mcl_abc/friends.abc", "edge list", (12, 20)),
        ("sif/multiWordProteinsFileTrailingSpaces.sif", "SIF", (28, 29)),
        ("leda_gw/yeast.gw", "LEDA", (2390, 16_127)),
        ("cytoscape_csv/galFiltered_default_edge.csv", "Cytoscape edge table", (330, 358)),
    ] {
        let found = sample(name, Options::default()).unwrap();
        assert_eq!((&*found.file.provenance.format, size(&found)), (format, expected), "{name}");
    }
}

#[test]
#[ignore = "needs the real data"]
fn search_samples_have_their_known_counts() {
    let distinct = |names: &[&str]| {
        let mut pairs = std::collections::BTreeSet::new();
        for hits in names.iter().map(|name| table(&format!("blast_tab/{name}"))) {
            let names: Vec<_> = hits.names().map(String::from).collect();
            let ends =
                hits.pairs().map(|(u, v, _)| [u.min(v), u.max(v)].map(|end| names[end as usize].clone()));
            pairs.extend(ends.filter(|[u, v]| u != v));
        }
        pairs.len()
    };
    assert_eq!(distinct(&["orthofinder_Blast0_1.txt", "orthofinder_Blast1_0.txt"]), 870);
    assert_eq!(distinct(&["diamond-blastp-default.out"]), 171);
    assert_eq!(distinct(&["diamond-blastp-max-hsps.out"]), 845);
    assert_eq!(
        table("blast_tab/tab_2226_tblastn_010.txt").size(),
        table("blast_tab/tab_2226_tblastn_001.txt").size()
    );
    for name in ["blast_tab/diamond213_uniprot500.m8", "blast_tab/mmseqs14_uniprot500.m8"] {
        assert_eq!(table(name).self_scores().iter().filter(|&&score| score > 0.0).count(), 499);
    }
}

#[test]
#[ignore = "needs the real data"]
fn samples_that_are_not_networks_are_refused_by_name() {
    for (folder, kind) in [
        ("biogrid_not_interactions", "BioGRID"),
        ("complex_portal", "Complex Portal"),
        ("corum", "CORUM"),
        ("cyc2008", "CYC2008"),
        ("gaf", "GO annotation"),
        ("gene2go", "gene2go"),
        ("gmt", "gene sets"),
        ("matrix_market", "Matrix Market"),
        ("obo", "OBO"),
        ("orthologues", "`similarity"),
        ("blast_tab", "give it with"),
        ("uniprot_idmapping", "`id-map"),
    ] {
        for entry in shared("formats").join(folder).read_dir().unwrap() {
            assert_fails(
                read_network(&entry.unwrap().path(), &Reading::default()),
                &[kind, "not an interaction network"],
            );
        }
    }
}
