//! Places the nodes of a connected graph so that neighbours are close and no two are nearer than 1.
//!
//! Stress majorisation (Gansner, Koren & North 2004) gives the shape, which is then scaled to the room that
//! the nodes need and pushed apart. The constants were chosen by looking at complexes of real networks.

/// Each round costs the square of the node count, so larger graphs go on a spiral.
const MAX_FOR_STRESS: usize = 300;
const STRESS_ROUNDS: usize = 40;
/// Moving all nodes the whole way at once would let pairs swap places for ever.
const DAMPING: f32 = 0.8;
/// Distances grow as this power of the path length, which curls long chains.
const PATH_EXPONENT: f32 = 0.75;
/// The root-mean-square radius over the root of the node count. The tightest packing has 0.37.
const ROOM: f32 = 0.46;
const SEPARATION_ROUNDS: usize = 200;
/// Pushing a little further than needed makes the pushing end.
const PUSH_RANGE: f32 = 1.15;
/// Puts neighbours on a golden-angle spiral at least 1 apart.
const SPIRAL_PITCH: f32 = 0.66;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// Keeps quotients finite where nodes coincide.
const TINY: f32 = 1e-6;

/// Coordinates, kept apart so that the loops over them vectorise.
#[derive(Clone)]
pub struct Points {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
}

/// Lays out the nodes that have these `neighbours` in an area whose height over width tends to `tallness`.
pub fn layout(neighbours: &[Vec<usize>], tallness: f32) -> Points {
    let spiral = spiral(neighbours);
    if (2..=MAX_FOR_STRESS).contains(&neighbours.len()) {
        let mut points = spiral.clone();
        let distances = distances(neighbours);
        points.spread(&distances);
        points.reduce_stress(&distances);
        points.fit(tallness);
        if points.separate() {
            return points;
        }
    }
    spiral
}

/// The best-connected nodes in the middle.
fn spiral(neighbours: &[Vec<usize>]) -> Points {
    let mut nodes: Vec<usize> = (0..neighbours.len()).collect();
    nodes.sort_by_key(|&node| std::cmp::Reverse(neighbours[node].len()));
    let mut points = Points::zeros(nodes.len());
    for (rank, node) in nodes.into_iter().enumerate() {
        let radius = SPIRAL_PITCH * (rank as f32 + 0.5).sqrt();
        let (sine, cosine) = (rank as f64 * GOLDEN_ANGLE).sin_cos();
        (points.x[node], points.y[node]) = (radius * cosine as f32, radius * sine as f32);
    }
    points
}

/// The wanted distance between each two nodes.
fn distances(neighbours: &[Vec<usize>]) -> Vec<Vec<f32>> {
    let order = neighbours.len();
    let mut queue = Vec::with_capacity(order);
    let steps_from = |source: usize| {
        let mut steps = vec![None; order];
        steps[source] = Some(0);
        queue.clear();
        queue.push((source, 0));
        let mut visited = 0;
        while visited < queue.len() && queue.len() < order {
            let (node, depth) = queue[visited];
            visited += 1;
            for &other in &neighbours[node] {
                if steps[other].is_none() {
                    steps[other] = Some(depth + 1);
                    queue.push((other, depth + 1));
                }
            }
        }
        steps
    };
    let steps: Vec<Vec<Option<usize>>> = (0..order).map(steps_from).collect();
    let longest = steps.iter().flatten().flatten().copied().max().unwrap_or(0);
    let lengths: Vec<f32> = (0..=longest).map(|count| (count as f32).powf(PATH_EXPONENT)).collect();
    steps.iter().map(|row| row.iter().map(|count| lengths[count.unwrap_or(longest)]).collect()).collect()
}

impl Points {
    pub fn zeros(order: usize) -> Self {
        Self { x: vec![0.0; order], y: vec![0.0; order] }
    }

    /// Starts from each node's distances to two pairs of far-apart nodes. The shrunken spiral breaks ties.
    fn spread(&mut self, distances: &[Vec<f32>]) {
        let order = distances.len();
        let mut nearest = distances[0].clone();
        let mut next_pivot = || {
            let pivot = (0..order).max_by(|&a, &b| nearest[a].total_cmp(&nearest[b])).unwrap_or(0);
            nearest.iter_mut().zip(&distances[pivot]).for_each(|(least, &other)| *least = least.min(other));
            &distances[pivot]
        };
        for axis in [&mut self.x, &mut self.y] {
            let (from, to) = (next_pivot(), next_pivot());
            for node in 0..order {
                axis[node] = axis[node] / (order as f32).sqrt() + (from[node] - to[node]) / 2.0;
            }
        }
    }

    fn reduce_stress(&mut self, distances: &[Vec<f32>]) {
        let order = distances.len();
        let weigh = |&distance: &f32| if distance > 0.0 { distance.powi(-2) } else { 0.0 };
        let weights: Vec<Vec<f32>> = distances.iter().map(|row| row.iter().map(weigh).collect()).collect();
        let steps: Vec<f32> = weights.iter().map(|row| DAMPING / row.iter().sum::<f32>()).collect();
        for _ in 0..STRESS_ROUNDS {
            let moves = self.moves(|other| {
                let (wanted, weight) = (&distances[other][..order], &weights[other][..order]);
                move |node, distance| weight[node] * (wanted[node] - distance)
            });
            self.apply(&moves, |node| steps[node]);
        }
    }

    /// Turns the longest axis upright, and scales both axes to the room needed.
    fn fit(&mut self, tallness: f32) {
        let order = self.x.len() as f32;
        for axis in [&mut self.x, &mut self.y] {
            let mean = axis.iter().sum::<f32>() / order;
            axis.iter_mut().for_each(|value| *value -= mean);
        }
        let moment = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() / order;
        let difference = moment(&self.x, &self.x) - moment(&self.y, &self.y);
        let (sine, cosine) = ((2.0 * moment(&self.x, &self.y)).atan2(difference) / 2.0).sin_cos();
        for (x, y) in self.x.iter_mut().zip(&mut self.y) {
            (*x, *y) = (*y * cosine - *x * sine, *x * cosine + *y * sine);
        }
        let height = moment(&self.y, &self.y).sqrt().max(TINY);
        // A thin shape is widened only so far.
        let width = moment(&self.x, &self.x).sqrt().max(height / 3.0);
        // A taller shape goes only halfway to the proportions asked for, since squashing would merge its parts.
        let tallness = (tallness * height / width).sqrt().max(tallness);
        let radius = ROOM * (order / 2.0).sqrt();
        self.x.iter_mut().for_each(|x| *x *= radius / tallness.sqrt() / width);
        self.y.iter_mut().for_each(|y| *y *= radius * tallness.sqrt() / height);
    }

    /// Pushes near nodes apart, and tells whether that succeeded.
    fn separate(&mut self) -> bool {
        for _ in 0..SEPARATION_ROUNDS {
            if self.is_roomy() {
                return true;
            }
            let moves = self.moves(|_| |_, distance: f32| (PUSH_RANGE - distance).max(0.0));
            self.apply(&moves, |_| 0.5);
        }
        false
    }

    fn is_roomy(&self) -> bool {
        let points = || self.x.iter().zip(&self.y);
        points().enumerate().all(|(node, (x, y))| {
            points().take(node).all(|(other_x, other_y)| (x - other_x).powi(2) + (y - other_y).powi(2) >= 1.0)
        })
    }

    /// For each node, the sum of the pushes away from all others: `push(other)(node, distance)` each.
    fn moves<P: Fn(usize, f32) -> f32>(&self, push: impl Fn(usize) -> P) -> Self {
        let order = self.x.len();
        let mut moves = Self::zeros(order);
        let (x, y) = (&self.x[..order], &self.y[..order]);
        let (move_x, move_y) = (&mut moves.x[..order], &mut moves.y[..order]);
        for other in 0..order {
            let push = push(other);
            for node in 0..order {
                let (dx, dy) = (x[node] - x[other], y[node] - y[other]);
                let distance = (dx * dx + dy * dy + TINY * TINY).sqrt();
                let share = push(node, distance) / distance;
                move_x[node] += share * dx;
                move_y[node] += share * dy;
            }
        }
        moves
    }

    fn apply(&mut self, moves: &Self, step: impl Fn(usize) -> f32) {
        for node in 0..self.x.len() {
            self.x[node] += step(node) * moves.x[node];
            self.y[node] += step(node) * moves.y[node];
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn layout(order: usize, edges: impl Iterator<Item = (usize, usize)>, tallness: f32) -> Points {
        let mut neighbours = vec![Vec::new(); order];
        for (u, v) in edges.filter(|(u, v)| u != v) {
            neighbours[u].push(v);
            neighbours[v].push(u);
        }
        super::layout(&neighbours, tallness)
    }

    fn distance(points: &Points, u: usize, v: usize) -> f32 {
        (points.x[u] - points.x[v]).hypot(points.y[u] - points.y[v])
    }

    #[test]
    fn two_cliques_stay_apart() {
        let clique = |start: usize| (start..start + 6).flat_map(move |u| (start..u).map(move |v| (u, v)));
        let points = layout(12, clique(0).chain(clique(6)).chain([(0, 6)]), 1.0);
        let mean = |pairs: Vec<(usize, usize)>| {
            pairs.iter().map(|&(u, v)| distance(&points, u, v)).sum::<f32>() / pairs.len() as f32
        };
        let across = mean((0..6).flat_map(|u| (6..12).map(move |v| (u, v))).collect());
        assert!(across > 1.5 * mean(clique(0).chain(clique(6)).collect()));
    }

    #[test]
    fn stars_and_chains_of_any_size_have_room() {
        for order in [1, 2, 3, 60, MAX_FOR_STRESS, 2000] {
            assert!(layout(order, (1..order).map(|leaf| (0, leaf)), 1.5).is_roomy(), "star of {order}");
            assert!(
                layout(order, (1..order).map(|node| (node - 1, node)), 1.5).is_roomy(),
                "chain of {order}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn any_connected_graph_has_room(order in 1..40usize, edges in prop::collection::vec((0..40usize, 0..40usize), 0..200)) {
            let tree = (1..order).map(|node| (node / 2, node));
            let edges = edges.into_iter().map(|(u, v)| (u % order, v % order)).chain(tree);
            prop_assert!(layout(order, edges, 1.5).is_roomy());
        }
    }
}
