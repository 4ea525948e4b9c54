//! Ordinary files of neighbouring tools.

use asmodel_inputs::load;

use crate::harness::*;

#[test]
fn text_may_begin_as_an_archive_does() {
    for gene in ["BZZ1", "BZh91", "PKC1"] {
        assert_eq!(read(format!("{gene}\tZ1\n")), format!("{gene}-Z1"));
    }
    assert_refused(b"\xfd7zXZ\0\0\x04", &["unpack xz"]);
}

#[test]
fn orthofinders_groups_link_their_species() {
    for table in [
        "HOG\tOG\tGene Tree Parent Clade\tone\ttwo\nN0.HOG0000000\tOG0000000\tn0\ty\th, i\nN0.HOG0000001\tOG0000000\t-\tz\t\n",
        "OG0000000: h i y\nOG0000001: z\n",
        "Orthogroup\tone\ttwo\nOG0000000\ty\th, i\n",
    ] {
        assert_eq!(links(&join(&["y z\n", "h i\n"], &[table]).unwrap()), "y-h:1 y-i:1", "{table}");
    }
}

#[test]
fn a_title_that_blast_shortened_still_hits_itself() {
    let own = |title: &str, id: &str| hits(&format!("{id} {id} 200")).replacen(id, title, 1);
    let table = own("sp|P10001|A_YEAST", "P10001")
        + &own("sp|Q20001|A_HUMAN", "Q20001")
        + &hits("sp|P10001|A_YEAST Q20001 100");
    assert_eq!(
        links(&join(&["P10001 P10002\n", "Q20001 Q20002\n"], &[&table]).unwrap()),
        "P10001-Q20001:0.5"
    );
}

#[test]
fn the_isoforms_of_any_database_join_their_gene() {
    for title in [
        "ENSP0000000000@.3 pep chromosome:GRCh38:1:1:2:1 gene:ENSG00000000007.5 gene_symbol:ABC1 description:x",
        "NP_00000@.1 ABC1 [organism=Homo sapiens] [GeneID=7] [isoform=@]",
        "lcl|NC_1.1_prot_NP_00000@.1_@ [gene=ABC1] [locus_tag=b0007] [protein_id=NP_00000@.1]",
        "SPAC1.07c.@:pep ABC1|a transporter",
        "sp|P10001-@|ABC1_HUMAN Isoform @ OS=Homo sapiens OX=9606 GN=ABC1",
    ] {
        let titles = ["1", "2"].map(|isoform| title.replace('@', isoform));
        let second = titles[1].split(' ').next().unwrap();
        let folder = Folder::new();
        let mut request = folder.request(&["y z\n", "ABC1 h\n"], &[&format!("y\t{second}\t0.5\n")]);
        request.fasta =
            vec![folder.write("own.fa", format!(">{}\nGTGG\n>{}\nMKWVFEELH\n", titles[0], titles[1]))];
        let loaded = load(&request).unwrap();
        assert_eq!(links(&loaded), "y-ABC1:0.5", "{title}");
        assert_eq!(loaded.joint.proteins()[2].symbol, "ABC1", "{title}");
    }
}

#[test]
fn older_bioplex_is_weighted_by_its_probability() {
    for titles in ["p(Wrong)\tp(No Interaction)\tp(Interaction)", "pWrong\tpNoInt\tpInt"] {
        let header = format!("Gene A\tGene B\tUniprot A\tUniprot B\tSymbol A\tSymbol B\t{titles}\n");
        assert_eq!(read(header + "1\t2\tUNKNOWN\tP00002\tABC\tXYZ\t1e-6\t0.25\t0.75\n"), "ABC-XYZ:0.75");
    }
}

#[test]
fn an_alias_of_strings_has_the_kind_that_its_source_gives() {
    let folder = Folder::new();
    let mut request = folder.request(&["9606.ENSP1 9606.ENSP2 900\n"], &[]);
    let aliases = "#string_protein_id\talias\tsource\n9606.ENSP1\tH2BC11\tEnsembl_HGNC_symbol\n9606.ENSP1\tP06899\tUniProt_AC\n";
    request.reading.id_maps = vec![folder.write("aliases.txt", aliases)];
    request.reading.network.identifier = Some(asmodel_formats::Identifier::Uniprot);
    let joint = load(&request).unwrap().joint;
    assert_eq!((joint.name(1), &*joint.proteins()[1].symbol), ("P06899", "H2BC11"));
}
