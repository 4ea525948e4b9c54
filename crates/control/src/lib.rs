//! Progress and cancellation for long computations.
//!
//! Readers, solvers and the search for complexes share this one type, and otherwise know nothing of each other.
//! Cancellation is cooperative: a computation looks at the flag between short pieces of work.
//!
//! ```
//! use asmodel_control::{Cancelled, Control};
//!
//! let control = Control::with_progress(|progress| println!("{} of {}", progress.done, progress.total));
//! control.report("eigenpairs", 3, 10);
//! control.clone().cancel();
//! assert_eq!(control.check(), Err(Cancelled));
//! ```

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A caller's handle on a computation. Clones share it, so another thread can cancel.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// How far one task has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What is being counted, such as `eigenpairs`.
    pub task: &'static str,
    /// The number finished.
    pub done: usize,
    /// The number in all.
    pub total: usize,
}

/// The computation stopped because [`Control::cancel`] was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl Control {
    /// A control that passes progress to `observer`, which any worker thread may call.
    pub fn with_progress(observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..Self::default() }
    }

    /// A control that is cancelled together with this one, and reports no progress.
    pub fn silent(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), observer: None }
    }

    /// Asks the computation to stop.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether it has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// An error if it has been asked to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// Tells the observer, if there is one, that `done` of `total` are finished.
    pub fn report(&self, task: &'static str, done: usize, total: usize) {
        if let Some(observer) = &self.observer {
            observer(Progress { task, done, total });
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Control").field("cancelled", &self.is_cancelled()).finish_non_exhaustive()
    }
}

impl fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("cancelled")
    }
}

impl std::error::Error for Cancelled {}
