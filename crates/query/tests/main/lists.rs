//! Lists as people type and save them.

use asmodel_core::{Clustering, Joint};
use asmodel_graph::Protein;
use asmodel_query::Finder;

use crate::chain;

/// Its proteins have the Entrez numbers 1, 2, 3..., and two share the synonyms FC and TWIN.
fn result() -> Clustering {
    let names = ["EXOSC2", "PSMA1", "C18orf21", "RELA", "ADE5,7", "MF(ALPHA)1", "NUP107", "NUP153"];
    let protein = |(name, number): (&str, u32)| Protein {
        aliases: vec![number.to_string()],
        synonyms: if name.starts_with("NUP") { vec!["FC".into(), "TWIN".into()] } else { Vec::new() },
        ..Protein::named(name)
    };
    let proteins: Vec<_> = names.into_iter().zip(1..).map(protein).collect();
    Clustering::empty(Joint::builder().add("net", chain(&proteins)).unwrap().build().unwrap())
}

#[test]
fn typed_lists_lose_their_quotes_and_keep_their_odd_names() {
    let result = result();
    let finder = Finder::new(&result);
    for text in [
        "EXOSC2 PSMA1",
        "EXOSC2,PSMA1;",
        "\"EXOSC2\", \"PSMA1\"",
        "c('EXOSC2','PSMA1')",
        "[“EXOSC2”,\n“PSMA1”]",
    ] {
        assert_eq!(finder.split(text), ["EXOSC2", "PSMA1"], "{text}");
    }
    assert_eq!(finder.split("ADE5,7, MF(ALPHA)1 'NUP10'"), ["ADE5,7", "MF(ALPHA)1", "NUP10"]);
    let resolved = finder.resolve(&["NUP10", "twin", "c18ORF21"]);
    assert_eq!(
        (resolved.proteins.len(), &resolved.unknown[..], &resolved.ambiguous[..]),
        (1, &["NUP10".into()][..], &["twin".into()][..])
    );
}
