//! Block Lanczos on (A − σ B)⁻¹ B in the B inner product (Ericsson & Ruhe 1980; Grimes, Lewis & Simon 1994).
//!
//! Each eigenvalue θ of that operator is 1 / (λ − σ). B is never factored, so it may be singular. The solve runs in
//! rounds, each of which locks some pairs. Deflating those lets the next round resolve eigenvalues many orders of
//! magnitude further from the shift, and further copies of a multiple one. The rounds end when a completeness check
//! passes. If it cannot be made to pass, or a residual on the pencil is too large, the solve restarts from another
//! shift, and otherwise fails.

mod inertia;
mod inverse;
mod round;
mod search;
mod shifts;
mod target;

use std::time::Instant;

use asmodel_kernels::Real;

pub(crate) use self::inertia::Inertia;
use self::inverse::{DefiniteMass, Inverse, System};
use self::search::Search;
pub(crate) use self::target::Target;
use super::Outcome;
use crate::error::Failure;
use crate::krylov::inner_product::MassOperator;
use crate::problem::mass::Mass;
use crate::problem::pencil::Pencil;
use crate::problem::scaled::ScaledProblem;
use crate::{Options, Phase, Solver, Statistics};

/// The default limit is this many solves for each of k + 32 pairs. Three are typical.
const MAX_SOLVES_PER_PAIR: u64 = 1000;

/// The minimum bytes for `k` pairs, given those of a factor.
pub(crate) fn min_bytes(factor_bytes: u64, order: usize, k: usize) -> u64 {
    factor_bytes.saturating_mul(2).saturating_add(8 * order as u64 * search::min_vector_count(k) as u64)
}

/// The minimum bytes for `k` pairs of `pencil`, if they are within `budget`.
pub(crate) fn check_memory(pencil: &Pencil, k: usize, budget: u64) -> Result<u64, Failure> {
    let needed = min_bytes(pencil.factor_bytes().unwrap_or(u64::MAX), pencil.matrix.order, k);
    if needed < budget {
        Ok(needed)
    } else {
        Err(Failure::Memory { solver: Solver::ShiftInvert, needed, budget })
    }
}

/// A shift just beyond `value` in `direction`, and the number of eigenvalues below it.
///
/// The offset is the smallest that exceeds the factor's backward error, so an eigenvalue at `value` is on a known side.
pub(crate) fn count_below<T: Real>(
    problem: &ScaledProblem<T>,
    pencil: &Pencil,
    value: f64,
    direction: f64,
    options: &Options<T>,
    statistics: &mut Statistics,
) -> Result<Option<(f64, usize)>, Failure> {
    problem.with_operators_f64(pencil, |operators| {
        let (system, started) = (
            System {
                pencil,
                operators,
                mass: problem.mass,
                is_complex: problem.is_complex,
                definite_mass: None,
            },
            Instant::now(),
        );
        for multiple in [4.0, 1e3, 1e5, 1e7] {
            options.control.map_or(Ok(()), |control| control.check().map_err(|_| Failure::Cancelled))?;
            let offset = multiple * system.min_shift_offset(value);
            let shift = value + direction * offset;
            statistics.factorisations += 1;
            if let Some(inverse) =
                pencil.factor(shift).and_then(|factor| Inverse::new(system, shift, factor, offset / 4.0, 0))
            {
                statistics.seconds[Phase::Check as usize] += started.elapsed().as_secs_f64();
                return Ok(Some((shift, inverse.count_below())));
            }
        }
        Ok(None)
    })
}

/// The `k` eigenpairs at `target`; fewer only if no more lie on its side. The computation is in `f64`.
///
/// `inertia` is the count of an interval that holds exactly the requested eigenvalues, if the caller has it.
pub(crate) fn run<T: Real>(
    problem: &ScaledProblem<T>,
    target: Target,
    k: usize,
    inertia: Option<Inertia>,
    options: &Options<T>,
) -> Result<Outcome<T>, Failure> {
    let pencil = problem.pencil.expect("the strategy has checked that there are entries");
    let budget = options.memory_limit();
    let needed = check_memory(pencil, k, budget)?;
    let start: Vec<f64> = options.start.iter().map(|entry| entry.wide()).collect();
    let Options { tolerance, seed, control, prove, .. } = *options;
    let options = Options {
        tolerance,
        relative_error: options.relative_error.max(problem.noise_floor).max(T::EPSILON / 2.0),
        start: &start,
        seed,
        max_applications: Some(options.max_applications.unwrap_or(MAX_SOLVES_PER_PAIR * (k as u64 + 32))),
        control,
        prove,
        ..Options::default()
    };
    let outcome = problem.with_operators_f64(pencil, |operators| {
        // The largest eigenvalues belong to the components with the least mass.
        let needs_definite_mass =
            problem.mass.is_some_and(Mass::is_nearly_singular) && target != Target::End(-1.0);
        let sum = needs_definite_mass.then(|| DefiniteMass::new(pencil, operators)).flatten();
        let definite_mass = sum.as_ref().map(|sum| MassOperator::new(sum));
        let system = System {
            pencil,
            operators,
            mass: problem.mass,
            is_complex: problem.is_complex,
            definite_mass: definite_mass.as_ref(),
        };
        let max_vector_count =
            search::min_vector_count(k) + ((budget - needed) / (8 * problem.order() as u64)) as usize;
        run_from_each_shift(system, target, k, inertia, max_vector_count, &options)
    })?;
    Ok(outcome.cast())
}

fn run_from_each_shift(
    system: System,
    target: Target,
    k: usize,
    inertia: Option<Inertia>,
    max_vector_count: usize,
    options: &Options<f64>,
) -> Result<Outcome<f64>, Failure> {
    let mut context = system.operators.new_context(k, options);
    let extent =
        rayon::join(|| system.pencil.structure(), || shifts::Extent::estimate(system, &mut context)).1?;
    let mut shifts = extent.list_shifts(system, target).into_iter();
    let mut outcome = None;
    loop {
        let mut search = Search::new(system, &mut context, target, inertia, max_vector_count);
        let Some(inverse) = search.invert(&mut shifts)? else {
            return Ok(outcome.unwrap_or(Outcome::Unstable(Statistics {
                solver: Solver::ShiftInvert,
                ..context.statistics
            })));
        };
        drop(outcome);
        let result = search.run(inverse, extent.norms)?;
        // A definite factor is stable, so another shift outside the spectrum would fail in the same way.
        if matches!(result, Outcome::Converged(_))
            || matches!(target, Target::End(_))
            || context.should_stop()
        {
            return Ok(result);
        }
        outcome = Some(result);
    }
}
