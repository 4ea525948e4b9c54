//! NumPy's `.npy` arrays, and the `.npz` archives of `scipy.sparse.save_npz`.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use npyz::num_complex::{Complex32, Complex64};
use npyz::{DType, NpyFile, Order, WriteOptions, WriterBuilder};

use crate::matrix::builder::{Matrix, MatrixBuilder};
use crate::text::{Error, Input};

/// A numeric array of any element type.
struct Array {
    shape: Vec<usize>,
    is_column_major: bool,
    real: Vec<f64>,
    /// Empty unless the array is complex.
    imaginary: Vec<f64>,
}

impl Array {
    fn read(reader: impl Read) -> io::Result<Self> {
        let file = NpyFile::new(BufReader::new(reader))
            .map_err(|error| io::Error::other(format!("is not a NumPy .npy file: {error}")))?;
        let (shape, is_column_major) =
            (file.shape().iter().map(|&len| len as usize).collect(), file.order() == Order::Fortran);
        let mut array = Self { shape, is_column_major, real: Vec::new(), imaginary: Vec::new() };
        macro_rules! try_types {
            ($file:ident, $($element:ty),* => |$value:ident| $push:expr) => {$(
                let $file = match $file.try_data::<$element>() {
                    Ok(values) => {
                        for value in values {
                            let $value = value?;
                            $push;
                        }
                        return Ok(array);
                    }
                    Err(file) => file,
                };
            )*};
        }
        try_types!(file, f64 => |value| array.real.push(value));
        try_types!(file, f32, i32, i16, i8, u32, u16, u8, bool => |value| array.real.push(f64::from(value)));
        try_types!(file, i64, u64 => |value| array.real.push(value as f64));
        try_types!(file, Complex64 => |value| (array.real.push(value.re), array.imaginary.push(value.im)));
        try_types!(file, Complex32 => |value| (array.real.push(f64::from(value.re)), array.imaginary.push(f64::from(value.im))));
        Err(io::Error::other(format!(
            "holds elements of type {}, which are not supported numbers",
            file.dtype().descr()
        )))
    }

    fn open(path: &Path) -> Result<Self, Error> {
        Self::read(Input::new(path)?.bytes()?).map_err(|error| Error::new(path.display(), error))
    }

    fn format_shape(&self) -> String {
        format!("({})", self.shape.iter().map(usize::to_string).collect::<Vec<_>>().join(","))
    }

    fn is_complex(&self) -> bool {
        !self.imaginary.is_empty()
    }

    fn element(&self, index: usize) -> [f64; 2] {
        [self.real[index], self.imaginary.get(index).copied().unwrap_or(0.0)]
    }

    /// An element of a vector or a matrix.
    fn entry(&self, row: usize, column: usize) -> [f64; 2] {
        let column_count = self.shape.get(1).copied().unwrap_or(1);
        self.element(if self.is_column_major {
            column * self.shape[0] + row
        } else {
            row * column_count + column
        })
    }

    fn check_finite(&self) -> Result<(), String> {
        let invalid = self.real.iter().chain(&self.imaginary).find(|value| !value.is_finite());
        invalid.map_or(Ok(()), |value| Err(format!("the value {value} is not a finite number")))
    }
}

/// Reads a vector or a matrix with `row_count` rows, and returns its columns concatenated. With `as_complex`, each
/// entry gives its real and its imaginary part.
///
/// # Errors
///
/// Any other file, element type or shape.
pub fn read(path: &Path, row_count: usize, as_complex: bool) -> Result<Vec<f64>, Error> {
    let array = Array::open(path)?;
    if array.shape.len() > 2 || array.shape.first() != Some(&row_count) {
        return Err(Error::new(
            path.display(),
            format!("has the shape {}, but must have {row_count} rows", array.format_shape()),
        ));
    }
    if !as_complex && array.imaginary.iter().any(|&part| part != 0.0) {
        return Err(Error::new(path.display(), "holds complex numbers, but real ones are expected"));
    }
    let entries = (0..array.real.len()).map(|index| array.entry(index % row_count, index / row_count));
    Ok(entries.flat_map(|parts| parts.into_iter().take(1 + usize::from(as_complex))).collect())
}

pub(crate) fn read_dense_matrix(path: &Path) -> Result<Matrix, Error> {
    let array = Array::open(path)?;
    let build = || {
        let shape = array.shape[..]
            .try_into()
            .map_err(|_| format!("has the shape {}, not that of a matrix", array.format_shape()))?;
        let mut builder = MatrixBuilder::new(shape, array.real.len(), array.is_complex())?;
        array.check_finite()?;
        for row in 0..shape[0] {
            (0..shape[1]).for_each(|column| builder.push(row, column, array.entry(row, column)));
        }
        builder.finish()
    };
    build().map_err(|message| Error::new(path.display(), message))
}

pub(crate) fn read_sparse_matrix(path: &Path) -> Result<Matrix, Error> {
    read_archive(path).map_err(|error| Error::new(path.display(), error))
}

fn read_archive(path: &Path) -> Result<Matrix, Box<dyn std::error::Error>> {
    let mut archive = zip::ZipArchive::new(BufReader::new(File::open(path)?))?;
    let missing =
        |name: &str| format!("has no array {name:?}, so it is not a matrix from scipy.sparse.save_npz");
    let format = NpyFile::new(archive.by_name("format.npy").map_err(|_| missing("format"))?)?;
    let format: String = format.into_vec::<String>()?.concat();
    let mut read = |name: &str| -> Result<Array, Box<dyn std::error::Error>> {
        Ok(Array::read(archive.by_name(&format!("{name}.npy")).map_err(|_| missing(name))?)?)
    };
    let (shape, data) = (read("shape")?.real, read("data")?);
    let shape: [f64; 2] =
        shape[..].try_into().map_err(|_| format!("has the shape {shape:?}, not that of a matrix"))?;
    let mut builder = MatrixBuilder::new(shape.map(|len| len as usize), data.real.len(), data.is_complex())?;
    data.check_finite()?;
    let (order, entry_count) = (shape[0], data.real.len());
    let (rows, columns) = match format.as_str() {
        "coo" => (read("row")?.real, read("col")?.real),
        "csr" | "csc" => {
            let (offsets, inner) = (read("indptr")?.real, read("indices")?.real);
            let lengths = offsets.array_windows().map(|[start, end]| (end - start) as usize).enumerate();
            let outer = lengths
                .flat_map(|(index, len)| std::iter::repeat_n(index as f64, len))
                .take(entry_count)
                .collect();
            if format == "csr" { (outer, inner) } else { (inner, outer) }
        }
        "dia" if data.shape.len() == 2 => {
            for (diagonal, offset) in read("offsets")?.real.into_iter().enumerate().take(data.shape[0]) {
                let columns = (0..data.shape[1].min(order as usize))
                    .filter(|&column| (0.0..order).contains(&(column as f64 - offset)));
                columns.for_each(|column| {
                    builder.push((column as f64 - offset) as usize, column, data.entry(diagonal, column))
                });
            }
            return Ok(builder.finish()?);
        }
        _ => return Err(format!("holds a matrix in the {format:?} format; save it after .tocsr()").into()),
    };
    if [rows.len(), columns.len()] != [entry_count; 2] {
        return Err(format!(
            "has {entry_count} values, but {} row and {} column indices",
            rows.len(),
            columns.len()
        )
        .into());
    }
    for (index, (&row, &column)) in rows.iter().zip(&columns).enumerate() {
        if !((0.0..order).contains(&row) && (0.0..order).contains(&column)) {
            return Err(format!("has an entry at ({row}, {column}), but the order is {order}").into());
        }
        builder.push(row as usize, column as usize, data.element(index));
    }
    Ok(builder.finish()?)
}

/// Writes a matrix of `f32` or `f64` with `row_count` rows, column by column. If `is_complex`, each column holds real
/// and imaginary parts in turn.
pub fn write<T: bytemuck::Pod>(
    out: &mut dyn Write,
    row_count: usize,
    is_complex: bool,
    mut columns: impl ExactSizeIterator<Item = Vec<T>>,
) -> io::Result<()> {
    let byte_order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let (kind, size) = if is_complex { ('c', 2 * size_of::<T>()) } else { ('f', size_of::<T>()) };
    let dtype = DType::Plain(format!("{byte_order}{kind}{size}").parse().map_err(io::Error::other)?);
    let options =
        WriteOptions::new_header_only().dtype(dtype).shape(&[row_count as u64, columns.len() as u64]);
    let out = options.order(Order::Fortran).writer(out).write_header_only()?;
    columns.try_for_each(|column| out.write_all(bytemuck::cast_slice(&column)))
}
