//! Estimates of each method's running time.

use crate::problem::pencil::Pencil;

/// Nanoseconds on two cores, fitted to meshes and graphs. Only their ratios matter, and those only roughly.
mod nanoseconds {
    /// One multiplication in a product with a panel, per vector.
    pub const PRODUCT: f64 = 0.3;
    /// Ordering, per entry and per row.
    pub const ORDERING: [f64; 2] = [30.0, 300.0];
    /// Factoring, per multiplication and per entry of the factor.
    pub const FACTOR: [f64; 2] = [0.05, 20.0];
    /// Solving for one vector, per entry of the factor and per row.
    pub const SOLVE: [f64; 2] = [0.35, 15.0];
    /// One multiplication in orthogonalising.
    pub const DENSE: f64 = 0.04;
}

/// Up to this order a dense solve is faster than Lanczos at any k.
const MAX_DENSE_ORDER: usize = 160;
/// From this order, shift-invert on a sparse matrix is faster than a dense solve for a few pairs.
const MIN_FACTORED_ORDER: usize = 80;
/// Ordering is slower on graphs without small separators, by about the maximum level width divided by this.
const NARROW_LEVEL_WIDTH: f64 = 400.0;
const MAX_ORDERING_SLOWDOWN: f64 = 30.0;

/// Whether a dense solve is faster than Lanczos. The crossover was measured at k / order = 1/4, 1/3 and 1/2 for the
/// orders 300, 800 and 3,000.
pub(super) fn is_dense_faster(order: usize, k: usize) -> bool {
    order <= MAX_DENSE_ORDER || k as f64 > ((order as f64).log2() - 5.0) / 13.0 * order as f64
}

/// Whether `k` pairs of a small matrix are computed faster by shift-invert than by a dense solve.
pub(super) fn is_small_factor_faster(pencil: &Pencil, k: usize) -> bool {
    let order = pencil.matrix.order;
    order >= MIN_FACTORED_ORDER && 10 * k <= order && 10 * pencil.matrix.len() <= order * order
}

/// The time of a dense solve, in products with single vectors of `product_cost` multiplications.
pub(super) fn dense_solve_in_products(order: usize, product_cost: usize) -> u64 {
    ((order as f64).powi(3) / (product_cost + 8 * order) as f64) as u64
}

/// Whether the graph of A is like a solid or an expander, not like a curve or a surface.
pub(super) fn has_large_separators(pencil: &Pencil) -> bool {
    /// A breadth-first level of a surface with n nodes has a few times √n. One of a solid with 50,000 has 20 √n.
    const MAX_LEVEL_WIDTH_FACTOR: f64 = 8.0;
    pencil.max_level_width() as f64 > MAX_LEVEL_WIDTH_FACTOR * (pencil.matrix.order as f64).sqrt()
}

/// The products that filtered Lanczos takes for the `k` smallest eigenvalues, if A is like the Laplacian or the
/// stiffness matrix of a curve or a surface. Those eigenvalues cluster near zero, the more so the longer the mesh is.
pub(super) fn estimate_mesh_products(pencil: &Pencil, k: usize) -> Option<f64> {
    let (bounds, order, k) = (pencil.matrix.bounds, pencil.matrix.order as f64, k as f64);
    if bounds.diagonal[0] < 0.0
        || bounds.spectrum[0] > 0.01 * bounds.median_radius
        || pencil.matrix.len() as f64 > order.powf(1.5) / 2.0
    {
        return None;
    }
    let width = pencil.max_level_width() as f64;
    let steps = 7.0 + k.sqrt() + 4.0 * order / width.max(order.sqrt() / 4.0) / (k + 8.0).sqrt();
    (!has_large_separators(pencil)).then_some(steps * (1.5 * k + 100.0))
}

/// Whether shift-invert computes `k` pairs faster than `products` products of `product_cost` multiplications.
pub(super) fn is_shift_invert_faster(pencil: &Pencil, products: f64, product_cost: usize, k: usize) -> bool {
    let (order, k) = (pencil.matrix.order as f64, k as f64);
    let lanczos_time = products * (product_cost as f64 + 4.0 * order) * nanoseconds::PRODUCT;
    // Compute the fill-reducing ordering only if the estimated Lanczos time is at least twice the ordering time.
    let ordering_time =
        nanoseconds::ORDERING[0] * pencil.matrix.len() as f64 + nanoseconds::ORDERING[1] * order;
    let slowdown =
        || (pencil.max_level_width() as f64 / NARROW_LEVEL_WIDTH).clamp(1.0, MAX_ORDERING_SLOWDOWN);
    if lanczos_time < 2.0 * ordering_time || lanczos_time < 2.0 * ordering_time * slowdown() {
        return false;
    }
    pencil.ordering().is_some_and(|ordering| {
        let factor_time = nanoseconds::FACTOR[0] * ordering.work + nanoseconds::FACTOR[1] * ordering.entries;
        // Unless zero is just below the spectrum, finding a shift takes further factorisations.
        let is_near_zero =
            pencil.mass.is_some() || pencil.bounds()[0] >= -0.01 * pencil.matrix.bounds.median_radius;
        let factorisation_count = if is_near_zero { 1.5 } else { 3.0 };
        let vector_count = 2.5 * k + 50.0;
        let solve_time = nanoseconds::SOLVE[0] * ordering.entries + nanoseconds::SOLVE[1] * order;
        let orthogonalisation_time = nanoseconds::DENSE * order * vector_count / 2.0;
        factorisation_count * factor_time + vector_count * (solve_time + orthogonalisation_time)
            < lanczos_time
    })
}
