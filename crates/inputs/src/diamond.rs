//! DIAMOND as a child process, in a temporary folder that goes when it does.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use asmodel_control::Control;
use tempfile::TempDir;

/// How often a running search is looked at: short beside any search, and beside a user's patience.
const POLL: Duration = Duration::from_millis(5);

/// Every workspace of the process. Removing one from the list ends its search and deletes its folder.
static LIVE: Mutex<Vec<Live>> = Mutex::new(Vec::new());

struct Live {
    folder: TempDir,
    child: Option<Child>,
}

impl Drop for Live {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}

fn live() -> MutexGuard<'static, Vec<Live>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every DIAMOND search and removes its temporary folder. A front end calls this before it dies of a signal.
///
/// Threads that were searching wait for that death, so that none reports a failed search first.
pub fn abandon_searches() {
    let mut live = live();
    live.clear();
    std::mem::forget(live);
}

/// A temporary folder in which DIAMOND runs.
pub(crate) struct Workspace {
    folder: PathBuf,
    control: Control,
}

impl Workspace {
    pub fn new(control: &Control) -> io::Result<Self> {
        let mut live = live();
        let folder = tempfile::Builder::new().prefix("asmodel-").tempdir()?;
        let workspace = Self { folder: folder.path().into(), control: control.clone() };
        live.push(Live { folder, child: None });
        Ok(workspace)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Creates a file in the folder, but never while the folder is being removed, which that would prevent.
    pub fn create(&self, name: &str) -> io::Result<File> {
        self.with_child(|_| File::create(self.folder.join(name)))
    }

    fn with_child<T>(&self, act: impl FnOnce(&mut Option<Child>) -> io::Result<T>) -> io::Result<T> {
        let mut live = live();
        let own = live.iter_mut().find(|live| live.folder.path() == self.folder);
        act(&mut own.filter(|_| !self.control.is_cancelled()).ok_or(io::ErrorKind::Interrupted)?.child)
    }

    /// Runs `diamond` with `arguments`, which spaces divide, to its end.
    pub fn run(&self, arguments: &str) -> io::Result<()> {
        tracing::debug!("diamond {arguments}");
        let log = self.folder.join("log");
        self.with_child(|child| {
            let mut command = Command::new("diamond");
            command.args(arguments.split(' ')).current_dir(&self.folder);
            *child =
                Some(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?);
            Ok(())
        })?;
        let status = loop {
            match self.with_child(|child| child.as_mut().map_or(Ok(None), Child::try_wait))? {
                Some(status) if status.success() => return Ok(()),
                Some(status) => break status,
                None => std::thread::sleep(POLL),
            }
        };
        let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        let last = log.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        Err(io::Error::other(format!("{last} ({status})")))
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        live().retain(|live| live.folder.path() != self.folder);
    }
}
