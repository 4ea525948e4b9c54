//! The test of each complex.

use asmodel_evaluation::hypergeometric::{Population, ln_q_values};

use crate::error::Error;
use crate::finder::{Finder, Resolved};
use crate::groups::find_group_leaders;

/// What a list says of a result. A protein is its representative node.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// The complexes that hold any listed protein, the most significant first.
    pub complexes: Vec<Hit>,
    /// What became of each name.
    pub list: Resolved,
    /// The listed proteins that are in no complex, ascending.
    pub in_no_complex: Vec<u32>,
    /// The number of complexes tested: all of the list's species that have a member in the background.
    pub tests: usize,
    /// What became of the background, if one was given.
    pub background: Option<Background>,
}

/// What became of a given background.
#[derive(Clone, Debug, PartialEq)]
pub struct Background {
    /// The number of its names that are no protein of the result. They do not count.
    pub unknown: usize,
    /// The listed proteins that it lacked, ascending. They were added, since they evidently could be listed.
    pub added: Vec<u32>,
}

/// A complex that holds listed proteins.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// Its index in the result.
    pub complex: usize,
    /// The index of the most significant complex whose hits are nested with its own, or its own.
    pub group: usize,
    /// Its members that are listed, ascending.
    pub hits: Vec<u32>,
    /// Its other members, ascending.
    pub others: Vec<u32>,
    /// The number of its members that are in the background.
    pub tested_size: usize,
    /// The number of listed proteins of its species.
    pub list_size: usize,
    /// The number of proteins of its species in the background.
    pub background_size: usize,
    /// The natural logarithm of the chance of so many hits.
    pub ln_p: f64,
    /// The natural logarithm of the q-value.
    pub ln_q: f64,
}

impl Finder<'_> {
    /// Tests every complex for the proteins that `names` stand for, against the `background` or else against all
    /// proteins of its species.
    pub fn query(&self, names: &[impl AsRef<str>], background: Option<&[String]>) -> Result<Answer, Error> {
        let list = self.resolve_some(names)?;
        let (is_eligible, background) = self.eligible(&list, background);
        let is_listed = |member: &u32| list.proteins.binary_search(member).is_ok();

        let mut list_sizes = vec![0; self.maps.maps.len()];
        list.proteins.iter().for_each(|&protein| list_sizes[self.map_of(protein)] += 1);
        let mut populations = Vec::new();
        for (map, &listed) in self.maps.maps.iter().zip(&list_sizes) {
            let size = self.maps.nodes[map.proteins.clone()]
                .iter()
                .filter(|&&node| is_eligible[node as usize])
                .count();
            // A stray name of another species says nothing of the background.
            if background.is_some() && listed == size && Some(&listed) == list_sizes.iter().max() {
                return Err(Error::Background(map.name.clone()));
            }
            populations.push((listed > 0).then(|| Population::new(size)));
        }

        let (mut complexes, mut tests) = (Vec::new(), 0);
        for (complex, members) in self.result.complexes.iter().map(|complex| &complex.members).enumerate() {
            let map = self.map_of(members[0]);
            let tested_size = members.iter().filter(|&&member| is_eligible[member as usize]).count();
            let Some(population) = populations[map].as_ref().filter(|_| tested_size > 0) else { continue };
            tests += 1;
            if members.iter().any(is_listed) {
                let (hits, others): (Vec<u32>, _) = members.iter().copied().partition(is_listed);
                let (list_size, background_size) = (list_sizes[map], population.size());
                let ln_p = population.ln_tail(list_size, tested_size, hits.len());
                complexes.push(Hit {
                    complex,
                    group: complex,
                    hits,
                    others,
                    tested_size,
                    list_size,
                    background_size,
                    ln_p,
                    ln_q: 0.0,
                });
            }
        }
        complexes.sort_by(|a, b| a.ln_p.total_cmp(&b.ln_p));
        let ln_p_values: Vec<f64> = complexes.iter().map(|hit| hit.ln_p).collect();
        complexes.iter_mut().zip(ln_q_values(&ln_p_values, tests)).for_each(|(hit, ln_q)| hit.ln_q = ln_q);
        let leaders = find_group_leaders(&complexes.iter().map(|hit| hit.hits.clone()).collect::<Vec<_>>());
        for (index, leader) in leaders.into_iter().enumerate() {
            complexes[index].group = complexes[leader].complex;
        }

        let mut is_hit = vec![false; is_eligible.len()];
        complexes.iter().flat_map(|hit| &hit.hits).for_each(|&protein| is_hit[protein as usize] = true);
        let in_no_complex =
            list.proteins.iter().copied().filter(|&protein| !is_hit[protein as usize]).collect();
        Ok(Answer { complexes, list, in_no_complex, tests, background })
    }

    /// Whether each node could have been listed.
    fn eligible(&self, list: &Resolved, background: Option<&[String]>) -> (Vec<bool>, Option<Background>) {
        let mut is_eligible = vec![background.is_none(); self.result.joint.order()];
        let background = background.map(|names| {
            let mut unknown = 0;
            for proteins in self.all_called(names) {
                unknown += usize::from(proteins.is_empty());
                proteins.into_iter().for_each(|protein| is_eligible[protein as usize] = true);
            }
            let was_lacking = |&protein: &u32| !std::mem::replace(&mut is_eligible[protein as usize], true);
            Background { unknown, added: list.proteins.iter().copied().filter(was_lacking).collect() }
        });
        (is_eligible, background)
    }
}
