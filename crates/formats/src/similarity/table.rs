//! Gathering scored pairs of sequences.

use std::collections::BTreeMap;

use asmodel_graph::{Hits, Provenance, Scale};

use crate::identifier::is_missing;
use crate::interner::{Interner, push_pair};
use crate::text::{Error, Location};

#[derive(Default)]
pub(super) struct Table {
    names: Interner,
    own: Vec<f64>,
    pub pairs: Vec<(u32, u32, f64)>,
    pub rows: u64,
    repeated: u64,
    /// Whether some name has fields, as `sp|P04637|P53_HUMAN` has.
    has_titles: bool,
    dropped: BTreeMap<&'static str, u64>,
}

impl Table {
    #[inline]
    pub fn sequence(&mut self, name: &str, row: &impl Location) -> Result<u32, Error> {
        let number = self.names.number(name, row)?;
        if number as usize == self.own.len() {
            self.own.push(0.0);
            self.has_titles |= name.contains('|');
        }
        Ok(number)
    }

    /// `is_identical` tells a self hit from a hit between two sequences of one name.
    #[inline]
    pub fn add(
        &mut self,
        names: [&str; 2],
        score: f64,
        is_identical: impl Fn() -> bool,
        row: &impl Location,
    ) -> Result<(), Error> {
        self.rows += 1;
        if score == 0.0 || is_missing(names[0]) || is_missing(names[1]) {
            *self.dropped.entry(if score == 0.0 { "zero score" } else { "missing name" }).or_default() += 1;
            return Ok(());
        }
        let (query, subject) = (self.sequence(names[0], row)?, self.sequence(names[1], row)?);
        if (query != subject && !(self.has_titles && is_shortened(names))) || !is_identical() {
            return push_pair(&mut self.pairs, (query, subject, score), row);
        }
        let own = &mut self.own[query as usize];
        self.repeated += u64::from(*own > 0.0);
        *own = own.max(score);
        self.own[subject as usize] = self.own[subject as usize].max(score);
        Ok(())
    }

    /// Scores of no stated kind are similarities if none is above 1.
    pub fn finish_scores(self) -> (Hits, Provenance) {
        if self.pairs.iter().map(|pair| &pair.2).chain(&self.own).any(|&score| score > 1.0) {
            self.finish("bit scores", Scale::Bits)
        } else {
            self.finish("similarity scores", Scale::Unit)
        }
    }

    pub fn finish(mut self, format: &str, scale: Scale) -> (Hits, Provenance) {
        let sequences: Vec<_> = self.names.into_names().into_iter().zip(self.own).collect();
        let listed = self.pairs.len();
        let hits = Hits::new(&sequences, self.pairs, scale);
        self.dropped.insert("repeated", self.repeated + (listed - hits.size()) as u64);
        let dropped =
            self.dropped.into_iter().filter(|&(_, rows)| rows > 0).map(|(why, rows)| (why.into(), rows));
        (
            hits,
            Provenance {
                format: format.into(),
                rows: self.rows,
                dropped: dropped.collect(),
                ..Provenance::default()
            },
        )
    }
}

/// Whether the two `names` are one title, of which BLAST's `-parse_seqids` has shortened one.
fn is_shortened([a, b]: [&str; 2]) -> bool {
    fn fields(title: &str) -> impl Iterator<Item = &str> {
        title
            .split('|')
            .filter(|field| field.len() > "gnl".len() || field.contains(|c: char| !c.is_ascii_lowercase()))
    }
    let is_field = |title: &str, name: &str| {
        title.len() > name.len()
            && title.contains('|')
            && fields(name).next().is_some()
            && fields(name).all(|own| fields(title).any(|field| field == own))
    };
    is_field(a, b) || is_field(b, a)
}
