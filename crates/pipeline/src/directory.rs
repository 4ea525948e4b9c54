//! The output directory, which holds one run's files or the next one's, never a mixture.
//!
//! `run.json` lists the files of its run. That list is all that a later run replaces or removes.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::atomic::{TemporaryFile, TemporaryPath, has_journal, publish_set, recover_set};
use crate::error::Error;
use crate::guard::Protected;
use crate::listing::{RECORD, files_of_run};

const BUFFER_BYTES: usize = 1 << 16;
/// The file that a run keeps locked. The system releases the lock when its process ends, however that happens.
const LOCK: &str = ".asmodel-lock";

/// A directory that was found writable, and that no other run can use meanwhile. No file of it changes before
/// [`Self::publish`].
pub struct OutputDirectory {
    path: PathBuf,
    // Fields are dropped in order: the lock's file is removed while it is still locked, and then the new directories.
    _lock: (TemporaryPath, File),
    /// It and its ancestors, as far as they had to be created, innermost first. A failed run leaves none of them.
    _created: Vec<TemporaryPath>,
}

impl OutputDirectory {
    /// Creates the directory if it is missing, locks it, completes any interrupted run and tests that it is writable.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let open = || -> io::Result<Self> {
            let absolute = std::path::absolute(path)?;
            let created = create_directories(&absolute)?;
            let (file, entry) = TemporaryPath::new(|| create_lock(absolute.join(LOCK)))?;
            let directory = Self { path: path.to_owned(), _lock: (entry, file), _created: created };
            recover_set(path)?;
            TemporaryFile::for_set(&path.join(RECORD))?.file().write_all(b"\n")?;
            Ok(directory)
        };
        open().map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => Error::Busy(path.to_owned()),
            _ => Error::writing(path)(error),
        })
    }

    /// The directory, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Checks that files called `names` can be written without replacing any of `inputs`, or any file that no run
    /// created.
    pub fn check<'a>(
        &self,
        names: &[String],
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), Error> {
        let directory = self.path.canonicalize().map_err(Error::writing(&self.path))?;
        let (inputs, previous) = (Protected::new(inputs), files_of_run(&self.path));
        // Where letter case is ignored, a previous file can have a new name in another case.
        let resolved: Vec<_> =
            previous.iter().filter_map(|name| directory.join(name).canonicalize().ok()).collect();
        for name in names.iter().chain(&previous) {
            let path = self.path.join(name);
            inputs.check(&directory.join(name), &path)?;
            if path.is_dir() {
                return Err(Error::Write { path, source: io::ErrorKind::IsADirectory.into() });
            }
            let is_previous =
                previous.contains(name) || path.canonicalize().is_ok_and(|path| resolved.contains(&path));
            if path.symlink_metadata().is_ok() && !is_previous {
                return Err(Error::Foreign(path));
            }
        }
        Ok(())
    }

    /// Writes a temporary file that will be called `name`.
    pub fn write_file(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<TemporaryFile, Error> {
        let path = self.path.join(name);
        let write = || {
            let file = TemporaryFile::for_set(&path)?;
            let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, file.file());
            fill(&mut buffer)?;
            buffer.into_inner()?;
            Ok(file)
        };
        write().map_err(Error::writing(&path))
    }

    /// Replaces the previous run's files by `files`, which are called `names`. After a failure they are unchanged.
    pub fn publish(&self, files: &[TemporaryFile], names: &[String]) -> Result<(), Error> {
        let stale: Vec<_> =
            files_of_run(&self.path).into_iter().filter(|name| !names.contains(name)).collect();
        publish_set(&self.path, files, &stale).map_err(Error::writing(&self.path))
    }

    /// Completes the run in `path` if its process was killed while it renamed its files. Readers call this first.
    pub fn recover(path: &Path) {
        if has_journal(path) {
            // If the directory is in use or read-only, the reader reports the file that it lacks.
            Self::open(path).ok();
        }
    }
}

/// Creates the missing directories of `path`, and returns them innermost first.
fn create_directories(path: &Path) -> io::Result<Vec<TemporaryPath>> {
    let missing: Vec<_> =
        path.ancestors().take_while(|directory| directory.symlink_metadata().is_err()).collect();
    let mut created = Vec::new();
    for directory in missing.into_iter().rev() {
        match TemporaryPath::new(|| Ok((fs::create_dir(directory)?, directory.to_owned()))) {
            Ok(((), directory)) => created.insert(0, directory),
            // A concurrent run has just created it.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
    Ok(created)
}

fn create_lock(path: PathBuf) -> io::Result<(File, PathBuf)> {
    loop {
        let file = match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                File::options().write(true).open(&path)?
            }
            created => created?,
        };
        // Some cluster file systems have no locks, which must not stop a run.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        if !is_removed(&file)? {
            return Ok((file, path));
        }
    }
}

/// Whether the run that held the lock removed `file` after it was opened, so that locking it excludes no one.
#[cfg(unix)]
fn is_removed(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0)
}

#[cfg(not(unix))]
fn is_removed(_: &File) -> io::Result<bool> {
    Ok(false)
}
