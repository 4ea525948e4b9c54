//! One species or several.

use asmodel_inputs::{Request, Source, SpeciesChoice, load};

use crate::biogrid::{HUMAN, YEAST, row, table};
use crate::harness::*;

/// Two networks that have only the spelling RAD51 in common.
fn namesakes() -> [String; 2] {
    ["Y", "H"].map(|stem| format!("{}RAD51\t{stem}1\n", path(stem, 20)))
}

#[test]
fn one_species_is_joined_by_name_with_or_without_hits() {
    let networks = ["a b\nb c\n", "a c\nc d\n"];
    assert_eq!(links(&join(&networks, &[]).unwrap()), "a-a:1 c-c:1");
    assert_eq!(links(&join(&networks, &["a c 0.5\n"]).unwrap()), "a-a:1 a-c:0.5 c-a:0.5 c-c:1");
}

#[test]
fn two_species_are_never_linked_by_name() {
    let [yeast, human] = namesakes();
    let cross = "Y1 H1 50, Y1 Y1 100, H1 H1 100, RAD51 RAD51 100";
    let loaded = join(&[&yeast, &human], &[&hits(cross)]).unwrap();
    assert!(!loaded.summary.species[0].same);
    assert_eq!(links(&loaded), "Y1-H1:0.5");
    let with_hits = hits(&format!("{cross}, RAD51 RAD51 75 ~, RAD51 H1 25"));
    assert_eq!(
        links(&join(&[&yeast, &human], &[&with_hits]).unwrap()),
        "RAD51-H1:0.25 RAD51-RAD51:0.75 Y1-H1:0.5"
    );
}

#[test]
fn namesakes_take_their_own_species_self_score() {
    let [yeast, human] = namesakes();
    let tables = ["RAD51 RAD51 50 ~", "Y1 Y1 9, RAD51 RAD51 100", "H1 H1 9, RAD51 RAD51 400"].map(hits);
    let loaded = join(&[&yeast, &human], &tables.each_ref().map(String::as_str)).unwrap();
    assert_eq!(links(&loaded), "RAD51-RAD51:0.25");
}

#[test]
fn a_name_of_either_species_is_reported_and_not_guessed() {
    let [yeast, human] = namesakes();
    let loaded = join(&[&yeast, &human], &["Y1 H1 0.5\nH2 H3 0.5\nRAD51 H4 0.5\n"]).unwrap();
    assert_eq!(links(&loaded), "Y1-H1:0.5");
    assert_eq!(loaded.summary.similarity[0].dropped_pairs["species unclear"], 1);
}

#[test]
fn orthologues_named_alike_are_told_by_their_hits() {
    let table = hits("A A 100, B B 100, A A 50 ~, B B 25 ~");
    assert_eq!(links(&join(&["A B\n", "A B\n"], &[&table]).unwrap()), "A-A:0.5 B-B:0.25");
}

#[test]
fn letter_case_tells_symbols_apart_but_not_systematic_names() {
    assert_eq!(
        links(&join(&["BRCA1 BARD1\n", "Brca1 Bard1\n"], &["BRCA1 Brca1 0.5\n"]).unwrap()),
        "BRCA1-Brca1:0.5"
    );
    assert_eq!(links(&join(&["yal001c ybr123c\n", "YAL001C YDR362C\n"], &[]).unwrap()), "yal001c-YAL001C:1");
}

#[test]
fn taxids_decide_and_the_user_overrules_them() {
    let folder = Folder::new();
    let request = folder.request(&[&table(&[row('a', 'b', YEAST)]), &table(&[row('a', 'b', HUMAN)])], &[]);
    let loaded = load(&request).unwrap();
    assert_eq!((&*links(&loaded), &*loaded.summary.species[0].reason), ("", "taxids 559292 and 9606"));
    let overruled = load(&Request { species: SpeciesChoice::Same, ..request.clone() }).unwrap();
    assert_eq!(links(&overruled), "GENEa-GENEa:1 GENEb-GENEb:1");
    assert_fails(
        load(&Request { species: "x,y,z".parse().unwrap(), ..request }),
        &["each of the 2 networks"],
    );
}

#[test]
fn a_network_without_a_taxid_does_not_merge_two_species() {
    let [yeast, human] = [YEAST, HUMAN].map(|taxid| table(&[row('a', 'b', taxid)]));
    let joint = join(&[&yeast, &human, "GENEa GENEb\nGENEb GENEc\n"], &[]).unwrap().joint;
    assert_ne!(joint.networks()[0].species, joint.networks()[1].species);
}

#[test]
fn one_dump_gives_a_network_for_each_taxid() {
    let folder = Folder::new();
    let dump = folder.write("ALL-5.0.1.tab2.txt", table(&[row('a', 'b', YEAST), row('c', 'd', HUMAN)]));
    let names = |networks: Vec<Source>| {
        let mut request = Request { networks, ..Request::default() };
        request.reading.network = taxids(&[YEAST, HUMAN]);
        Vec::from_iter(
            load(&request).unwrap().joint.networks().iter().map(|member| (member.name.clone(), member.taxid)),
        )
    };
    assert_eq!(
        names(vec![(&dump).into()]),
        [("ALL-5.0.1-559292".into(), Some(YEAST)), ("ALL-5.0.1-9606".into(), Some(HUMAN))]
    );
    let named = ["yeast", "human"].map(|name| format!("{name}={}", dump.display()).into());
    assert_eq!(names(named.into()), [("yeast".into(), Some(YEAST)), ("human".into(), Some(HUMAN))]);
}

#[test]
fn networks_never_share_a_name() {
    let folder = Folder::new();
    let [one, two] = ["one/net.tsv.gz", "two/NET.csv"].map(|name| folder.write(name, "a b\n"));
    let names = |networks: [Source; 2]| {
        let joint = load(&Request { networks: networks.into(), ..Request::default() })?.joint;
        Ok(Vec::from_iter(joint.networks().iter().map(|member| member.name.clone())))
    };
    assert_eq!(names([(&one).into(), (&two).into()]).unwrap(), ["net", "NET-2"]);
    let named = |name: &str| Source { name: Some(name.into()), path: two.clone() };
    assert_eq!(names([(&one).into(), named("net")]).unwrap(), ["net-2", "net"]);
    assert_fails(names([named("x"), named("X")]), &["two networks are named"]);
    assert_fails(names([named("x"), named("../y")]), &["cannot be a file's name"]);
}

#[test]
fn all_taxids_are_those_with_enough_interactions() {
    let star = |taxid, leaf_count| {
        ('A'..='Z').chain('b'..='z').take(leaf_count).map(move |leaf| row('a', leaf, taxid))
    };
    let rows: Vec<_> = star(YEAST, 30).chain(star(HUMAN, 40)).chain(star(7227, 29)).collect();
    let folder = Folder::new();
    let mut request = folder.request(&[&table(&rows)], &[]);
    request.reading.network = taxids(&[asmodel_formats::network::ALL_TAXA]);
    let joint = load(&request).unwrap().joint;
    assert_eq!(
        Vec::from_iter(joint.networks().iter().map(|member| &*member.name)),
        ["net0-9606", "net0-559292"]
    );
    request.networks = vec![folder.write("small.txt", table(&rows[70..])).into()];
    assert_fails(load(&request), &["no species with 30 or more interactions"]);
}

#[test]
fn a_synonym_in_one_network_renames_the_protein_in_another() {
    let dump = table(&[row('a', 'b', HUMAN), row('b', 'c', HUMAN)]);
    assert_eq!(
        links(&join(&["OLDa GENEb\nGENEb GENEc\n", &dump], &[]).unwrap()),
        "GENEa-GENEa:1 GENEb-GENEb:1 GENEc-GENEc:1"
    );
}
