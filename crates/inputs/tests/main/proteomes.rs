//! Proteins without an interaction, and species without a network.

use asmodel_inputs::{Data, Error, Loaded, Request, load};

use crate::harness::*;

pub fn text(contents: &str) -> Data {
    Data::Text(contents.as_bytes().into())
}

pub fn request(networks: &[(&str, &str)], proteomes: &[(&str, &str)], similarity: &[&str]) -> Request {
    let mut request = Request::default();
    networks.iter().for_each(|(name, contents)| request.add_network(name, text(contents)));
    proteomes.iter().for_each(|(name, contents)| request.add_proteome(name, text(contents)));
    similarity.iter().for_each(|contents| request.add_similarity(text(contents)));
    request
}

/// Each member's proteins, those without an interaction in brackets, as in `one: a b [c]`.
pub fn format_members(Loaded { joint, .. }: &Loaded) -> String {
    let format_node = |node| {
        if joint.is_networked(node) { joint.name(node).into() } else { format!("[{}]", joint.name(node)) }
    };
    let members = joint.networks().iter().map(|member| {
        format!("{}: {}", member.name, Vec::from_iter(member.nodes.clone().map(format_node)).join(" "))
    });
    Vec::from_iter(members).join("; ")
}

fn load_members(networks: &[(&str, &str)], proteomes: &[(&str, &str)]) -> Result<String, Error> {
    load(&request(networks, proteomes, &[])).map(|loaded| format_members(&loaded))
}

#[test]
fn a_proteome_completes_the_first_network_of_its_species() {
    let networks = [("one", "b d\nd f\n"), ("two", "b d\nd g\n"), ("other", "X Y\n")];
    let similarity = ["a X 0.5\nb Y 0.25\n"];
    let completed = load(&request(&networks, &[("TWO", "a\nb\nd\ne\nF\ng\n")], &similarity)).unwrap();
    assert_eq!(format_members(&completed), "one: [a] b d [e] f; two: b d g; other: X Y");
    assert_eq!(links(&completed), "a-X:0.5 b-b:1 b-Y:0.25 d-d:1 b-Y:0.25");
    assert_eq!(
        Vec::from_iter(completed.joint.networks().iter().map(|member| member.has_proteome)),
        [true, true, false]
    );
    let (networked, nodes) = completed.joint.networked();
    assert_eq!(*networked, load(&request(&networks, &[], &similarity)).unwrap().joint);
    assert_eq!(nodes, [1, 2, 4, 5, 6, 7, 8, 9]);
}

#[test]
fn species_without_a_network_are_linked_only_to_networks() {
    let networks = [("n1", "A B\n"), ("n2", "C D\n")];
    let groups = "Orthogroup\tn1\tn2\tp\tq\nOG0000001\tA\tC\tp1\tq1\nOG0000002\tB\t\t\tq2\n";
    let loaded = load(&request(&networks, &[("p", "p1\np2\n"), ("q", "q1\nq2\n")], &[groups])).unwrap();
    assert_eq!(format_members(&loaded), "n1: A B; n2: C D; p: [p1] [p2]; q: [q1] [q2]");
    assert_eq!(links(&loaded), "A-C:1 A-p1:1 A-q1:1 B-q2:1 C-p1:1 C-q1:1");
    assert_eq!((loaded.joint.networked().0.networks().len(), &*warnings(&loaded)), (2, ""));
}

#[test]
fn species_without_a_similarity_are_reported() {
    let networks = [("n1", "A B\n"), ("n2", "C D\n")];
    let loaded = load(&request(&networks, &[("p", "p1\n"), ("q", "q1\n")], &["A C 1\nA p1 1\n"])).unwrap();
    assert_mentions(&warnings(&loaded), &["nothing links q", "no similarity between \"n2 and p\""]);
}

#[test]
fn a_gene_is_one_protein_under_the_kind_of_name_that_its_network_shows() {
    let entry = |header: &str| format!(">{header}\nMKTAYIAKQRQISFVKSHFSRQ\n");
    let headers = [
        "sp|P00001|A_X GN=AAA",
        "sp|P00001-2|A_X GN=AAA",
        "tr|Q00009|Q00009_X GN=CCC",
        "sp|P00002|B_X GN=BBB",
        "sp|P00003|C_X GN=CCC",
        "tr|Q00004|Q00004_X unnamed",
    ];
    let fasta = &headers.map(entry).concat();
    assert_eq!(load_members(&[("n", "AAA BBB\n")], &[("n", fasta)]).unwrap(), "n: AAA BBB [CCC] [Q00004]");
    assert_eq!(
        load_members(&[("n", "P00001 P00002\n")], &[("n", fasta)]).unwrap(),
        "n: P00001 P00002 [P00003] [Q00004]"
    );
}

#[test]
fn a_label_of_species_names_a_proteome() {
    for labels in ["yeast,yeast", "yeast,yeast,new"] {
        let mut request =
            request(&[("one", "a b\n"), ("two", "b c\n")], &[("Yeast", "a\nb\nc\nd\n"), ("new", "x\n")], &[]);
        request.species = labels.parse().unwrap();
        assert_eq!(format_members(&load(&request).unwrap()), "one: a b [d]; two: b c; new: [x]");
    }
}

#[test]
fn a_list_is_read_as_users_save_it() {
    for list in
        ["a\r\nb\r\n\r\nc", "\u{feff}\"a\"\n\"b\"\n\"c\"\n", "# all\na,\nb,\nc,\nc,\n", " a \t\nb\nc\n"]
    {
        assert_eq!(load_members(&[("n", "a b\n")], &[("n", list)]).unwrap(), "n: a b [c]", "{list:?}");
    }
}

#[test]
fn an_unusable_proteome_is_refused_with_its_cause() {
    let with = |proteomes: &[(&str, &str)]| load_members(&[("n", "a b\n")], proteomes);
    assert_fails(with(&[("n", "P1\nP2\n")]), &["names only 0", "\"P1\"", "id-map"]);
    assert_fails(with(&[("p", "x\ny\tz\n")]), &["line 2", "one protein name a line"]);
    assert_fails(with(&[("p", "\n")]), &["no proteins"]);
    assert_fails(with(&[("p", "=1+1\n")]), &["formula"]);
    assert_fails(with(&[("p", "x\n"), ("P", "y\n")]), &["two proteomes are named"]);
    assert_fails(with(&[("../p", "x\n")]), &["cannot be a file's name"]);
    let misnamed = load(&request(&[("n", "a b\n")], &[("p", "a\nb\nc\n")], &[])).unwrap();
    assert_mentions(&warnings(&misnamed), &["taken for a species with no network", "n="]);
}

#[test]
fn hits_within_a_network_are_paralogs_and_no_links() {
    let loaded = load(&request(&[("n", "a b\nb c\n")], &[], &[&hits("a c 50, a a 90, a x 50")])).unwrap();
    assert_eq!(Vec::from_iter(asmodel_graph::edges(loaded.joint.paralogs().unwrap())), [(0, 2, 1.0)]);
    assert_eq!((&*links(&loaded), &*warnings(&loaded)), ("", ""));
}

#[test]
fn hits_that_contradict_the_sequences_of_a_proteome_are_not_used() {
    // Protein n has 10 n residues, a self score of about 19 n bits, and a hit of 12 n.
    let fasta: String =
        (1..=100).map(|number| format!(">p{number}\n{}\n", "MK".repeat(5 * number))).collect();
    let load_with_names = |rename: fn(usize) -> usize| {
        let rows = (1..=100).map(|number| {
            format!("p{} Y{number} {}, Y{number} Y{number} {}", rename(number), 12 * number, 19 * number)
        });
        load(&request(&[("n", &path("Y", 100))], &[("p", &fasta)], &[&hits(&Vec::from_iter(rows).join(","))]))
            .unwrap()
    };
    assert_eq!(load_with_names(|number| number).summary.links, 100);
    let permuted = load_with_names(|number| 101 - number);
    assert_eq!(permuted.summary.links, 0);
    assert_mentions(&warnings(&permuted), &["not a search of those sequences", "self score"]);
}

#[test]
#[ignore = "needs DIAMOND"]
fn species_that_name_their_proteins_alike_are_each_searched_against_the_network() {
    let sequence = |seed: u64| {
        let states = std::iter::successors(Some(seed), |state| {
            Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1))
        });
        states
            .skip(2)
            .take(200)
            .map(|state| char::from(b"ACDEFGHIKLMNPQRSTVWY"[(state >> 33) as usize % 20]))
            .collect::<String>()
    };
    let fasta = |seeds: [u64; 3]| {
        (1..).zip(seeds).map(|(number, seed)| format!(">g{number}\n{}\n", sequence(seed))).collect::<String>()
    };
    let [own, p, q] = [[1, 2, 3], [1, 3, 4], [2, 4, 5]].map(fasta);
    let Loaded { joint, summary } =
        load(&request(&[("n", "g1 g2\n")], &[("n", &own), ("p", &p), ("q", &q)], &[])).unwrap();
    let label = |node: u32| {
        format!("{}:{}", joint.networks()[joint.network_of(node as usize)].name, joint.name(node as usize))
    };
    let links =
        asmodel_graph::edges(joint.similarity()).map(|(u, v, _)| format!("{}-{}", label(u), label(v)));
    assert_eq!(Vec::from_iter(links), ["n:g1-p:g1", "n:g2-q:g1", "n:g3-p:g2"]);
    assert_eq!(summary.files.iter().filter(|file| file.path.contains("diamond-")).count(), 2);
}
