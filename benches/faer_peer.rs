//! Times faer's partial eigensolver on our own operator, as an external solver of `asmodel bench`.
//!
//! Usage: `faer-peer BASIS NETWORK... --similarity FILE DIRECTORY`, where the basis is a multiple of k.

use std::fmt;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use asmodel_eigen::{Buffer, Matrix, Operator, Real, SINGLE_PRECISION_LIMIT, Step};
use asmodel_formats::npy;
use asmodel_inputs::Request;
use asmodel_walk::{JointWalk, Reversible, Symmetric};
use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::matrix_free::LinOp;
use faer::matrix_free::eigen::{
    PartialEigenParams, partial_self_adjoint_eigen, partial_self_adjoint_eigen_scratch,
};
use faer::{Col, MatMut, MatRef, Par};

/// A solve is repeated, up to this many times, while the repeats have taken less than a second.
const REPEATS: usize = 5;

/// M + I, since faer seeks the eigenvalues of largest magnitude.
struct Shifted<T>(Symmetric<T>, Mutex<Buffer<T>>);

impl<T> fmt::Debug for Shifted<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("M + I")
    }
}

impl<T: Real> LinOp<T> for Shifted<T> {
    fn apply_scratch(&self, _: usize, _: Par) -> StackReq {
        StackReq::EMPTY
    }

    fn nrows(&self) -> usize {
        self.0.order()
    }

    fn ncols(&self) -> usize {
        self.0.order()
    }

    fn apply(&self, mut out: MatMut<T>, rhs: MatRef<T>, _: Par, _: &mut MemStack) {
        out.fill(T::ZERO);
        for (y, x) in out.col_iter_mut().zip(rhs.col_iter()) {
            let (x, y) =
                x.try_as_col_major().zip(y.try_as_col_major_mut()).expect("faer's basis is by columns");
            let step = Step { input: 1.0, ..Step::PLAIN };
            self.0.step(step, x.as_slice(), y.as_slice_mut(), 1, &mut self.1.lock().unwrap());
        }
    }

    fn conj_apply(&self, out: MatMut<T>, rhs: MatRef<T>, par: Par, stack: &mut MemStack) {
        self.apply(out, rhs, par, stack);
    }
}

fn measure<T: Real>(
    walk: &Reversible,
    k: usize,
    tolerance: f64,
    basis: f64,
    directory: &Path,
) -> std::io::Result<()> {
    let (operator, par) = (Shifted::<T>(walk.operator(0), Mutex::default()), Par::rayon(0));
    let params = PartialEigenParams { max_dim: (basis * k as f64) as usize, ..Default::default() };
    let start = Col::from_fn(operator.nrows(), |i| T::of(((i * i) as f64).cos()));
    let (mut values, mut vectors) = (vec![T::ZERO; k], Matrix::zeros(operator.nrows(), k));
    let mut times = Vec::new();
    while times.len() < REPEATS && times.iter().sum::<f64>() < 1.0 {
        let started = Instant::now();
        let mut memory = MemBuffer::new(partial_self_adjoint_eigen_scratch(&operator, k, par, params));
        let (vectors, stack) = (vectors.view_mut(), MemStack::new(&mut memory));
        partial_self_adjoint_eigen(
            vectors,
            &mut values,
            &operator,
            start.as_ref(),
            T::of(tolerance),
            par,
            stack,
            params,
        );
        times.push(started.elapsed().as_secs_f64());
    }

    times.sort_by(f64::total_cmp);
    let values: Vec<f64> = values.iter().map(|value| value.wide() - 1.0).collect();
    npy::write(&mut File::create(directory.join("values.npy"))?, k, false, [values].into_iter())?;
    let columns = (0..k).map(|index| vectors.column(index).to_vec());
    npy::write(&mut File::create(directory.join("vectors.npy"))?, operator.nrows(), false, columns)?;
    fs::write(directory.join("result.json"), format!(r#"{{"seconds": {}}}"#, times[times.len() / 2]))
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [basis, networks @ .., _, similarity, directory] = &arguments[..] else {
        anyhow::bail!("usage: faer-peer BASIS NETWORK... --similarity FILE DIRECTORY");
    };
    let (basis, directory) = (basis.parse()?, Path::new(directory));
    let request: serde_json::Value = serde_json::from_slice(&fs::read(directory.join("request.json"))?)?;
    let (Some(k), Some(tolerance)) = (request["k"].as_u64(), request["tolerance"].as_f64()) else {
        anyhow::bail!("request.json must have k and a tolerance");
    };
    let networks = networks.iter().map(Into::into).collect();
    let joint = asmodel_inputs::load(&Request {
        networks,
        similarity: vec![similarity.into()],
        ..Request::default()
    })?
    .joint;
    let walk = JointWalk::new(joint.interactions(), joint.similarity()).reversible()?;
    let measure = if tolerance < SINGLE_PRECISION_LIMIT { measure::<f64> } else { measure::<f32> };
    Ok(rayon::scope(|_| measure(&walk, k as usize, tolerance, basis, directory))?)
}
