//! Sparse matrices times panels of vectors.
//!
//! A panel is `width` vectors stored row by row, so that one sparse entry meets whole cache lines. An entry
//! carries `N` weights: two matrices with one pattern then share their indices and their loads.

use std::ops::Range;

use rayon::prelude::*;

use crate::simd::{add_scaled, prefetch, prefetch_whole, vectorised};
use crate::{Real, pick};

/// The panel widths that the kernels are compiled for, in descending order.
pub const WIDTHS: [usize; 5] = [32, 16, 8, 4, 1];

/// Entries per task: tens of microseconds of work.
const TASK_ENTRIES: usize = 8192;
/// A row is summed in runs of this many entries, or a hub's 20,000 like terms would lose three digits of `f32`.
const RUN: usize = 256;
/// How many entries ahead a panel row is requested from memory.
const LOOK_AHEAD: usize = 16;
/// The same for the entries themselves, which the processor fails to foresee among so many other misses.
const ENTRIES_AHEAD: usize = 192;
/// The same, in rows, for the panel rows that a result is combined with and written to.
const ROWS_AHEAD: usize = 8;

/// The coefficients of `y ← product · A x + input · x + output · y`: one step of a three-term recurrence.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Multiplies the product `A x`.
    pub product: f64,
    /// Multiplies `x`.
    pub input: f64,
    /// Multiplies the previous `y`, which must be finite.
    pub output: f64,
}

impl Step {
    /// `y ← A x`.
    pub const PLAIN: Self = Self { product: 1.0, input: 0.0, output: 0.0 };
}

#[repr(C, packed(4))]
struct Entry<T, const N: usize> {
    column: u32,
    weights: [T; N],
}

/// Consecutive rows, which one thread takes in order of length so that loop exits are predictable.
struct Task<T, const N: usize> {
    rows: Range<usize>,
    /// Each row's offset in `rows` and its length.
    schedule: Vec<(u32, u32)>,
    /// The rows' entries in the order of `schedule`, then [`LOOK_AHEAD`] of padding.
    entries: Vec<Entry<T, N>>,
}

/// A sparse matrix whose entries hold `N` weights each, one or two.
pub struct Rows<T, const N: usize> {
    tasks: Vec<Task<T, N>>,
    rows: usize,
}

macro_rules! for_width {
    ($width:expr, $self:ident.$method:ident($($argument:expr),*)) => {
        match $width {
            32 => $self.$method::<32>($($argument),*),
            16 => $self.$method::<16>($($argument),*),
            8 => $self.$method::<8>($($argument),*),
            4 => $self.$method::<4>($($argument),*),
            1 => $self.$method::<1>($($argument),*),
            other => panic!("a panel is one of {WIDTHS:?} wide, not {other}"),
        }
    };
}

impl<T: Real, const N: usize> Rows<T, N> {
    /// The matrix whose row `i` has the columns and weights of `row(i)`.
    pub fn new<I>(rows: usize, row: impl Fn(usize) -> I + Sync) -> Self
    where
        I: Iterator<Item = (u32, [f64; N])>,
    {
        const { assert!(N == 1 || N == 2) };
        let lengths: Vec<usize> =
            (0..rows).into_par_iter().with_min_len(256).map(|index| row(index).count()).collect();
        let (mut spans, mut first, mut entries) = (Vec::new(), 0, 0);
        for (index, length) in lengths.iter().enumerate() {
            entries += length + 1;
            if entries >= TASK_ENTRIES || index + 1 == rows {
                spans.push((first..index + 1, entries));
                (first, entries) = (index + 1, 0);
            }
        }
        let task = |(rows, capacity): (Range<usize>, usize)| {
            let mut order: Vec<usize> = rows.clone().collect();
            order.sort_by_key(|&index| lengths[index]);
            let mut entries = Vec::with_capacity(capacity + LOOK_AHEAD);
            let schedule = (order.into_iter())
                .map(|index| {
                    let before = entries.len();
                    entries.extend(row(index).map(|(column, w)| Entry { column, weights: w.map(T::of) }));
                    ((index - rows.start) as u32, (entries.len() - before) as u32)
                })
                .collect();
            entries.extend((0..LOOK_AHEAD).map(|_| Entry { column: 0, weights: [T::ZERO; N] }));
            Task { rows, schedule, entries }
        };
        Self { tasks: spans.into_par_iter().map(task).collect(), rows }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of weights: the multiplications that one vector costs.
    pub fn weights(&self) -> usize {
        self.tasks.iter().map(|task| N * (task.entries.len() - LOOK_AHEAD)).sum()
    }

    /// One row in, `N` rows out: `y[i][m] = Σⱼ weights(i, j)[m] · x[j]`.
    pub fn spread(&self, x: &[T], y: &mut [T], width: usize) {
        type Spread<T, const N: usize> = fn(&Rows<T, N>, &[T], &mut [T], usize);
        static COPIES: (Spread<f32, 1>, Spread<f32, 2>, Spread<f64, 1>, Spread<f64, 2>) =
            (Rows::spread_any, Rows::spread_any, Rows::spread_any, Rows::spread_any);
        pick::<Spread<T, N>>(&[&COPIES.0, &COPIES.1, &COPIES.2, &COPIES.3])(self, x, y, width);
    }

    /// `N` rows in, one row out: takes `step` with the product `Σⱼ Σₘ weights(i, j)[m] · source[j][m]`.
    pub fn collect(&self, source: &[T], step: Step, x: &[T], y: &mut [T], width: usize) {
        type Collect<T, const N: usize> = fn(&Rows<T, N>, &[T], Step, &[T], &mut [T], usize);
        static COPIES: (Collect<f32, 1>, Collect<f32, 2>, Collect<f64, 1>, Collect<f64, 2>) =
            (Rows::collect_any, Rows::collect_any, Rows::collect_any, Rows::collect_any);
        pick::<Collect<T, N>>(&[&COPIES.0, &COPIES.1, &COPIES.2, &COPIES.3])(self, source, step, x, y, width);
    }

    fn spread_any(&self, x: &[T], y: &mut [T], width: usize) {
        for_width!(width, self.spread_panel(x, y))
    }

    fn collect_any(&self, source: &[T], step: Step, x: &[T], y: &mut [T], width: usize) {
        for_width!(width, self.collect_panel(source, step, x, y))
    }

    fn spread_panel<const W: usize>(&self, x: &[T], y: &mut [T]) {
        let x = x.as_chunks::<W>().0;
        self.sweep(
            x,
            y.as_chunks_mut::<W>().0.as_chunks_mut::<N>().0,
            #[inline(always)]
            |sums: &mut [[T; W]; N], weights, x| {
                for part in 0..N {
                    add_scaled(&mut sums[part], weights[part], x);
                }
            },
            #[inline(always)]
            |_, sums, y| *y = sums,
            #[inline(always)]
            |_| {},
        );
    }

    fn collect_panel<const W: usize>(&self, source: &[T], step: Step, x: &[T], y: &mut [T]) {
        let x = x.as_chunks::<W>().0;
        let [product, input, output] = [step.product, step.input, step.output].map(T::of);
        self.sweep(
            source.as_chunks::<W>().0.as_chunks::<N>().0,
            y.as_chunks_mut::<W>().0,
            #[inline(always)]
            |sums: &mut [[T; W]; N], weights, source| {
                for part in 0..N {
                    add_scaled(&mut sums[part], weights[part], &source[part]);
                }
            },
            #[inline(always)]
            |row, sums, y| {
                let mut next = [T::ZERO; W];
                if step.input != 0.0 {
                    add_scaled(&mut next, input, &x[row]);
                }
                add_scaled(&mut next, output, y);
                for part in &sums {
                    add_scaled(&mut next, product, part);
                }
                *y = next;
            },
            #[inline(always)]
            |row| {
                if step.input != 0.0 {
                    prefetch_whole(x.as_ptr().wrapping_add(row));
                }
            },
        );
    }

    /// Folds each row's entries with `add`, and hands the row's number and sums to `finish`. Some rows before
    /// that, `announce` is given the number.
    fn sweep<In: Sync, Out: Send, const W: usize>(
        &self,
        source: &[In],
        mut out: &mut [Out],
        add: impl Fn(&mut [[T; W]; N], [T; N], &In) + Sync,
        finish: impl Fn(usize, [[T; W]; N], &mut Out) + Sync,
        announce: impl Fn(usize) + Sync,
    ) {
        assert_eq!(out.len(), self.rows, "the output panel has the wrong size");
        let mut shares: Vec<_> = (self.tasks.iter())
            .map(|task| (task, out.split_off_mut(..task.rows.len()).unwrap_or_default()))
            .collect();
        shares.par_iter_mut().for_each(|(task, out)| {
            vectorised(
                #[inline(always)]
                || {
                    let mut entries = task.entries.as_slice();
                    for (place, &(offset, length)) in task.schedule.iter().enumerate() {
                        if let Some(&(later, _)) = task.schedule.get(place + ROWS_AHEAD).filter(|_| W > 1) {
                            prefetch_whole(out.as_ptr().wrapping_add(later as usize));
                            announce(task.rows.start + later as usize);
                        }
                        let mut left = length as usize;
                        let mut sums = sum_run(&mut entries, &mut left, source, &add);
                        while left > 0 {
                            let more = sum_run(&mut entries, &mut left, source, &add);
                            for part in 0..N {
                                add_scaled(&mut sums[part], T::of(1.0), &more[part]);
                            }
                        }
                        finish(task.rows.start + offset as usize, sums, &mut out[offset as usize]);
                    }
                },
            );
        });
    }
}

/// Consumes up to [`RUN`] of the `left` entries that remain of a row.
#[inline(always)]
fn sum_run<T: Real, In, const W: usize, const N: usize>(
    entries: &mut &[Entry<T, N>],
    left: &mut usize,
    source: &[In],
    add: &impl Fn(&mut [[T; W]; N], [T; N], &In),
) -> [[T; W]; N] {
    let length = RUN.min(*left);
    let mut sums = [[T::ZERO; W]; N];
    let (own, later) = (&entries[..length], &entries[LOOK_AHEAD..][..length]);
    for place in 0..length {
        let (entry, ahead) = (&own[place], &later[place]);
        if W > 1 {
            prefetch_whole(source.as_ptr().wrapping_add(ahead.column as usize));
        }
        prefetch(std::ptr::from_ref(entry).wrapping_add(ENTRIES_AHEAD));
        add(&mut sums, entry.weights, &source[entry.column as usize]);
    }
    *entries = &entries[length..];
    *left -= length;
    sums
}
