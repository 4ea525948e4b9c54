//! The kinds of name that a protein has.

use crate::text::normalize_header;

/// A kind of official name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, clap::ValueEnum)]
#[strum(serialize_all = "lowercase")]
pub enum Identifier {
    /// The gene symbol.
    Symbol,
    /// The systematic name, such as a yeast ORF.
    Systematic,
    /// The UniProt accession.
    Uniprot,
    /// The NCBI Gene number.
    Entrez,
    /// The BioGRID gene number.
    Biogrid,
    /// The RefSeq protein accession.
    Refseq,
    /// The Ensembl identifier.
    Ensembl,
}

impl Identifier {
    /// The kind that a column title or database name stands for.
    pub(crate) fn of_title(title: &str) -> Option<Self> {
        const WORDS: [(&str, Identifier); 17] = [
            ("symbol", Identifier::Symbol),
            ("genename", Identifier::Symbol),
            ("preferredname", Identifier::Symbol),
            ("systematic", Identifier::Systematic),
            ("locusname", Identifier::Systematic),
            ("locustag", Identifier::Systematic),
            ("orf", Identifier::Systematic),
            ("uniprot", Identifier::Uniprot),
            ("swissprot", Identifier::Uniprot),
            ("accession", Identifier::Uniprot),
            ("entrez", Identifier::Entrez),
            ("geneid", Identifier::Entrez),
            ("ncbigene", Identifier::Entrez),
            ("locuslink", Identifier::Entrez),
            ("grid", Identifier::Biogrid),
            ("refseq", Identifier::Refseq),
            ("ensembl", Identifier::Ensembl),
        ];
        let key = normalize_header(title);
        // In "Ensembl gene id" and "RefSeq accession" the database comes first.
        WORDS.iter().filter_map(|&(word, kind)| Some((key.find(word)?, kind))).min().map(|(_, kind)| kind)
    }

    /// `name` as an alias. A bare number is left to mean an Entrez gene.
    pub fn alias(self, name: &str) -> String {
        if self == Self::Biogrid { format!("biogrid:{name}") } else { name.into() }
    }
}

/// Whether a cell is a placeholder for no name. `NA` and `nan` are not: both are genes.
#[inline]
pub(crate) fn is_missing(cell: &str) -> bool {
    matches!(cell, "" | "-" | "N/A" | "#N/A")
}

/// Whether `cell` is a whole number without a sign.
pub(crate) fn is_integer(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}
