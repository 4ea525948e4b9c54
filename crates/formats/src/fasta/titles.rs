//! The gene names in FASTA titles, as UniProt, Ensembl, NCBI and the model organism databases write them.

use asmodel_graph::spelling;
use foldhash::HashMap;

use crate::identifier::Identifier::{self, Ensembl, Entrez, Refseq, Symbol, Systematic, Uniprot};
use crate::identifier::is_integer;
use crate::records::Record;

/// The genes of a file. A gene's isoforms make one record, so that they do not rival each other for its name.
#[derive(Default)]
pub(super) struct Genes {
    pub records: Vec<Record>,
    positions: HashMap<(Option<u32>, String), usize>,
}

impl Genes {
    pub fn add(&mut self, title: &str) {
        let Some(record) = uniprot(title).or_else(|| gene(title)) else { return };
        let position =
            *self.positions.entry((record.taxid, record.official[0].1.clone())).or_insert(self.records.len());
        match self.records.get_mut(position) {
            Some(known) => {
                let new =
                    Vec::from_iter(record.official.into_iter().filter(|name| !known.official.contains(name)));
                known.official.extend(new);
            }
            None => self.records.push(record),
        }
    }
}

/// Whether `name` starts with an AGI locus code, such as `AT1G01010` or `ATMG00010`.
fn is_arabidopsis_locus(name: &str) -> bool {
    matches!(name.as_bytes(), [b'A', b'T', b'1'..=b'5' | b'C' | b'M', b'G', b'0'..=b'9', ..])
}

/// What follows `tag` at the start of a word of `title`.
fn tagged<'a>(title: &'a str, tag: &str) -> Option<&'a str> {
    let starts_word = |&(at, _): &(usize, &str)| title[..at].ends_with([' ', '[', ',', '=', '\t']);
    let rest = &title[title.match_indices(tag).find(starts_word)?.0 + tag.len()..];
    let value = rest.split([' ', ']', ';', '\t']).next()?;
    // The comma of `ADE5,7` ends no value.
    let end =
        value.match_indices(',').find(|(at, _)| !value[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    Some(&value[..end.map_or(value.len(), |(at, _)| at)]).filter(|value| !value.is_empty())
}

/// `sp|P04637|P53_HUMAN Cellular tumor antigen p53 OX=9606 GN=TP53`
fn uniprot(title: &str) -> Option<Record> {
    let [database @ ("sp" | "tr"), accession, _] =
        title.split_whitespace().next()?.split('|').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let taxid = tagged(title, "OX=").and_then(|taxid| taxid.parse().ok());
    let mut record = Record { reviewed: database == "sp", taxid, ..Record::default() };
    record.add(Some(Uniprot), Some(spelling::parent(accession)).filter(|id| spelling::is_accession(id))?);
    record.add(Some(Symbol), tagged(title, "GN=")?);
    Some(record)
}

/// The names of the gene, the surest first, and then the name of the sequence.
fn gene(title: &str) -> Option<Record> {
    let words: Vec<_> = title.split_whitespace().collect();
    let (own, second) = (*words.first()?, words.get(1).copied().unwrap_or_default());
    let mut names: Vec<(Option<Identifier>, Option<&str>)> = Vec::new();
    let tag = |tag| tagged(title, tag);
    if words.get(2).is_some_and(|word| word.starts_with("SGDID:")) {
        // `YAL068C PAU8 SGDID:S000002142, …`
        names.extend([(Some(Systematic), Some(own)), (Some(Symbol), Some(second))]);
    } else if let [_, _, gene, _, _, _, symbol, _] = own.split('|').collect::<Vec<_>>()[..]
        && gene.starts_with("ENS")
    {
        // GENCODE: `ENSP00000269305.4|ENST00000269305.9|ENSG00000141510.18|…|TP53-201|TP53|393`
        names.extend([(Some(Symbol), Some(symbol)), (Some(Ensembl), gene.split('.').next())]);
    } else if let Some(gene) = tag("gene:") {
        // `ENSP00000269305.4 pep … gene:ENSG00000141510.18 … gene_symbol:TP53`
        let is_ensembl = gene.starts_with("ENS");
        let gene = if is_ensembl { gene.split('.').next() } else { Some(gene) };
        // Ensembl lists a gene again, under another identifier, for each alternative assembly.
        names.extend([
            (Some(Symbol), tag("gene_symbol:")),
            (Some(if is_ensembl { Ensembl } else { Systematic }), gene),
        ]);
    } else if let Some(transcript) = own.strip_suffix(":pep") {
        // PomBase: `SPAC1002.01.1:pep mrx11|mitochondrial expression network component`
        let versioned =
            transcript.rsplit_once('.').filter(|(gene, isoform)| gene.contains('.') && is_integer(isoform));
        let symbol = second.split_once('|').map(|(symbol, _)| symbol);
        names.extend([
            (Some(Systematic), Some(versioned.map_or(transcript, |(gene, _)| gene))),
            (Some(Symbol), symbol),
        ]);
    } else if let Some(gene) = tag("gene=").filter(|gene| gene.starts_with("WBGene")) {
        // WormBase: `2L52.1a wormpep=CE32090 gene=WBGene00007063 locus=abc-1`
        names.extend([(None, Some(gene)), (Some(Symbol), tag("locus=")), (Some(Uniprot), tag("uniprot="))]);
    } else if let Some(gene) = tag("parent=").filter(|gene| gene.starts_with("FBgn")) {
        // FlyBase: `FBpp0070000 type=polypeptide; name=Nep3-PA; parent=FBgn0031081,FBtr0070000;`
        names.extend([
            (None, Some(gene)),
            (Some(Symbol), tag("name=").and_then(|name| Some(name.rsplit_once("-P")?.0))),
        ]);
    } else if let Some((gene, _)) =
        own.split_once('.').filter(|_| is_arabidopsis_locus(own) || title.contains("| Symbols:"))
    {
        // TAIR: `AT1G01010.1 | Symbols: ANAC001, NAC001 | …`. Araport11 of 2016 has no symbols.
        names.extend([
            (Some(Systematic), Some(gene)),
            (Some(Symbol), tag("Symbols: ").filter(|&symbol| symbol != "|" && symbol != "no")),
        ]);
    } else {
        // NCBI: `NP_000537.3 TP53 [organism=Homo sapiens] [GeneID=7157] [isoform=a]`, or
        // `lcl|NC_000913.3_prot_NP_414542.1_1 [gene=thrL] [locus_tag=b0001] [protein_id=NP_414542.1]`
        let beside = tag("GeneID=").and(Some(second)).filter(|second| !second.starts_with('['));
        names.extend([
            (Some(Entrez), tag("GeneID=").or(tag("GeneID:"))),
            (Some(Systematic), tag("locus_tag=")),
            (Some(Symbol), tag("gene=").or(beside)),
            (Some(Refseq), tag("protein_id=")),
        ]);
    }
    let mut record = Record::default();
    names
        .into_iter()
        .filter_map(|(kind, name)| Some((kind, name?)))
        .for_each(|(kind, name)| record.add(kind, name));
    if record.official.first().is_some_and(|(_, first)| first != own) {
        record.add(None, own);
    }
    // OrthoFinder replaces these characters in the names that it writes.
    if !record.official.is_empty() && own.contains([':', ',', '(', ')']) {
        record.add(None, &own.replace([':', ',', '(', ')'], "_"));
    }
    Some(record).filter(|record| !record.official.is_empty())
}
