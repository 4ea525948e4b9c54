//! Householder QR on one thread; faer's own shorthand takes its thread count from the pool.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::householder;
use faer::linalg::qr::no_pivoting::factor;
use faer::{Conj, Mat, MatRef, Par};

use crate::Real;

pub(crate) fn thin_q<T: Real>(matrix: MatRef<T>) -> Mat<T> {
    let (rows, columns) = matrix.shape();
    let block = factor::recommended_block_size::<T>(rows, columns);
    let (mut reflectors, mut factors) = (matrix.to_owned(), Mat::zeros(block, columns));
    let mut memory = MemBuffer::new(
        factor::qr_in_place_scratch::<T>(rows, columns, block, Par::Seq, Default::default()).or(
            householder::apply_block_householder_sequence_on_the_left_in_place_scratch::<T>(
                rows, block, columns,
            ),
        ),
    );
    let stack = MemStack::new(&mut memory);
    factor::qr_in_place(reflectors.as_mut(), factors.as_mut(), Par::Seq, stack, Default::default());
    let mut q = Mat::identity(rows, columns);
    householder::apply_block_householder_sequence_on_the_left_in_place_with_conj(
        reflectors.as_ref(),
        factors.as_ref(),
        Conj::No,
        q.as_mut(),
        Par::Seq,
        stack,
    );
    q
}
