//! Dense cores, grown greedily from each protein's edge of highest affinity.

use asmodel_control::Control;

use crate::graph::{Graph, map_nodes, to_sort_key};
use crate::parameters::Parameters;
use crate::{MIN_MEMBERS, count_pairs};

const BLOCK_LEN: usize = 32;

/// The tight core of each seed edge, and the loose core that extends it. Members ascend.
///
/// Once `control` is cancelled, the remaining seeds are skipped.
pub fn grow_cores(affinities: &Graph, parameters: &Parameters, control: &Control) -> Vec<Vec<u32>> {
    let nearest =
        affinities.map_rows(|row| row.iter().min_by_key(|&&neighbor| to_sort_key(neighbor)).map(|v| v.0));
    let grow_seed = |core: &mut GrowingCore, node: u32| {
        control.check().ok()?;
        let neighbor = nearest[node as usize]?;
        let is_duplicate = neighbor < node && nearest[neighbor as usize] == Some(node);
        (!is_duplicate).then(|| core.grow_from(affinities, [node, neighbor], parameters))
    };
    let init_core = || GrowingCore { slots: vec![None; affinities.order()], ..GrowingCore::default() };
    let cores = map_nodes(affinities.order(), init_core, grow_seed).into_iter().flatten().flatten().flatten();
    cores.filter(|core| core.len() >= MIN_MEMBERS).collect()
}

/// The `internal_affinity` per member, times the mean affinity per pair to the power `density_exponent`.
fn compute_objective(internal_affinity: f32, size: usize, density_exponent: f32) -> f32 {
    internal_affinity / size as f32 * (internal_affinity / count_pairs(size)).powf(density_exponent)
}

#[derive(Default)]
struct GrowingCore {
    members: Vec<u32>,
    /// The sum of the affinities between members.
    internal_affinity: f32,
    /// The members and their neighbors, in order of discovery.
    visited: Vec<u32>,
    /// The sum of each visited node's affinities to the members; minus infinity for a member.
    gains: Vec<f32>,
    /// The largest of each [`BLOCK_LEN`] `gains`, and at least 0.
    block_maxima: Vec<f32>,
    /// Each protein's index in `visited` and `gains`.
    slots: Vec<Option<u32>>,
}

impl GrowingCore {
    fn grow_from(
        &mut self,
        affinities: &Graph,
        seed: [u32; 2],
        parameters: &Parameters,
    ) -> [Option<Vec<u32>>; 2] {
        let Parameters { core_density_exponent, max_core_size, max_core_growth, .. } = *parameters;
        seed.into_iter().for_each(|node| self.add_member(affinities, node));
        let tight = self.extend_greedily(affinities, core_density_exponent, max_core_size);
        let loose =
            self.extend_greedily(affinities, 0.0, max_core_size.min(max_core_growth * self.members.len()));
        self.visited.drain(..).for_each(|node| self.slots[node as usize] = None);
        self.gains.clear();
        self.block_maxima.clear();
        self.members.clear();
        self.internal_affinity = 0.0;
        [tight, loose]
    }

    /// Adds the neighbor of largest gain while the set is below [`MIN_MEMBERS`] or the objective rises. Returns `None`
    /// for a set that would exceed `max_size`, which is an arbitrary subset of a larger one.
    fn extend_greedily(
        &mut self,
        affinities: &Graph,
        density_exponent: f32,
        max_size: usize,
    ) -> Option<Vec<u32>> {
        while let Some((next, gain)) = self.find_best_neighbor() {
            let (size, internal) = (self.members.len(), self.internal_affinity);
            let is_improvement = compute_objective(internal + gain, size + 1, density_exponent)
                > compute_objective(internal, size, density_exponent);
            if size >= MIN_MEMBERS && !is_improvement {
                break;
            }
            if size >= max_size {
                return None;
            }
            self.add_member(affinities, next);
        }
        let mut members = self.members.clone();
        members.sort_unstable();
        Some(members)
    }

    /// The non-member with the largest gain.
    fn find_best_neighbor(&self) -> Option<(u32, f32)> {
        let max_gain = Some(compute_max_gain(&self.block_maxima)).filter(|&gain| gain > 0.0)?;
        let first = BLOCK_LEN * self.block_maxima.iter().position(|&gain| gain == max_gain)?;
        let slot = first + self.gains[first..].iter().position(|&gain| gain == max_gain)?;
        Some((self.visited[slot], max_gain))
    }

    fn find_or_add_slot(&mut self, node: u32) -> usize {
        *self.slots[node as usize].get_or_insert_with(|| {
            self.block_maxima.extend(self.gains.len().is_multiple_of(BLOCK_LEN).then_some(0.0));
            self.visited.push(node);
            self.gains.push(0.0);
            self.gains.len() as u32 - 1
        }) as usize
    }

    fn add_member(&mut self, affinities: &Graph, node: u32) {
        let slot = self.find_or_add_slot(node);
        self.internal_affinity += std::mem::replace(&mut self.gains[slot], f32::NEG_INFINITY);
        let block = self.gains.chunks(BLOCK_LEN).nth(slot / BLOCK_LEN).expect("slot is an index of gains");
        self.block_maxima[slot / BLOCK_LEN] = compute_max_gain(block);
        self.members.push(node);
        for &(other, affinity) in affinities.row(node) {
            let slot = self.find_or_add_slot(other);
            self.gains[slot] += affinity;
            let maximum = &mut self.block_maxima[slot / BLOCK_LEN];
            *maximum = compute_max_gain(&[*maximum, self.gains[slot]]);
        }
    }
}

/// The largest of `gains` and 0. Positive floats order as their bits do, and integer comparisons vectorize.
fn compute_max_gain(gains: &[f32]) -> f32 {
    f32::from_bits(gains.iter().map(|gain| gain.to_bits().cast_signed()).fold(0, i32::max).cast_unsigned())
}
