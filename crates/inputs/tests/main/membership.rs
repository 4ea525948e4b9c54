//! Clusters and references, in the layouts that other tools write.

use asmodel_formats::text::Error;
use asmodel_inputs::curated::read_clusters;

use crate::harness::*;

const NETWORK: &str = "AA1\tAA2\nAA2\tAA3\nAA3\tBB1\nBB1\tBB2\nBB2\tBB3\nBB3\tXX1\nXX1\tXX2\nXX2\tXX3\n";
const RIGHT: &str = "AA1 AA2 AA3/BB1 BB2 BB3";

fn clusters_of(network: &str, contents: impl AsRef<[u8]>) -> Result<String, Error> {
    let (joint, folder) = (join(&[network], &[]).unwrap().joint, Folder::new());
    let path = folder.write("clusters.txt", contents);
    let clusters = read_clusters(&path, &joint, 0, &Default::default())?;
    clusters.check_size(&path, 3)?;
    let show =
        |nodes: &Vec<u32>| Vec::from_iter(nodes.iter().map(|&node| joint.name(node as usize))).join(" ");
    Ok(Vec::from_iter(clusters.members.iter().filter(|nodes| !nodes.is_empty()).map(show)).join("/"))
}

#[track_caller]
fn assert_right(text: &str) {
    assert_eq!(clusters_of(NETWORK, text).as_deref(), Ok(RIGHT), "{text}");
}

/// A row for each protein, with `@` for its name, `$` for its label and `%` for the row's number.
fn rows(header: &str, row: &str, labels: [&str; 3]) -> String {
    let proteins = ["AA", "BB", "XX"]
        .into_iter()
        .zip(labels)
        .flat_map(|(stem, label)| (1..4).map(move |n| (format!("{stem}{n}"), label)));
    let line = |(at, (name, label)): (usize, (String, &str))| {
        row.replace('@', &name).replace('$', label).replace('%', &at.to_string()) + "\n"
    };
    header.to_owned() + &String::from_iter(proteins.enumerate().map(line))
}

#[test]
fn a_label_for_no_cluster_makes_none() {
    for none in ["-1", "-1.0", "NA", "nan", "", "unassigned", "Unclustered", "noise", "None", "-", "<NA>"] {
        for (header, row) in
            [("", "@\t$"), ("gene,cluster\n", "@,$"), ("", "$\t@"), ("id;__mclCluster\n", "@;$")]
        {
            assert_right(&rows(header, row, ["0", "1", none]));
            assert_right(&rows(header, row, ["first one", "second one", none]));
        }
    }
    assert_right(&rows("probe,moduleColor\n", "@,$", ["turquoise", "blue", "grey"]));
}

#[test]
fn tables_of_one_protein_a_row_are_read_whatever_their_titles() {
    for (header, row) in [
        ("genes,cluster\n", "@,$"),
        (",0\n", "@,$"),
        (",gene,label\n", "%,@,$"),
        ("\"gene\" \"cluster\"\n", "\"%\" \"@\" $"),
        ("\"x\"\n", "\"@\" $"),
        ("Id,Label,modularity_class\n", "@,@,$"),
        ("node,label,community\n", "9%,@,$"),
        ("# node_id module flow\n", "@ $ 0.0%5"),
        ("SUID,degree,name,__glayCluster,selected\n", "7%,2,@,$,false"),
        ("#clustering method\tcluster number\tgene count\tprotein name\n", "MCL\t$\t3\t@"),
        ("", "@\t$.0\t0.9%1"),
    ] {
        assert_right(&rows(header, row, ["1", "2", "-1"]));
    }
    for (form, bytes) in as_users_save_it(&rows("", "@\t$", ["ring", "lid", "NA"])) {
        assert_eq!(clusters_of(NETWORK, bytes).as_deref(), Ok(RIGHT), "{form}");
    }
}

#[test]
fn lists_are_read_with_or_without_their_names() {
    for text in [
        "ring\tAA1;AA2;AA3\nlid\tBB1;BB2;BB3\n",
        "AA1 complex,AA1;AA2;AA3\nthe lid,BB1;BB2;BB3\n".replace("AA1 complex", "the ring").as_str(),
        "AA1 complex\tAA1, AA2, AA3\nBB1 complex\tBB1, BB2, BB3\nunassigned\tXX1, XX2, XX3\n",
        "AA1|AA2|AA3\tring\nBB1|BB2|BB3\tlid\n",
        "0: AA1 AA2 AA3\n1: BB1 BB2 BB3\n-1: XX1 XX2 XX3\n",
        "Cluster 1: AA1, AA2, AA3\nCluster 2: BB1, BB2, BB3\n",
        "['AA1', 'AA2', 'AA3']\n['BB1', 'BB2', 'BB3']\n",
        ",nodes\n0,\"['AA1', 'AA2', 'AA3']\"\n1,\"['BB1', 'BB2', 'BB3']\"\n",
        "MCODE App Results\nDate: today\n\nParameters:\n   Haircut: true\nCluster\tScore (Density*#Nodes)\tNodes\tEdges\tNode IDs\n\
         1\t3\t3\t3\tAA1, AA2, AA3\n2\t3\t3\t3\tBB1, BB2, BB3\n",
        "HuMAP2_ID,Confidence,Uniprot_ACCs,genenames\nH_0,1,P1 P2 P3,AA1 AA2 AA3\nH_1,1,P4 P5 P6,BB1 BB2 BB3\n",
        "AA1\tAA1\nAA1\tAA2\nAA1\tAA3\nBB2\tBB1\nBB2\tBB2\nBB2\tBB3\n",
        "AA1\nAA2\nAA3\n\nBB1\nBB2\nBB3\n",
        "Cluster 1:\nAA1\nAA2\nAA3\nCluster 2:\nBB1\nBB2\nBB3\n",
        "AA1\tThe ring\nAA2\tthe  ring\nAA3\tthe ring.\nBB1\tlid\nBB2\tlid\nBB3\tlid\n",
        "AA1\tRing\nAA2\tring\nAA3\tring.\nBB1\tlid\nBB2\tlid\nBB3\tlid\n",
        "Cluster 1,Cluster 2\nAA1,BB1\nAA2,BB2\nAA3,BB3\n",
        "gene,ring,lid\nAA1,1,0\nAA2,1,0\nAA3,1,0\nBB1,0,1\nBB2,0,1\nBB3,0,1\nXX1,0,0\n",
    ] {
        assert_right(text);
    }
    assert_eq!(clusters_of(NETWORK, "AA1\t1\nAA2\t1;2\nAA3\t2\nBB1\t2\n").unwrap(), "AA1 AA2/AA2 AA3 BB1");
}

#[test]
fn numbered_proteins_are_told_from_numbered_clusters() {
    let network = "0 1\n1 2\n2 3\n3 4\n4 5\n5 6\n";
    for text in ["0 1 2\n3 4 5\n", "0 0\n1 0\n2 0\n3 1\n4 1\n5 1\n6 -1\n", "1,0\n1,1\n1,2\n2,3\n2,4\n2,5\n"] {
        assert_eq!(clusters_of(network, text).unwrap(), "0 1 2/3 4 5", "{text}");
    }
}

#[test]
fn our_own_tables_come_back_with_any_name() {
    let network = "big one\ta=b\na=b\t\"\"\"q\"\n\"\"\"q\"\tADE5,7\nADE5,7\tz\n";
    for text in [
        "complex\tnetwork\tproteins\nC1\tnet0+other\t\"\"\"big one\"\" \"\"a=b\"\" \"\"\"\"\"\"q\"\" ADE5,7\"\nC2\tthird\tz\n",
        "big one\ta=b\t\"\"\"q\"\tADE5,7\n",
        "network\tprotein\tmodule\nnet0\tbig one\t1\nnet0\ta=b\t1\nnet0\t\"\"\"q\"\t1\nnet0\tADE5,7\t1\n",
    ] {
        assert_eq!(clusters_of(network, text).unwrap(), "\"q ADE5,7 a=b big one", "{text}");
    }
}

#[test]
fn an_unknown_layout_is_refused_and_not_scored() {
    for (text, cause) in [
        ("AA1\nAA2\nAA3\n", "only single proteins"),
        (NETWORK, "as a network does"),
        ("AA1\t0.51\nAA2\t0.72\nAA3\t0.13\n", "only single proteins"),
        ("AA1\tx\nAA2\ty\nAA3\tz\n", "no two proteins"),
        ("gene,coarse,fine\nAA1,1,1\nAA2,1,1\nAA3,1,2\nBB1,2,2\nBB2,2,3\n", "\"coarse\", \"fine\""),
        ("0\n0\n1\n1\n", "does not name"),
    ] {
        assert_mentions(&clusters_of(NETWORK, text).unwrap_err().to_string(), &[cause]);
    }
}
