//! Choosing rows by their assay. An assay includes its kinds, so "two hybrid" covers "two hybrid array".

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::dropped::Dropped;
use super::vocabulary;
use crate::options::Options;
use crate::text::{examples, excerpt, normalize_header};

/// Assays that a warning lists. BioGRID has about 30.
const ASSAYS_LISTED: usize = 100;

/// What a row says of its assay.
pub(super) struct Assay<'a> {
    /// Its names, as written.
    pub names: Vec<&'a str>,
    /// Its PSI-MI terms, and those that they are kinds of.
    pub terms: Vec<u16>,
    /// Why it is dropped if no assay is asked for.
    pub default: Option<Dropped>,
}

pub(super) struct Assays<'a> {
    /// The assays to keep and to drop, each with its title key and whether any row had it.
    asked: [Vec<(&'a str, String, bool)>; 2],
    present: BTreeSet<String>,
    /// By the hash of a row's cells. A file has a few dozen assays.
    verdicts: HashMap<u64, Option<Dropped>>,
}

impl<'a> Assays<'a> {
    pub fn new(options: &'a Options) -> Self {
        // A name may be pasted from a MITAB cell, as `psi-mi:"MI:0018"(two hybrid)`.
        let key = |name: &'a str| {
            normalize_header(
                name.find("MI:").and_then(|at| name.get(at..at + "MI:0000".len())).unwrap_or(name),
            )
        };
        let asked = [&options.assays, &options.excluded_assays]
            .map(|names| names.iter().map(|name| (&**name, key(name), false)).collect());
        Self { asked, present: BTreeSet::new(), verdicts: HashMap::default() }
    }

    /// Why a row with these `cells` is dropped. `describe` parses them.
    #[inline]
    pub fn get_drop_reason<'b>(
        &mut self,
        cells: impl Hash,
        describe: impl FnOnce() -> Assay<'b>,
    ) -> Option<Dropped> {
        let hash = FixedState::default().hash_one(cells);
        self.verdicts.get(&hash).copied().unwrap_or_else(|| {
            let verdict = self.decide(describe());
            self.verdicts.insert(hash, verdict);
            verdict
        })
    }

    #[cold]
    fn decide(&mut self, Assay { names, terms, default }: Assay) -> Option<Dropped> {
        let room = ASSAYS_LISTED.saturating_sub(self.present.len());
        self.present.extend(names.iter().take(room).map(|&name| name.into()));
        let mut own: Vec<_> = names.into_iter().map(normalize_header).collect();
        own.extend(matches!(default, None | Some(Dropped::Rna)).then(|| "physical".into()));
        let keys: Vec<_> =
            own.iter().cloned().chain(terms.into_iter().flat_map(vocabulary::list_keys)).collect();
        for (_, key, seen) in self.asked.iter_mut().flatten() {
            *seen |= keys.contains(key);
        }
        let is_listed =
            |list: usize, keys: &[String]| self.asked[list].iter().any(|(_, key, _)| keys.contains(key));
        // Asking for affinity capture does not ask for RNA.
        let is_kept = is_listed(0, if matches!(default, Some(Dropped::Rna)) { &own } else { &keys });
        match (is_kept, is_listed(1, &keys)) {
            (true, false) => None,
            (false, false) if self.asked[0].is_empty() => default,
            _ => default.or(Some(Dropped::Assay)),
        }
    }

    /// A warning of the assays that were asked for and that no row has.
    pub fn absent(&self) -> Option<String> {
        let absent: Vec<_> =
            self.asked.iter().flatten().filter(|(.., seen)| !seen).map(|(name, ..)| name).collect();
        let present: Vec<_> = self.present.iter().map(|name| excerpt(name)).collect();
        (!absent.is_empty() && !present.is_empty()).then(|| {
            format!("no row has the assay {}; the file has {}", examples(&absent), present.join(", "))
        })
    }
}
