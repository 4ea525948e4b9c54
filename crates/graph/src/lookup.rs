//! Finding a network's proteins by any of their names.

use foldhash::HashMap;

use crate::{Protein, spelling};

/// How an identifier matched, from the surest way to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// It is the protein's name.
    Name,
    /// It is another of its official names.
    Alias,
    /// It is an official name in another letter case.
    Case,
    /// It is an informal name.
    Synonym,
}

/// What an identifier stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    /// One protein, by its position in the network.
    One(u32, Tier),
    /// Several proteins with an equal claim.
    Ambiguous(Tier),
    /// No protein of the network.
    None,
}

impl Match {
    /// The protein, if there is exactly one.
    pub fn protein(self) -> Option<u32> {
        match self {
            Self::One(protein, _) => Some(protein),
            _ => None,
        }
    }

    /// Whether there is exactly one protein, and the identifier is an official name of it.
    pub fn is_official(self) -> bool {
        matches!(self, Self::One(_, Tier::Name | Tier::Alias))
    }

    /// How the identifier matched, if it did.
    pub fn tier(self) -> Option<Tier> {
        match self {
            Self::One(_, tier) | Self::Ambiguous(tier) => Some(tier),
            Self::None => None,
        }
    }
}

/// The proteins of one network, by name. An official name beats a synonym, and a tie is never broken.
#[derive(Clone, Debug, Default)]
pub struct Lookup {
    exact: HashMap<Box<str>, Match>,
    /// Keyed in upper case; only names that this changes.
    folded: HashMap<Box<str>, Match>,
    order: usize,
}

impl Lookup {
    /// Indexes `proteins`. Matches are positions in this slice.
    pub fn new(proteins: &[Protein]) -> Self {
        let mut lookup = Self { order: proteins.len(), ..Self::default() };
        lookup.exact.reserve(proteins.len());
        for (node, protein) in (0..).zip(proteins) {
            claim(&mut lookup.exact, &protein.name, node, Tier::Name);
            for name in protein.official_names() {
                for form in std::iter::once(name).chain(spelling::shorter(name)) {
                    claim(&mut lookup.exact, form, node, Tier::Alias);
                    if form.contains(char::is_lowercase) {
                        claim(&mut lookup.folded, &form.to_uppercase(), node, Tier::Case);
                    }
                }
            }
            for synonym in &protein.synonyms {
                claim(&mut lookup.exact, synonym, node, Tier::Synonym);
            }
        }
        lookup
    }

    /// Adds an informal name of the protein at `index`.
    pub fn add_synonym(&mut self, name: &str, index: u32) {
        claim(&mut self.exact, name, index, Tier::Synonym);
    }

    /// The protein that `id`, or a plainer form of it such as the accession in `sp|P04637|P53_HUMAN`, names.
    pub fn find(&self, id: &str) -> Match {
        let exact = |form: &str| self.exact.get(form).copied();
        let whole = exact(id);
        if let Some(found) = whole.filter(|found| found.tier() <= Some(Tier::Alias)) {
            return found;
        }
        let forms = spelling::shorter(id).into_iter().filter_map(exact);
        let upper = id.to_uppercase();
        let recased =
            match (exact(&upper).filter(|found| found.tier() <= Some(Tier::Alias)), self.folded.get(&*upper))
            {
                (Some(Match::One(node, _)), None) => Some(Match::One(node, Tier::Case)),
                (Some(Match::One(node, _)), Some(&other)) if other.protein() == Some(node) => Some(other),
                (Some(_), _) => Some(Match::Ambiguous(Tier::Case)),
                (None, other) => other.copied(),
            };
        // Among plainer forms the most exact wins, so names and aliases rank alike.
        let rank = |found: &Match| found.tier().max(Some(Tier::Alias));
        forms.chain(recased).chain(whole).min_by_key(rank).unwrap_or(Match::None)
    }

    /// Finds every identifier of one file. Prefer this to [`Self::find`].
    pub fn join<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> Vec<Match> {
        self.withdraw_unsure(ids.into_iter().map(|id| self.find(id)).collect())
    }

    /// For each of `proteins`, the protein that its name, or failing that all its aliases, identify.
    pub fn join_proteins<'a>(&self, proteins: impl IntoIterator<Item = &'a Protein>) -> Vec<Match> {
        let find = |protein: &Protein| {
            let by_name = self.find(&protein.name);
            if by_name.is_official() {
                return by_name;
            }
            let mut official =
                protein.aliases.iter().map(|alias| self.find(alias)).filter(|found| found.is_official());
            match official.next() {
                Some(first) if official.all(|other| other.protein() == first.protein()) => first,
                Some(_) => Match::Ambiguous(Tier::Alias),
                None => by_name,
            }
        };
        self.withdraw_unsure(proteins.into_iter().map(find).collect())
    }

    /// Keeps the `proteins` that none of `lookups` has, under any of their names.
    pub fn retain_unknown<'a>(lookups: impl IntoIterator<Item = &'a Self>, proteins: &mut Vec<Protein>) {
        let mut is_known = vec![false; proteins.len()];
        for lookup in lookups {
            for (is_known, found) in is_known.iter_mut().zip(lookup.join_proteins(&*proteins)) {
                *is_known |= !matches!(found, Match::None | Match::Ambiguous(Tier::Synonym));
            }
        }
        let mut is_known = is_known.into_iter();
        proteins.retain(|_| is_known.next() == Some(false));
    }

    /// Every indexed name, in no order. [`Self::find`] matches only these, in any letter case.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.exact.keys().map(|name| &**name)
    }

    /// Settles the `matches` of every identifier of one file.
    ///
    /// A synonym often is the official name of a gene that the network lacks. So an unsure match is withdrawn
    /// if the same file names that protein in a surer way.
    pub fn withdraw_unsure(&self, mut matches: Vec<Match>) -> Vec<Match> {
        let mut surest = vec![Tier::Synonym; self.order];
        for found in &matches {
            if let Match::One(node, tier) = *found {
                surest[node as usize] = surest[node as usize].min(tier);
            }
        }
        for found in &mut matches {
            if matches!(*found, Match::One(node, tier) if tier > surest[node as usize].max(Tier::Alias)) {
                *found = Match::None;
            }
        }
        matches
    }
}

fn claim(names: &mut HashMap<Box<str>, Match>, name: &str, node: u32, tier: Tier) {
    match names.get_mut(name) {
        Some(held) if held.tier() > Some(tier) => *held = Match::One(node, tier),
        Some(held) if held.tier() == Some(tier) && held.protein() != Some(node) => {
            *held = Match::Ambiguous(tier)
        }
        Some(_) => {}
        None => drop(names.insert(name.into(), Match::One(node, tier))),
    }
}
