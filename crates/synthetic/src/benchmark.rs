//! The synthetic pair of Wang & Qian (2014), section "Synthetic networks".

use rand::{RngExt, SeedableRng};

use crate::{Group, Network, Random, Sample, names, pairs};

const MODULES: usize = 4;
const MODULE_SIZES: [usize; 2] = [24, 36];
const EDGE_DENSITY: f64 = 0.5;
const LINK_DENSITY: f64 = 0.2;

/// Two networks of four modules, with 24 and 36 proteins a module and no edge between modules.
///
/// Half the pairs within a module interact, and a fifth of the pairs between corresponding modules have
/// similarity 1.
pub fn benchmark(seed: u64) -> Sample {
    let mut random = Random::seed_from_u64(seed);
    let mut sample = Sample::default();
    for (index, size) in MODULE_SIZES.into_iter().enumerate() {
        let first = sample.proteins.len() as u32;
        let mut network = Network::default();
        for name in (0..MODULES).map(names::stem) {
            let members: Vec<u32> = (sample.proteins.len() as u32..).take(size).collect();
            sample.proteins.extend((1..=size).map(|number| names::protein(&name, index, number)));
            network.interactions.extend(pairs(&members).filter(|_| random.random_bool(EDGE_DENSITY)));
            network.modules.push(Group { name, members });
        }
        network.nodes = first..sample.proteins.len() as u32;
        sample.networks.push(network);
    }
    for (left, right) in sample.networks[0].modules.iter().zip(&sample.networks[1].modules) {
        let all = left.members.iter().flat_map(|&u| right.members.iter().map(move |&v| (u, v, 1.0)));
        sample.links.extend(all.filter(|_| random.random_bool(LINK_DENSITY)));
    }
    sample
}
