//! Zeroed, cache-aligned storage for vectors.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use faer::{MatMut, MatRef};
use memmap2::MmapMut;

use crate::Real;
use crate::map_cache::{self, HUGE_PAGE};
use crate::simd::CACHE_LINE;

/// A zeroed slice that starts on a cache line.
///
/// Large buffers are anonymous maps: a page costs nothing until it is written, and on Linux huge pages spare
/// the sparse kernels most of their TLB misses.
pub struct Buffer<T> {
    storage: Storage,
    len: usize,
    element: PhantomData<T>,
}

enum Storage {
    Heap(Vec<Line>),
    Map(MmapMut),
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if let Storage::Map(map) = std::mem::replace(&mut self.storage, Storage::Heap(Vec::new())) {
            map_cache::release(map);
        }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u8; CACHE_LINE]);

impl<T: Real> Buffer<T> {
    /// `len` zeros.
    pub fn zeros(len: usize) -> Self {
        let bytes = len * size_of::<T>();
        let storage = if bytes < HUGE_PAGE / 4 {
            Storage::Heap(vec![Line([0; CACHE_LINE]); bytes.div_ceil(CACHE_LINE)])
        } else {
            Storage::Map(map_cache::acquire(bytes).unwrap_or_else(|_| {
                handle_alloc_error(Layout::array::<T>(len).unwrap_or(Layout::new::<T>()))
            }))
        };
        Self { storage, len, element: PhantomData }
    }

    /// The first `len` elements, of unspecified value, after growing if there are fewer.
    pub fn at_least(&mut self, len: usize) -> &mut [T] {
        if self.len < len {
            *self = Self::zeros(len);
        }
        &mut self[..len]
    }

    /// As [`Self::at_least`], seen as a matrix stored row by row.
    pub fn by_rows(&mut self, rows: usize, columns: usize) -> MatMut<'_, T> {
        MatMut::from_row_major_slice_mut(self.at_least(rows * columns), rows, columns)
    }
}

impl<T: Real> Default for Buffer<T> {
    fn default() -> Self {
        Self::zeros(0)
    }
}

impl<T: Real> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.storage {
            Storage::Heap(lines) => &bytemuck::cast_slice(lines)[..self.len],
            Storage::Map(map) => &bytemuck::cast_slice(map)[..self.len],
        }
    }
}

impl<T: Real> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.storage {
            Storage::Heap(lines) => &mut bytemuck::cast_slice_mut(lines)[..self.len],
            Storage::Map(map) => &mut bytemuck::cast_slice_mut(map)[..self.len],
        }
    }
}

/// A matrix stored column by column in a [`Buffer`]. Columns never written take no memory.
pub struct Matrix<T> {
    buffer: Buffer<T>,
    rows: usize,
    columns: usize,
    stride: usize,
}

impl<T: Real> Matrix<T> {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        // An odd number of cache lines, so that the entries of a row fall in different cache sets.
        let per_line = CACHE_LINE / size_of::<T>();
        let stride = (rows.div_ceil(per_line) | 1) * per_line;
        Self { buffer: Buffer::zeros(stride * columns), rows, columns, stride }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One column.
    pub fn column(&self, index: usize) -> &[T] {
        &self.buffer[..self.columns * self.stride][index * self.stride..][..self.rows]
    }

    /// One column, to write to.
    pub fn column_mut(&mut self, index: usize) -> &mut [T] {
        &mut self.buffer[..self.columns * self.stride][index * self.stride..][..self.rows]
    }

    /// A copy in another precision.
    pub fn cast<To: Real>(&self) -> Matrix<To> {
        let mut copy = Matrix::zeros(self.rows, self.columns);
        for index in 0..self.columns {
            copy.column_mut(index)
                .iter_mut()
                .zip(self.column(index))
                .for_each(|(to, from)| *to = To::of(from.wide()));
        }
        copy
    }

    /// Keeps the first `columns` columns, and gives the others' memory back to the system.
    pub fn truncate(&mut self, columns: usize) {
        self.columns = self.columns.min(columns);
        #[cfg(unix)]
        if let Storage::Map(map) = &mut self.buffer.storage {
            let kept = (self.columns * self.stride * size_of::<T>()).next_multiple_of(HUGE_PAGE);
            // SAFETY: nothing borrows the map, and the pages dropped are whole and past the last column.
            let _ = unsafe {
                map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, kept, map.len() - kept)
            };
        }
    }

    /// The matrix as faer sees it.
    pub fn view(&self) -> MatRef<'_, T> {
        MatRef::from_column_major_slice_with_stride(&self.buffer, self.rows, self.columns, self.stride)
    }

    /// The matrix as faer sees it, to write to.
    pub fn view_mut(&mut self) -> MatMut<'_, T> {
        MatMut::from_column_major_slice_with_stride_mut(
            &mut self.buffer,
            self.rows,
            self.columns,
            self.stride,
        )
    }
}
