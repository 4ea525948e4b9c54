//! Joining different kinds of name.

use asmodel_formats::Identifier;
use asmodel_inputs::{Loaded, Reading, Request, load, read_network};

use crate::biogrid::{YEAST, row, table};
use crate::harness::*;

fn mapped(networks: &[&str], similarity: &[&str], maps: &[&str]) -> Loaded {
    let folder = Folder::new();
    let mut request = folder.request(networks, similarity);
    request.reading.id_maps = folder.write_all("map", maps);
    load(&request).unwrap()
}

/// <https://github.com/soedinglab/MMseqs2/issues/793>
#[test]
fn fasta_titles_isoforms_and_versions_match_plain_identifiers() {
    for name in ["sp|P04637|P53_HUMAN", "P04637-2", "uniprotkb:P04637", "P04637.4"] {
        let table = hits(&format!("y {name} 50, y y 100, {name} {name} 100"));
        assert_eq!(links(&join(&["y z\n", "P04637 Q00987\n"], &[&table]).unwrap()), "y-P04637:0.5");
    }
}

#[test]
fn official_names_beat_synonyms_and_an_ambiguous_one_is_reported() {
    let linked = |rows: &[_], name: &str| {
        join(&[&table(rows), "h i\n"], &[&format!("{name} h 0.5\nGENEb i 1\n")]).unwrap()
    };
    let (ab, bz) = (row('a', 'b', YEAST), row('b', 'z', YEAST));
    assert_eq!(links(&linked(&[ab], "ORFa")), "GENEa-h:0.5 GENEb-i:1");
    assert_eq!(links(&linked(&[ab], "OLDa")), "GENEa-h:0.5 GENEb-i:1");
    assert_eq!(links(&linked(&[ab, bz], "GENEz")), "GENEb-i:1 GENEz-h:0.5");
    let ambiguous = linked(&[ab], "GENEz");
    assert_eq!(links(&ambiguous), "GENEb-i:1");
    assert_mentions(&warnings(&ambiguous), &["GENEz", "several proteins"]);
}

pub const MAPS: [&str; 6] = [
    "symbol\tentrez\tuniprot\nTP53\t7157\tK7PPA8|P04637\n",
    "TP53,P04637\n",
    "P04637\tUniProtKB-ID\tP53_HUMAN\nP04637\tGene_Name\tTP53\nK7PPA8\tUniProtKB-ID\tK7PPA8_HUMAN\nK7PPA8\tGene_Name\tTP53\n",
    "From\tEntry\tReviewed\tGene Names\n7157\tP04637\treviewed\tTP53 P53\n",
    "!gaf-version: 2.2\nUniProtKB\tP04637\tTP53\tenables\tGO:0003677\tPMID:1\tIDA\t\tF\t\tP53\tprotein\ttaxon:9606\t20200101\tX\n",
    ">sp|P04637|P53_HUMAN Cellular tumor antigen p53 OS=Homo sapiens OX=9606 GN=TP53\nMEEPQSDPSV\n",
];

#[test]
fn each_kind_of_map_joins_hits_to_a_network() {
    for map in MAPS {
        let loaded = mapped(&["y z\n", "TP53 MDM2\n"], &["y sp|P04637|P53_HUMAN 0.5\n"], &[map]);
        assert_eq!(links(&loaded), "y-TP53:0.5", "{map}");
    }
}

#[test]
fn the_titles_of_a_fasta_file_serve_as_a_map() {
    let folder = Folder::new();
    let request = folder.request(&["y z\n", "TP53 MDM2\n"], &["y P04637 0.5\n"]);
    assert_eq!(
        links(&load(&Request { fasta: folder.write_all("fasta", &MAPS[5..]), ..request }).unwrap()),
        "y-TP53:0.5"
    );
}

const STRING_LINKS: &str = "protein1 protein2 combined_score\n9606.ENSP01 9606.ENSP02 900\n";
const STRING_INFO: &str = "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n\
    9606.ENSP01\tTP53\t393\tA tumour suppressor\n9606.ENSP02\tMDM2\t491\tA ligase\n";

#[test]
fn maps_chain_in_either_order_and_join_networks_of_one_species() {
    for maps in [[STRING_INFO, MAPS[0]], [MAPS[0], STRING_INFO]] {
        assert_eq!(links(&mapped(&[STRING_LINKS, "P04637 Q09472\n"], &[], &maps)), "9606.ENSP01-P04637:1");
    }
}

#[test]
fn a_map_can_supply_the_names_shown() {
    let folder = Folder::new();
    let mut reading = Reading::default();
    reading.network.identifier = Some(Identifier::Symbol);
    let links = folder.write("links.txt", STRING_LINKS);
    assert_fails(read_network(&links, &reading), &["no symbol names", "`id-map"]);
    reading.id_maps = folder.write_all("info", &[STRING_INFO]);
    assert_eq!(show(&read_network(&links, &reading).unwrap()), "MDM2-TP53:900");
}

#[test]
fn a_name_with_two_entries_gets_neither() {
    let loaded =
        mapped(&["P62805 P04637\n"], &[], &["symbol\tuniprot\nH4C1\tP62805\nH4C2\tP62805\nTP53\tP04637\n"]);
    assert!(loaded.joint.proteins().iter().map(|protein| &protein.aliases).eq(&[vec!["TP53"], vec![]]));
    assert_mentions(&warnings(&loaded), &["P62805", "several entries"]);
}

#[test]
fn a_map_of_one_species_lends_nothing_to_another() {
    let map: String = (1..20)
        .map(|number| format!("H{number}\tP{number:05}\n"))
        .chain(["RAD51\tQ06609\n".into()])
        .collect();
    let loaded = mapped(&[&(path("Y", 20) + "RAD51\tY1\n")], &[], &[&map]);
    assert!(loaded.joint.proteins().iter().all(|protein| protein.aliases.is_empty()));
}

#[test]
fn one_proteome_lends_nothing_to_the_network_of_another() {
    let folder = Folder::new();
    let mut request = folder.request(&["YER095W YER179W\n", "RAD51 DMC1\n"], &["YER095W DMC1 0.5\n"]);
    let yeast = ">YER095W RAD51 SGDID:S1\nMKV\n>YER179W DMC1 SGDID:S2\nMKW\n";
    request.fasta = folder.write_all("fasta", &[yeast, ">RAD51\nMKLLA\n>DMC1\nMKIWW\n"]);
    let loaded = load(&request).unwrap();
    assert!(loaded.joint.proteins()[2..4].iter().all(|protein| protein.aliases.is_empty()));
    assert!(!loaded.summary.species[0].same);
    assert_eq!(links(&loaded), "YER095W-DMC1:0.5");
}
