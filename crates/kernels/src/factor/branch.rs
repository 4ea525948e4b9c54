//! The elimination tree, cut into branches that threads can factor and substitute through side by side.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// A branch with fewer entries is finished before a second thread has woken.
const MIN_ENTRIES: usize = 60_000;
/// Forks on the way to a leaf. The cut follows the shape of the tree, and never the size of the pool.
const MAX_FORKS: usize = 6;
/// A fork must leave no more than this share of the entries on the longer way.
const GAIN: f64 = 0.95;

/// Columns of L that share their rows, stored as one dense block.
#[derive(Clone, Copy)]
pub(super) struct Supernode {
    pub first: u32,
    pub columns: u32,
    /// Where its part of the list of rows starts. Those of its own columns come first.
    pub rows: u32,
    pub height: u32,
    /// Where its values start.
    pub values: u32,
}

impl Supernode {
    pub fn rows(&self) -> Range<usize> {
        self.rows as usize..(self.rows + self.height) as usize
    }

    pub fn values(&self) -> Range<usize> {
        self.values as usize..(self.values + self.columns * self.height) as usize
    }

    pub fn columns(&self) -> Range<usize> {
        self.first as usize..(self.first + self.columns) as usize
    }
}

/// A run of supernodes, with the runs before it that depend neither on it nor on each other.
///
/// A branch works in a slice of its own. That holds the slices of its forks, then the rows of its own columns, then
/// copies of the later rows that it touches. Its supernodes number their rows from the first of its own.
pub(super) struct Branch {
    pub forks: Option<Box<[Branch; 2]>>,
    pub supernodes: Range<usize>,
    pub columns: Range<usize>,
    /// The number that the branch above gives to each of the later rows.
    pub links: Vec<u32>,
    /// The length of its slice.
    pub len: usize,
}

impl Branch {
    /// Cuts the whole tree and renumbers `rows`. Also returns the position of each column in the root's slice.
    pub fn new(supernodes: &[Supernode], rows: &mut [u32]) -> (Self, Vec<u32>) {
        let order = supernodes.last().map_or(0, |node| node.columns().end);
        let mut cutter = Cutter { supernodes, rows, numbers: vec![None; order], positions: vec![0; order] };
        (cutter.cut(0..supernodes.len(), MAX_FORKS, 0), cutter.positions)
    }
}

struct Cutter<'a> {
    supernodes: &'a [Supernode],
    rows: &'a mut [u32],
    /// The numbers of the later rows in the branch at hand.
    numbers: Vec<Option<u32>>,
    positions: Vec<u32>,
}

impl Cutter<'_> {
    /// The branch for a run of whole subtrees, whose slice starts at `offset`. Its links are still rows of L.
    fn cut(&mut self, run: Range<usize>, depth: usize, offset: usize) -> Branch {
        let fork = if depth > 0 { self.fork(run.clone()) } else { None };
        let mut forks = fork.map(|[middle, end]| {
            let left = self.cut(run.start..middle, depth - 1, offset);
            let right = self.cut(middle..end, depth - 1, offset + left.len);
            Box::new([left, right])
        });
        let supernodes = fork.map_or(run.start, |[_, end]| end)..run.end;
        let columns = self.first_column(supernodes.start)..self.first_column(supernodes.end);
        let below: usize = forks.iter().flat_map(|forks| forks.iter()).map(|fork| fork.len).sum();
        (self.positions[columns.clone()].iter_mut().zip((offset + below) as u32..))
            .for_each(|(to, position)| *to = position);

        let mut links = Vec::new();
        let mut renumber = |row: &mut u32| {
            *row = if (*row as usize) < columns.end {
                *row - columns.start as u32
            } else {
                *self.numbers[*row as usize].get_or_insert_with(|| {
                    links.push(*row);
                    (columns.len() + links.len() - 1) as u32
                })
            };
        };
        for node in &self.supernodes[supernodes.clone()] {
            self.rows[node.rows()].iter_mut().for_each(&mut renumber);
        }
        forks
            .iter_mut()
            .flat_map(|forks| forks.iter_mut())
            .flat_map(|fork| &mut fork.links)
            .for_each(renumber);
        links.iter().for_each(|&row| self.numbers[row as usize] = None);
        Branch { len: below + columns.len() + links.len(), forks, supernodes, columns, links }
    }

    fn first_column(&self, supernode: usize) -> usize {
        self.supernodes.get(supernode).map_or(self.positions.len(), |node| node.first as usize)
    }

    /// The ends of the two independent runs at the start of `run` that save the most, if that is enough.
    fn fork(&self, run: Range<usize>) -> Option<[usize; 2]> {
        let nodes = &self.supernodes[run.clone()];
        let last = nodes.last()?;
        let total = (last.values + last.columns * last.height - nodes[0].values) as usize;
        if total < MIN_ENTRIES {
            return None;
        }
        let before =
            |index: usize| nodes.get(index).map_or(total, |node| (node.values - nodes[0].values) as usize);
        // The second run reaches up to the first parent of anything in the first.
        let (mut parents, mut best) = (BinaryHeap::new(), (0, [0; 2]));
        for (middle, node) in (1..).zip(nodes) {
            parents.extend(self.rows[node.rows()].get(node.columns as usize).map(|&row| Reverse(row)));
            while parents.peek().is_some_and(|parent| parent.0 < node.first + node.columns) {
                parents.pop();
            }
            let reached =
                |other: &Supernode| parents.peek().is_none_or(|top| other.first + other.columns <= top.0);
            if before(middle) > best.0 && nodes.get(middle).is_some_and(reached) {
                let end = nodes.partition_point(reached);
                best = best.max((before(middle).min(before(end) - before(middle)), [middle, end]));
            }
        }
        ((total - best.0) as f64 <= GAIN * total as f64).then(|| best.1.map(|index| run.start + index))
    }
}
