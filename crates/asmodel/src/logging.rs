//! Messages and the progress bar, both on standard error.
//!
//! Libraries report progress through [`control`]. A warning names no option, but its field `setting` can say which
//! setting bears on it.

use std::fmt::{self, Write as _};
use std::io::{self, IsTerminal, Write as _};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use asmodel_core::{Control, Progress};
use indicatif::{ProgressBar, ProgressStyle};
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

const PROGRESS_TARGET: &str = "progress";
const BAR_TEMPLATE: &str = "{spinner} {msg:<24} {bar:32.cyan/dim} {percent:>3}%  {elapsed}";
/// Often enough for the spinner to show life during a long step that reports nothing.
const TICK: Duration = Duration::from_millis(120);

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// The warnings printed so far.
pub fn warnings() -> Vec<String> {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// A control whose progress goes to the bar.
pub fn control() -> Control {
    Control::with_progress(|Progress { task, done, total }| {
        tracing::trace!(target: PROGRESS_TARGET, task, done = done as u64, total = total as u64);
    })
}

/// The option that sets what a library calls `setting`.
fn flag(setting: &str) -> String {
    format!("{}{}", if setting.len() == 1 { "-" } else { "--" }, setting.replace('_', "-"))
}

/// Prints tracing events for a person at a terminal, or for a log file.
#[derive(Clone)]
pub struct Console {
    level: Level,
    shows_progress: bool,
    bar: Arc<Mutex<Option<ProgressBar>>>,
}

impl Console {
    /// Starts printing the events that `-q` and `-v` ask for.
    pub fn install(quiet: bool, verbose: bool) -> Self {
        let level = match (quiet, verbose) {
            (true, _) => Level::WARN,
            (false, false) => Level::INFO,
            (false, true) => Level::DEBUG,
        };
        let console =
            Self { level, shows_progress: !quiet && io::stderr().is_terminal(), bar: Arc::default() };
        tracing_subscriber::registry().with(console.clone()).init();
        console
    }

    /// Takes the bar of an unfinished task off the screen.
    pub fn clear_progress(&self) {
        if let Some(bar) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn show_progress(&self, Fields { task, done, total, .. }: Fields) {
        if done >= total {
            return self.clear_progress();
        }
        let mut slot = self.bar();
        let bar = slot.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(BAR_TEMPLATE).expect("the template is valid");
            let bar = ProgressBar::new(total).with_style(style.progress_chars("━╸─"));
            bar.enable_steady_tick(TICK);
            bar
        });
        bar.set_length(total);
        bar.set_position(done);
        if bar.message() != task {
            bar.set_message(task);
        }
    }

    fn print(&self, level: Level, Fields { message, others, .. }: Fields) {
        if level == Level::WARN {
            WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).push(format!("{message}{others}"));
        }
        let prefix = match level {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        };
        // Messages quote users' files, whose control characters a terminal would obey.
        let line = format!("{prefix}{message}{others}\n")
            .replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}");
        // A closed standard error must not stop the work.
        let print = || drop(io::stderr().write_all(line.as_bytes()));
        match &*self.bar() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl<S: Subscriber> Layer<S> for Console {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        if metadata.target() == PROGRESS_TARGET {
            self.shows_progress
        } else {
            *metadata.level() <= self.level
        }
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        if event.metadata().target() == PROGRESS_TARGET {
            self.show_progress(fields);
        } else {
            self.print(*event.metadata().level(), fields);
        }
    }
}

#[derive(Default)]
struct Fields {
    message: String,
    /// The remaining fields, as ` name=value` each.
    others: String,
    task: String,
    done: u64,
    total: u64,
}

impl Visit for Fields {
    fn record_u64(&mut self, field: &Field, value: u64) {
        match field.name() {
            "done" => self.done = value,
            "total" => self.total = value,
            _ => self.record_debug(field, &value),
        }
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.record_debug(field, &format_args!("{value}"));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        match field.name() {
            "message" => self.message = format!("{value:?}"),
            "task" => self.task = format!("{value:?}"),
            "setting" => self.others += &format!("; see {}", flag(&format!("{value:?}"))),
            name => write!(self.others, " {name}={value:?}").expect("a string grows as needed"),
        }
    }
}
