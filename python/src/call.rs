//! One call from Python. The work runs on threads of its own, and the caller's thread attends to Python meanwhile:
//! Ctrl-C, progress, messages, and products with an operator.
//!
//! No thread outlives its call. A lasting pool would leave a forked child, as in `multiprocessing`, waiting for
//! threads that it does not have.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use asmodel_core::{Control, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tracing::field::Field;
use tracing::{Dispatch, Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::errors;

/// How often Ctrl-C is looked for and progress is shown.
const TICK: Duration = Duration::from_millis(50);
const UNPOISONED: &str = "nothing panics while it holds the lock";

/// Something for the caller's thread to do, with the `asmodel._calls.Call` object.
type MainThreadTask = Box<dyn FnOnce(&Bound<PyAny>) -> PyResult<()> + Send>;

/// An `asmodel._calls.Call`.
#[derive(FromPyObject)]
#[pyo3(transparent)]
pub struct Call<'py>(Bound<'py, PyAny>);

/// The caller, as the work sees it.
#[derive(Clone)]
pub struct Caller {
    pub control: Control,
    /// `None` says that the work has ended.
    sender: Sender<Option<MainThreadTask>>,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl<'py> Call<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    /// Does `work` without the GIL. An exception on the caller's thread cancels it, and is raised once it has stopped.
    pub fn run<T: Send>(&self, work: impl FnOnce(&Caller) -> PyResult<T> + Send) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::channel();
        let latest = Arc::new(Mutex::new(None));
        let observed = latest.clone();
        let control =
            Control::with_progress(move |progress| *observed.lock().expect(UNPOISONED) = Some(progress));
        let caller = Caller { control, sender, warnings: Arc::default() };
        let (mut outcome, mut raised, mut ticked) = (None, None, Instant::now());
        self.pool(&caller)?.in_place_scope(|scope| {
            scope.spawn(|_| {
                outcome = Some(catch_unwind(AssertUnwindSafe(|| work(&caller))));
                caller.send(None);
            });
            loop {
                let receiver = &mut receiver;
                let mut attended = match self.py().detach(move || receiver.recv_timeout(TICK)) {
                    Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
                    _ if raised.is_some() => continue,
                    Ok(Some(main_thread_task)) => main_thread_task(&self.0),
                    Err(RecvTimeoutError::Timeout) => Ok(()),
                };
                if ticked.elapsed() >= TICK {
                    let progress = *latest.lock().expect(UNPOISONED);
                    (attended, ticked) = (attended.and_then(|()| self.tick(progress)), Instant::now());
                }
                raised = attended.inspect_err(|_| caller.control.cancel()).err();
            }
        });
        match raised {
            Some(exception) => Err(exception),
            None => {
                outcome.expect("the scope has ended").unwrap_or_else(|panic| Err(errors::of_panic(&*panic)))
            }
        }
    }

    fn pool(&self, caller: &Caller) -> PyResult<rayon::ThreadPool> {
        let threads: Option<usize> = self.0.getattr("threads")?.extract()?;
        let dispatch = Dispatch::new(tracing_subscriber::registry().with(caller.clone()));
        let spawn = |thread: rayon::ThreadBuilder| {
            let dispatch = dispatch.clone();
            let run = move || tracing::dispatcher::with_default(&dispatch, || thread.run());
            std::thread::Builder::new().spawn(run).map(drop)
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(asmodel_options::process::limit_thread_count(threads.unwrap_or(0)))
            .spawn_handler(spawn)
            .build();
        pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))
    }

    fn tick(&self, progress: Option<Progress>) -> PyResult<()> {
        self.py().check_signals()?;
        let Some(Progress { task, done, total }) = progress else { return Ok(()) };
        self.0.call_method1("progress", (task, done, total)).map(drop)
    }
}

impl Caller {
    /// Does `task` on the caller's thread. `None` means that an exception is on its way to the caller.
    pub fn ask<T: Send + 'static>(
        &self,
        task: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.send(Some(Box::new(move |call| task(call.py()).map(|value| drop(reply.send(value))))));
        answer.recv().ok()
    }

    /// The warnings so far.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().expect(UNPOISONED).clone()
    }

    fn send(&self, main_thread_task: Option<MainThreadTask>) {
        // The inbox closes only when the call has returned, and then no one is left to tell.
        drop(self.sender.send(main_thread_task));
    }
}

/// Passes the libraries' messages on.
impl<S: Subscriber> Layer<S> for Caller {
    fn enabled(&self, metadata: &Metadata, _: Context<S>) -> bool {
        *metadata.level() <= Level::INFO
    }

    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| match field.name() {
            "message" => text.insert_str(0, &format!("{value:?}")),
            "setting" => text += &format!("; see `{}`", format!("{value:?}").trim_matches('"')),
            name => text += &format!(" {name}={value:?}"),
        });
        let is_warning = *event.metadata().level() <= Level::WARN;
        if is_warning {
            self.warnings.lock().expect(UNPOISONED).push(text.clone());
        }
        let method = if is_warning { "warn" } else { "inform" };
        self.send(Some(Box::new(move |call| call.call_method1(method, (text,)).map(drop))));
    }
}
