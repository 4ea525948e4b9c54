//! The candidate shifts for each target.

use super::Target;
use super::inverse::System;
use crate::SpectralDensity;
use crate::error::Failure;
use crate::krylov::context::SolverContext;

/// Offsets from an interior shift, relative to the typical off-diagonal row sum, for when pivots are zero or tiny.
const INTERIOR_OFFSETS: [f64; 4] = [1e-7, 1e-5, 1e-3, 2e-2];

/// Estimates of the extent of the spectrum.
pub(super) struct Extent {
    /// Lower estimates of ‖A‖ and ‖B‖.
    pub norms: [f64; 2],
    /// The smallest and the largest known Rayleigh quotient.
    inner_bounds: [f64; 2],
    /// Estimates of the ends, which are probably outside the spectrum if there is no mass matrix.
    outer_bounds: [f64; 2],
}

impl Extent {
    pub fn estimate(system: System, context: &mut SolverContext<f64>) -> Result<Self, Failure> {
        let Some(mass) = system.mass else {
            let density = SpectralDensity::estimate_extremes(context)?;
            let [largest, smallest] = density.extremes();
            let outer_bounds = [density.lower, density.upper];
            return Ok(Self {
                norms: [density.norm(), 1.0],
                inner_bounds: [smallest, largest],
                outer_bounds,
            });
        };
        let diagonals = system.pencil.matrix.summary.diagonal.iter().zip(&mass.stored.summary.diagonal);
        let quotients = diagonals.filter(|(_, b)| **b > 0.0).map(|(a, b)| a / b);
        let bounds =
            quotients.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
        Ok(Self {
            norms: system.operators.estimate_norms(context.options)?,
            inner_bounds: bounds,
            outer_bounds: bounds,
        })
    }

    /// The shifts to try in turn.
    pub fn list_shifts(&self, system: System, target: Target) -> Vec<f64> {
        let (centre, direction) = match target {
            Target::End(inward) => return self.list_outer_shifts(system, inward),
            Target::Beside(centre, side) => (centre, side),
            Target::Around(centre) => (centre, 1.0),
        };
        // Pivot growth depends on the off-diagonal entries, not on the norm, which includes any offset.
        let scale = system.pencil.matrix.bounds.median_radius / self.norms[1];
        let min_offset = system.min_shift_offset(centre);
        let offsets =
            INTERIOR_OFFSETS.into_iter().map(|fraction| (fraction * scale).max(1e8 * fraction * min_offset));
        [min_offset].into_iter().chain(offsets).map(|offset| centre - direction * offset).collect()
    }

    /// Shifts that may lie just outside one end of the spectrum, the innermost first. `inward` is 1 for the lower end
    /// and −1 for the upper.
    fn list_outer_shifts(&self, system: System, inward: f64) -> Vec<f64> {
        // Positions are multiplied by `inward`, so that the end is a lower one.
        let lower_end = |[a, b]: [f64; 2]| (inward * a).min(inward * b);
        let (inner, outer) = (lower_end(self.inner_bounds), lower_end(self.outer_bounds));
        let (width, fractions): (_, &[f64]) = match system.mass {
            None => (self.outer_bounds[1] - self.outer_bounds[0], &[0.0, 0.01, 0.1, 1.0, 1e3]),
            Some(_) => {
                ((self.norms[0] / self.norms[1]).max(inner.abs()), &[0.5, 4.0, 64.0, 1e4, 1e8, 1e16, 1e32])
            }
        };
        let (width, zero_offset) = (width.max(system.min_shift_offset(inner)), system.min_shift_offset(0.0));
        let mut shifts: Vec<f64> = fractions
            .iter()
            .map(|fraction| outer - system.min_shift_offset(outer) - fraction * width)
            .collect();
        // A few Lanczos steps do not resolve the lower end of a stiffness matrix, but zero is just below it.
        if lower_end(system.pencil.matrix.bounds.diagonal) >= 0.0 && inner > -1e-12 * width {
            shifts.retain(|&shift| shift > inner / 2.0 && system.mass.is_none() || shift < 0.0);
            shifts.extend([1.0, 4096.0, 4096.0 * 4096.0].map(|multiple| -multiple * zero_offset));
        }
        let gershgorin = lower_end(system.pencil.bounds());
        if gershgorin.is_finite() && gershgorin.abs() >= zero_offset {
            shifts.push(gershgorin - system.min_shift_offset(gershgorin));
        }
        shifts.sort_by(|a, b| b.total_cmp(a));
        shifts.iter().map(|shift| inward * shift).collect()
    }
}
