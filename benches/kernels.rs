//! The kernels' rates beside the machine's peak. An item is one floating-point operation.

use std::hint::black_box;

use asmodel_kernels::sparse::{Rows, Step};
use asmodel_kernels::{Buffer, Matrix, Real, dense, simd};
use asmodel_kmeans::{Points, cluster};
use divan::Bencher;
use divan::counter::{BytesCount, ItemsCount};
use faer::{Accum, Mat, MatMut};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// The shapes of a Lanczos step halfway through 1,000 eigenpairs of the yeast case.
const ORDER: usize = 10_000;
const BASIS: usize = 1000;
const BLOCK: usize = 48;
const ENTRIES_PER_ROW: usize = 20;
const PANEL_BYTES: usize = 64;

fn main() {
    println!("{} threads, {}", rayon::current_num_threads(), simd::instruction_set());
    rayon::scope(|_| divan::main());
}

fn randomise<T: Real>(matrix: MatMut<T>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    matrix.col_iter_mut().flat_map(|column| column.iter_mut()).for_each(|entry| *entry = T::of(rng.random()));
}

/// Fused multiply-adds in registers, on every core. The peak in `f64` is half of this.
#[divan::bench(sample_count = 20)]
fn peak_arithmetic(bencher: Bencher) {
    const ROUNDS: usize = 1_000_000;
    // Twelve AVX-512 registers: enough independent sums to hide their latency.
    const LANES: usize = 192;
    let spin = || {
        let (mut sums, factor) = (black_box([0.5_f32; LANES]), black_box(0.5));
        simd::vectorised(
            #[inline(always)]
            move || {
                for _ in 0..ROUNDS {
                    for sum in &mut sums {
                        *sum = sum.mul_add(factor, factor);
                    }
                }
                sums
            },
        )
    };
    let operations = 2 * ROUNDS * LANES * rayon::current_num_threads();
    bencher.counter(ItemsCount::new(operations)).bench(|| rayon::broadcast(|_| spin()));
}

/// Reading, in order, as much memory as a panel of this order takes.
#[divan::bench(args = [ORDER, 20 * ORDER])]
fn peak_reading(bencher: Bencher, order: usize) {
    let panel = vec![1.0_f32; order * PANEL_BYTES / 4];
    let read = |_| (0..ENTRIES_PER_ROW).map(|_| simd::dot(black_box(&panel), &panel)).sum::<f64>();
    let threads = rayon::current_num_threads();
    (bencher.counter(BytesCount::new(threads * ENTRIES_PER_ROW * order * PANEL_BYTES)))
        .bench(|| (0..threads).into_par_iter().map(read).sum::<f64>());
}

/// A matrix with no locality times a panel. The bytes are those of the panel rows fetched.
#[divan::bench(types = [f32, f64], args = [ORDER, 20 * ORDER])]
fn sparse_product<T: Real>(bencher: Bencher, order: usize) {
    let (width, entries) = (PANEL_BYTES / size_of::<T>(), order * ENTRIES_PER_ROW);
    let matrix = Rows::<T, 1>::new(order, |row| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(row as u64);
        (0..ENTRIES_PER_ROW).map(move |_| (rng.random_range(0..order as u32), [1.0]))
    });
    let [mut x, mut y] = [(); 2].map(|()| Buffer::<T>::zeros(order * width));
    randomise(x.by_rows(order, width));
    (bencher.counter(ItemsCount::new(2 * entries * width)).counter(BytesCount::new(entries * PANEL_BYTES)))
        .bench_local(|| matrix.collect(&x, Step::PLAIN, &x, &mut y, width));
}

fn basis_and_block<T: Real>() -> (Matrix<T>, Buffer<T>) {
    let (mut basis, mut block) = (Matrix::zeros(ORDER, BASIS), Buffer::default());
    randomise(basis.view_mut());
    randomise(block.by_rows(ORDER, BLOCK));
    (basis, block)
}

#[divan::bench(types = [f32, f64], sample_count = 20)]
fn basis_inner_product<T: Real>(bencher: Bencher) {
    let (basis, mut block) = basis_and_block::<T>();
    (bencher.counter(ItemsCount::new(2 * ORDER * BASIS * BLOCK)))
        .bench_local(|| dense::inner(basis.view(), block.by_rows(ORDER, BLOCK).as_ref()));
}

#[divan::bench(types = [f32, f64], sample_count = 20)]
fn block_update<T: Real>(bencher: Bencher) {
    let ((basis, mut block), small) = (basis_and_block::<T>(), Mat::<T>::identity(BLOCK, BASIS));
    bencher.counter(ItemsCount::new(2 * ORDER * BASIS * BLOCK)).bench_local(|| {
        dense::multiply(block.by_rows(ORDER, BLOCK), Accum::Add, basis.view(), small.transpose(), -1.0);
    });
}

#[divan::bench(types = [f32, f64], sample_count = 5)]
fn basis_rotation<T: Real>(bencher: Bencher) {
    let (mut basis, small) = (basis_and_block::<T>().0, Mat::<T>::identity(BASIS, BASIS));
    (bencher.counter(ItemsCount::new(2 * ORDER * BASIS * BASIS)))
        .bench_local(|| dense::rotate(basis.view_mut(), small.as_ref()));
}

#[divan::bench(types = [f32, f64], args = [500, 1500], sample_count = 3)]
fn projected_eigenproblem<T: Real>(bencher: Bencher, order: usize) {
    let mut matrix = Mat::<T>::zeros(order, order);
    (0..order).for_each(|j| randomise(matrix.submatrix_mut(j, j, BLOCK.min(order - j), 1)));
    (bencher.with_inputs(|| matrix.clone()))
        .bench_local_values(|mut matrix| T::symmetric_eigen(matrix.as_mut(), 2 * order / 3).is_ok());
}

#[divan::bench(args = [100, BASIS], sample_count = 3)]
fn kmeans(bencher: Bencher, k: usize) {
    let mut coordinates = Buffer::default();
    randomise(coordinates.by_rows(ORDER, k));
    let points = Points::new(&coordinates, k).expect("the coordinates are finite");
    bencher.bench(|| cluster(&points, k, 0));
}
