//! State reduction (Grassmann, Taksar & Heyman 1985), for the long paths on which iteration crawls.
//!
//! Removing a state and joining its predecessors to its successors leaves the other states' shares unchanged, and
//! takes no subtraction. It is cheap exactly where iteration is slow, so it takes the thin parts of the graph and
//! leaves the well-connected core.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use asmodel_control::{Cancelled, Control};
use asmodel_kernels::sparse::Rows;

use crate::JointWalk;

/// A state stays once removing it would join more pairs than this.
const MAX_PAIRS: usize = 1 << 14;
/// The chain may grow to this many times its first number of transitions.
const MAX_GROWTH: usize = 3;

/// The chain on nodes and then middles, after its cheap states are gone.
pub(crate) struct Reduced {
    /// Each state's rates to the others. A removed state has none.
    successors: Vec<BTreeMap<u32, f64>>,
    predecessors: Vec<BTreeSet<u32>>,
    /// Each removed state, with the weights that give its mass from that of states removed later or never.
    removed: Vec<(u32, Vec<(u32, f64)>)>,
    /// The states that remain in a component with others.
    kept: Vec<u32>,
}

impl Reduced {
    pub fn new(walk: &JointWalk, control: &Control) -> Result<Self, Cancelled> {
        control.check()?;
        let order = walk.order();
        let nodes = (0..order).map(|node| walk.leave(node).map(|(to, p)| ((order + to) as u32, p)).collect());
        let middles =
            (0..2 * order).map(|middle| walk.finish(middle).map(|(to, p)| (to as u32, p)).collect());
        let successors: Vec<BTreeMap<u32, f64>> = nodes.chain(middles).collect();
        let mut predecessors = vec![BTreeSet::new(); successors.len()];
        for (from, rates) in successors.iter().enumerate() {
            control.check()?;
            for &to in rates.keys() {
                predecessors[to as usize].insert(from as u32);
            }
        }
        let mut chain = Self { successors, predecessors, removed: Vec::new(), kept: Vec::new() };
        chain.reduce(control)?;
        chain.kept =
            (0..3 * order as u32).filter(|&state| !chain.successors[state as usize].is_empty()).collect();
        Ok(chain)
    }

    /// Removes states, cheapest first.
    fn reduce(&mut self, control: &Control) -> Result<(), Cancelled> {
        let mut size: usize = self.successors.iter().map(BTreeMap::len).sum();
        let limit = MAX_GROWTH * size + MAX_PAIRS;
        let mut queue: BinaryHeap<_> =
            (0..self.successors.len() as u32).map(|state| Reverse((self.pairs(state), state))).collect();
        while let Some(Reverse((pairs, state))) = queue.pop() {
            control.check()?;
            if pairs > MAX_PAIRS || size > limit {
                break;
            }
            if pairs != self.pairs(state) || self.successors[state as usize].is_empty() {
                continue;
            }
            let onward = std::mem::take(&mut self.successors[state as usize]);
            let sources = std::mem::take(&mut self.predecessors[state as usize]);
            let total: f64 = onward.values().sum();
            size -= onward.len() + sources.len();
            let mut inflow = Vec::with_capacity(sources.len());
            for &from in &sources {
                let rates = &mut self.successors[from as usize];
                let share = rates.remove(&state).unwrap_or(0.0) / total;
                inflow.push((from, share));
                for (&to, rate) in onward.iter().filter(|(to, _)| **to != from) {
                    *rates.entry(to).or_insert_with(|| {
                        size += 1;
                        self.predecessors[to as usize].insert(from);
                        0.0
                    }) += share * rate;
                }
            }
            self.removed.push((state, inflow));
            for &to in onward.keys() {
                self.predecessors[to as usize].remove(&state);
            }
            let touched = onward.keys().filter(|to| !sources.contains(to)).chain(&sources);
            queue.extend(touched.map(|&other| Reverse((self.pairs(other), other))));
        }
        Ok(())
    }

    fn pairs(&self, state: u32) -> usize {
        self.successors[state as usize].len() * self.predecessors[state as usize].len()
    }

    /// The matrix that gives each kept state the mass that balances its inflow.
    pub fn core(&self) -> Rows<f64, 1> {
        Rows::new(self.kept.len(), |index| {
            let state = self.kept[index];
            let outflow: f64 = self.successors[state as usize].values().sum();
            self.predecessors[state as usize].iter().map(move |&from| {
                let column = self.kept.partition_point(|&other| other < from) as u32;
                (column, [self.successors[from as usize][&state] / outflow])
            })
        })
    }

    /// The mass of every state, given that of the kept ones.
    pub fn restore(&self, kept: &[f64]) -> Vec<f64> {
        // The last state of a wholly reduced component keeps this 1.
        let mut mass = vec![1.0; self.successors.len()];
        self.kept.iter().zip(kept).for_each(|(&state, &value)| mass[state as usize] = value);
        for (state, inflow) in self.removed.iter().rev() {
            mass[*state as usize] = inflow.iter().map(|&(from, share)| mass[from as usize] * share).sum();
        }
        mass
    }
}
