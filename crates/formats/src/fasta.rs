//! Protein sequences, read for their scores against themselves and for the names in their titles.

mod titles;

use std::io::{self, Write};

use asmodel_graph::limits::MAX_PROTEINS;
use asmodel_graph::{Hits, Provenance, Scale};
use foldhash::HashMap;

use crate::records::Mapping;
use crate::text::{Error, Lines, excerpt};

/// The diagonal of BLOSUM62 (Henikoff & Henikoff 1992) from A to Z, as BLAST and DIAMOND have it. The rare
/// residues O and U score as the unknown X.
const DIAGONAL: [i8; 26] = [4, 4, 9, 6, 5, 6, 6, 8, 4, 3, 5, 4, 5, 6, -1, 7, 5, 5, 4, 5, -1, 4, 11, -1, 7, 4];
/// The score of the stop symbol `*` against itself.
const STOP: i8 = 1;
/// Karlin-Altschul parameters of BLOSUM62 with gap costs 11 and 1, the default of BLAST, DIAMOND and MMseqs2.
const LAMBDA: f64 = 0.267;
const K: f64 = 0.041;
/// A file with this share of A, C, G, T, U and N is nucleic acid. Proteins have about 30%.
const NUCLEOTIDE_SHARE: f64 = 0.95;
/// Fewer residues than this say nothing of which it is.
const MIN_RESIDUES: u64 = 100;

/// The best local alignment of a sequence with itself, built up residue by residue.
#[derive(Default)]
struct SelfAlignment {
    running: i64,
    best: i64,
}

impl SelfAlignment {
    fn extend(&mut self, score: i8) {
        self.running = (self.running + i64::from(score)).max(0);
        self.best = self.best.max(self.running);
    }

    fn bits(&self) -> f64 {
        if self.best == 0 { 0.0 } else { (LAMBDA * self.best as f64 - K.ln()) / std::f64::consts::LN_2 }
    }
}

/// What a FASTA file says of its proteins.
#[derive(Clone, Debug, PartialEq)]
pub struct Proteome {
    /// Each sequence's score against itself. Its name is the first word of its title.
    pub self_scores: Hits,
    /// The gene names in the titles.
    pub names: Mapping,
}

/// Reads a FASTA file to its end.
pub fn read(mut lines: Lines) -> Result<(Proteome, Provenance), Error> {
    let mut genes = titles::Genes::default();
    let mut records: Vec<(String, SelfAlignment)> = Vec::new();
    let (mut residues, mut nucleotides) = (0u64, 0u64);
    while let Some(line) = lines.next_line()? {
        let text = line.text.trim();
        if let Some(title) = text.strip_prefix('>') {
            let name = title.split_whitespace().next().filter(|name| !name.contains(char::is_control));
            let name = name.ok_or_else(|| line.error(format!("the title {} has no name", excerpt(text))))?;
            if records.len() == MAX_PROTEINS {
                return Err(line.error(format!("the file is over the limit of {MAX_PROTEINS} proteins")));
            }
            records.push((name.into(), SelfAlignment::default()));
            genes.add(title);
        } else if !text.is_empty() && !text.starts_with([';', '#']) {
            let Some((_, alignment)) = records.last_mut() else {
                return Err(
                    line.error(format!("expected a FASTA title with \">\", but found {}", excerpt(text)))
                );
            };
            for residue in text.bytes().map(|byte| byte.to_ascii_uppercase()) {
                match residue {
                    b'A'..=b'Z' => alignment.extend(DIAGONAL[usize::from(residue - b'A')]),
                    b'*' => alignment.extend(STOP),
                    b' ' | b'\t' | b'-' | b'.' => continue,
                    _ => return Err(line.error(format!("{} is not a protein sequence", excerpt(text)))),
                }
                residues += 1;
                nucleotides += u64::from(matches!(residue, b'A' | b'C' | b'G' | b'T' | b'U' | b'N'));
            }
        }
    }
    if residues == 0 {
        return Err(lines.error("has no sequences"));
    }
    if residues >= MIN_RESIDUES && nucleotides as f64 >= NUCLEOTIDE_SHARE * residues as f64 {
        return Err(lines.error("holds DNA or RNA; expected protein sequences"));
    }
    let mut provenance =
        Provenance { format: "FASTA".into(), rows: records.len() as u64, ..Provenance::default() };
    let mut best: HashMap<String, f64> = HashMap::default();
    for (name, alignment) in records {
        let score = best.entry(name).or_default();
        *score = score.max(alignment.bits());
    }
    let repeated = provenance.rows - best.len() as u64;
    provenance.dropped.extend((repeated > 0).then(|| ("repeated".into(), repeated)));
    let self_scores = Hits::new(&Vec::from_iter(best), Vec::new(), Scale::Bits);
    Ok((Proteome { self_scores, names: Mapping { format: "FASTA", records: genes.records } }, provenance))
}

/// Copies the sequences whose names pass `is_selected` as plain UTF-8 with line feeds, which any search tool reads.
///
/// Returns the number of residues in the whole file.
pub fn copy(mut lines: Lines, is_selected: impl Fn(&str) -> bool, out: &mut impl Write) -> io::Result<usize> {
    // A title waits for its first residue, since DIAMOND refuses an empty sequence.
    let (mut title, mut is_requested, mut residues) = (String::new(), false, 0);
    while let Some(line) = lines.next_line().map_err(io::Error::other)? {
        let text = line.text.trim();
        if let Some(name) = text.strip_prefix('>').and_then(|title| title.split_whitespace().next()) {
            (title, is_requested) = (format!(">{name}\n"), is_selected(name));
        } else if !text.starts_with([';', '#']) {
            let sequence = text.replace([' ', '\t', '-', '.'], "");
            residues += sequence.len();
            if is_requested && !sequence.is_empty() {
                writeln!(out, "{}{sequence}", std::mem::take(&mut title))?;
            }
        }
    }
    out.flush().map(|()| residues)
}
