//! Degree-preserving noise (Maslov & Sneppen 2002).

use hashbrown::HashSet;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::{Random, Sample, ordered};

/// Partners tried for one edge before it is left as it is, which happens only in nearly complete graphs.
const ATTEMPTS: usize = 100;
/// Keeps the noise independent of a sample made with the same seed.
const STREAM: u64 = u64::from_be_bytes(*b"rewiring");

impl Sample {
    /// Rewires `share` of each network's interactions, and of the links between each pair of networks, by
    /// swapping the ends of two at a time. Every protein keeps its number of interactions and of links.
    pub fn rewire(&mut self, share: f64, seed: u64) {
        if share <= 0.0 {
            return;
        }
        let mut random = Random::seed_from_u64(seed ^ STREAM);
        for network in &mut self.networks {
            // A swap exchanges second ends, so either end must have the chance to be second.
            for (u, v) in &mut network.interactions {
                if random.random() {
                    std::mem::swap(u, v);
                }
            }
            swap_ends(&mut network.interactions, share, &mut random);
        }
        let network_of = |node: u32| self.networks.partition_point(|network| network.nodes.end <= node);
        let between = |link: &(u32, u32, f32)| (network_of(link.0), network_of(link.1));
        self.links.sort_by_key(between);
        for links in self.links.chunk_by_mut(|a, b| between(a) == between(b)) {
            let mut ends: Vec<_> = links.iter().map(|&(u, v, _)| (u, v)).collect();
            swap_ends(&mut ends, share, &mut random);
            links.iter_mut().zip(ends).for_each(|(link, (_, v))| link.1 = v);
        }
    }
}

/// Turns a-b and c-d into a-d and c-b until `share` of the edges have moved. No new edge is a loop, a repeat
/// or an edge that was removed.
fn swap_ends(edges: &mut [(u32, u32)], share: f64, random: &mut Random) {
    let mut seen: HashSet<_> = edges.iter().map(|&(u, v)| ordered(u, v)).collect();
    let mut unmoved: Vec<usize> = (0..edges.len()).collect();
    unmoved.shuffle(random);
    let mut swaps = (share * edges.len() as f64 / 2.0).round() as usize;
    while swaps > 0
        && let Some(first) = unmoved.pop()
    {
        let (a, b) = edges[first];
        for _ in 0..ATTEMPTS.min(unmoved.len()) {
            let position = random.random_range(0..unmoved.len());
            let (c, d) = edges[unmoved[position]];
            if a != d && c != b && !seen.contains(&ordered(a, d)) && !seen.contains(&ordered(c, b)) {
                seen.extend([ordered(a, d), ordered(c, b)]);
                edges[first] = (a, d);
                edges[unmoved.swap_remove(position)] = (c, b);
                swaps -= 1;
                break;
            }
        }
    }
}
