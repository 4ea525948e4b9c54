//! Every solver against a dense solve.

mod general;
mod interval;
mod limits;
mod matrices;
mod pencils;
mod properties;
mod spectra;
