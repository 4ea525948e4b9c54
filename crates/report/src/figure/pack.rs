//! Lays out each connected piece of a cluster on its own, and stacks the pieces.
//!
//! A module is often hundreds of proteins with few interactions. Laid out as one graph, its pieces would cross.

use std::cmp::Reverse;

use asmodel_graph::{components, symmetric};

use super::layout::{Points, layout};

/// Pieces start at multiples of this, in units of the layout.
const STEP: f32 = 0.25;

struct Piece {
    slots: Vec<u32>,
    /// The only panel in which it is seen, if there is just one.
    panel: Option<usize>,
    /// From 0 on both axes.
    points: Points,
    /// With the room that keeps the next piece 1 away.
    size: (f32, f32),
}

/// Places slots so that no two that share a panel are nearer than 1.
///
/// `panels` gives each slot's panel, or `None` if it is in several. Pieces that span panels go on top, and each
/// panel fills the room that is left with its own.
pub fn pack(panels: &[Option<usize>], edges: &[(usize, usize)], tallness: f32) -> Points {
    let mut pieces = pieces(panels, edges, tallness);
    pieces.sort_by_key(|piece| (piece.panel, Reverse(piece.slots.len())));
    let (shared, own) = pieces.split_at(pieces.partition_point(|piece| piece.panel.is_none()));
    let by_panel = || own.chunk_by(|a, b| a.panel == b.panel);

    let area = |pieces: &[Piece]| pieces.iter().map(|piece| piece.size.0 * piece.size.1).sum::<f32>();
    let fullest = area(shared) + by_panel().map(area).fold(0.0, f32::max);
    let width = pieces.iter().map(|piece| piece.size.0).fold((fullest / tallness).sqrt(), f32::max);

    let mut points = Points::zeros(panels.len());
    let mut skyline = vec![0.0; steps(width)];
    stack(shared, &mut skyline, &mut points);
    by_panel().for_each(|pieces| stack(pieces, &mut skyline.clone(), &mut points));
    points
}

fn steps(width: f32) -> usize {
    (width / STEP).ceil() as usize
}

fn pieces(panels: &[Option<usize>], edges: &[(usize, usize)], tallness: f32) -> Vec<Piece> {
    let edges = edges.iter().filter(|(u, v)| u != v).map(|&(u, v)| (u as u32, v as u32, 1.0));
    let graph = symmetric(panels.len(), edges);
    let piece = |slots: Vec<u32>| {
        let neighbours = |&slot: &u32| {
            let others = asmodel_graph::row(&graph, slot as usize).0.iter();
            others.map(|other| slots.partition_point(|slot| slot < other)).collect()
        };
        let tallness = (tallness * slots.len() as f32 / panels.len() as f32).max(1.0);
        let mut points = layout(&slots.iter().map(neighbours).collect::<Vec<_>>(), tallness);
        let [width, height] = [&mut points.x, &mut points.y].map(|axis| {
            let least = axis.iter().copied().fold(f32::INFINITY, f32::min);
            axis.iter_mut().for_each(|value| *value -= least);
            axis.iter().copied().fold(0.0, f32::max) + 1.0
        });
        let first = panels[slots[0] as usize];
        let panel = first.filter(|_| slots.iter().all(|&slot| panels[slot as usize] == first));
        Piece { slots, panel, points, size: (width, height) }
    };
    components(&[&graph]).into_iter().map(piece).collect()
}

/// Puts each piece as near the top as it fits. `skyline` is how far down each step of the width is taken.
fn stack(pieces: &[Piece], skyline: &mut [f32], points: &mut Points) {
    for piece in pieces {
        let span = steps(piece.size.0);
        let tops = skyline.windows(span).map(|window| window.iter().copied().fold(0.0, f32::max));
        let (start, top) = tops.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).expect("every piece fits");
        skyline[start..start + span].fill(top + piece.size.1);
        for (place, &slot) in piece.slots.iter().enumerate() {
            points.x[slot as usize] = piece.points.x[place] + start as f32 * STEP;
            points.y[slot as usize] = piece.points.y[place] + top;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panels_without_homologues_use_the_same_room() {
        let panels: Vec<_> = (0..50).map(|slot| Some(slot / 25)).collect();
        let Points { x, y } = pack(&panels, &[], 1.0);
        assert_eq!((&x[..25], &y[..25]), (&x[25..], &y[25..]));
        assert_eq!((x[24], y[24]), (4.0, 4.0));
    }

    #[test]
    fn the_ends_of_a_lone_interaction_are_neighbours() {
        let edges: Vec<_> = (0..20).map(|pair| (pair, 20 + pair)).collect();
        let Points { x, y } = pack(&[Some(0); 60], &edges, 1.0);
        assert!(edges.iter().all(|&(u, v)| (x[u] - x[v]).hypot(y[u] - y[v]) < 1.5));
    }
}
