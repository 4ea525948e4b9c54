//! Files that appear whole or not at all.
//!
//! A file is written under a hidden name beside its destination and renamed when complete. The process keeps a
//! list of its temporary paths, so that a front end can remove them when it is interrupted. A set of files is
//! replaced under a journal, from which a later process completes the replacement if this one is killed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

const PREFIX: &str = ".asmodel-";
/// The prefix of the temporary files of a set. Only the process that has locked the directory has any.
const SET_PREFIX: &str = ".asmodel-run-";
/// Has a line `destination TAB temporary name` for each file to replace, or `destination TAB` for one to remove.
const JOURNAL: &str = ".asmodel-journal";
/// The last line of a journal. No file is renamed before it is on disk.
const JOURNAL_END: &str = "end\n";

/// Locked while a path is created, published or removed, so [`abandon`] never sees one of these half done.
static TEMPORARY_PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn lock_temporary_paths() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary path, then calls `exit` while no other can be created or published.
pub fn abandon(exit: impl FnOnce()) {
    let mut paths = lock_temporary_paths();
    paths.drain(..).rev().for_each(|path| remove_path(&path));
    exit();
}

/// As [`abandon`], for a thread that cannot wait because it may hold the lock itself. It then removes nothing.
pub fn abandon_without_waiting(exit: impl FnOnce()) {
    let paths = TEMPORARY_PATHS.try_lock();
    paths.iter().flat_map(|paths| paths.iter().rev()).for_each(|path| remove_path(path));
    exit();
}

/// A directory that is not empty stays.
fn remove_path(path: &Path) {
    fs::remove_file(path).or_else(|_| fs::remove_dir(path)).ok();
}

/// A file, or a directory if it is empty, that is removed when this is dropped or the process abandons its work.
#[derive(Debug)]
pub struct TemporaryPath(PathBuf);

impl TemporaryPath {
    /// Registers the path that `create` creates and returns.
    pub fn new<T>(create: impl FnOnce() -> io::Result<(T, PathBuf)>) -> io::Result<(T, Self)> {
        let mut paths = lock_temporary_paths();
        let (created, path) = create()?;
        paths.push(path.clone());
        Ok((created, Self(path)))
    }
}

impl Drop for TemporaryPath {
    fn drop(&mut self) {
        let mut paths = lock_temporary_paths();
        if let Some(index) = paths.iter().position(|path| *path == self.0) {
            remove_path(&paths.remove(index));
        }
    }
}

/// A file being written. Dropping it unpublished removes it.
#[derive(Debug)]
pub struct TemporaryFile {
    file: File,
    path: TemporaryPath,
    destination: PathBuf,
}

impl TemporaryFile {
    /// Creates the file that will replace `destination`, or the file that it links to.
    pub fn new(destination: &Path) -> io::Result<Self> {
        Self::create(destination.canonicalize().or_else(|_| std::path::absolute(destination))?, PREFIX)
    }

    /// Creates a file for [`publish_set`]. It will replace `destination` itself, even if that is a link.
    pub fn for_set(destination: &Path) -> io::Result<Self> {
        Self::create(std::path::absolute(destination)?, SET_PREFIX)
    }

    fn create(destination: PathBuf, prefix: &str) -> io::Result<Self> {
        if destination.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let directory = destination.parent().ok_or(io::ErrorKind::InvalidInput)?;
        // Opening it here gives the usual permissions, where tempfile would keep the file private.
        let create = || {
            Ok(tempfile::Builder::new()
                .prefix(prefix)
                .make_in(directory, |path| File::create_new(path))?
                .keep()?)
        };
        let (file, path) = TemporaryPath::new(create)?;
        Ok(Self { file, path, destination })
    }

    /// The file to write to.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Renames the file to its destination.
    pub fn publish(self) -> io::Result<()> {
        self.sync()?;
        let mut paths = lock_temporary_paths();
        fs::rename(&self.path.0, &self.destination).map(|()| paths.retain(|path| *path != self.path.0))
    }

    fn sync(&self) -> io::Result<()> {
        if let Some(previous) = self.destination.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            // Some file systems have no permissions to set.
            self.file.set_permissions(previous.permissions()).ok();
        }
        // A network file system reports a full disk or quota only now.
        self.file.sync_data()
    }
}

/// Publishes `files` in `directory` and removes those named `stale`, with no [`abandon`] in between. The caller
/// has locked the directory.
///
/// All previous files are moved aside before any new one appears, so the two sets never mix, and they are restored
/// if a step fails. The last of `files` goes first and returns last: its presence means that a set is whole.
pub fn publish_set(directory: &Path, files: &[TemporaryFile], stale: &[String]) -> io::Result<()> {
    files.par_iter().try_for_each(TemporaryFile::sync)?;
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let entries: Vec<_> = (stale.iter().map(|stale| (stale.clone(), String::new())))
        .chain(files.iter().map(|file| (name(&file.destination), name(&file.path.0))))
        .collect();
    let is_file = |name: &&String| directory.join(name).symlink_metadata().is_ok_and(|found| !found.is_dir());
    let previous = entries.iter().rev().map(|(destination, _)| destination).filter(is_file);
    let backups =
        previous.enumerate().map(|(number, name)| [name.clone(), format!("{SET_PREFIX}previous-{number}")]);
    let publications = entries[stale.len()..]
        .iter()
        .map(|(destination, temporary)| [temporary.clone(), destination.clone()]);
    let renames: Vec<_> =
        backups.chain(publications).map(|names| names.map(|name| directory.join(name))).collect();

    let _paths = lock_temporary_paths();
    let mut done_count = 0;
    let mut replace = || {
        let mut journal = File::create_new(directory.join(JOURNAL))?;
        let lines = entries.iter().map(|(destination, temporary)| format!("{destination}\t{temporary}\n"));
        journal.write_all((lines.collect::<String>() + JOURNAL_END).as_bytes())?;
        journal.sync_data()?;
        renames.iter().try_for_each(|[from, to]| fs::rename(from, to).map(|()| done_count += 1))
    };
    let outcome = replace();
    if outcome.is_err() {
        // If this fails too, the journal stays, and the next process completes the replacement.
        renames[..done_count].iter().rev().try_for_each(|[from, to]| fs::rename(to, from))?;
    }
    remove_set_files(directory);
    outcome
}

/// Whether a process was killed in [`publish_set`], or is in it now.
pub fn has_journal(directory: &Path) -> bool {
    directory.join(JOURNAL).is_file()
}

/// Completes a [`publish_set`] whose process was killed, and removes the temporary files of any killed process.
/// The caller has locked `directory`.
pub fn recover_set(directory: &Path) -> io::Result<()> {
    let journal = if has_journal(directory) { fs::read(directory.join(JOURNAL))? } else { Vec::new() };
    let journal = String::from_utf8_lossy(&journal);
    let entries = journal
        .strip_suffix(JOURNAL_END)
        .unwrap_or_default()
        .lines()
        .filter_map(|line| line.split_once('\t'));
    let is_file_name = |name: &str| Path::new(name).file_name() == Some(name.as_ref());
    for (destination, temporary) in entries.filter(|(destination, _)| is_file_name(destination)) {
        let (source, destination) = (directory.join(temporary), directory.join(destination));
        if temporary.is_empty() {
            fs::remove_file(destination).ok();
        } else if temporary.starts_with(SET_PREFIX) && is_file_name(temporary) && source.is_file() {
            fs::rename(source, destination)?;
        }
    }
    remove_set_files(directory);
    Ok(())
}

/// The journal goes first, so that it never outlasts a temporary file that it names.
fn remove_set_files(directory: &Path) {
    fs::remove_file(directory.join(JOURNAL)).ok();
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(SET_PREFIX)) {
        fs::remove_file(entry.path()).ok();
    }
}
