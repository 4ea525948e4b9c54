//! The check that no output destroys an input, another output, or part of a finished run.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::listing::files_of_run;

/// Checks that single files can be written to `outputs`. Call it before any work. `-` is a standard stream.
pub fn check(
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    let (inputs, mut earlier) = (Protected::new(inputs), Vec::new());
    for output in outputs {
        let output = output.as_ref();
        // A device or a pipe is written through, and loses nothing.
        if output == Path::new("-") || output.metadata().is_ok_and(|found| !found.is_file()) {
            continue;
        }
        let Some(place) = output.canonicalize().ok().or_else(|| entry(output)) else { continue };
        inputs.check(&place, output)?;
        if files_of_run(place.parent().unwrap_or(&place)).iter().any(|name| place.ends_with(name)) {
            return Err(Error::PartOfRun(output.to_owned()));
        }
        if earlier.contains(&place) {
            return Err(Error::NamedTwice(output.to_owned()));
        }
        earlier.push(place);
    }
    Ok(())
}

/// The directory entry that `path` names: every link is followed but the last.
pub(crate) fn entry(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?))
}

/// The files that a command reads, however they were spelled.
pub(crate) struct Protected(Vec<PathBuf>);

impl Protected {
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        // Standard input can be a redirected file.
        let resolve = |input: &Path| {
            if input == Path::new("-") { Path::new("/dev/stdin") } else { input }.canonicalize()
        };
        Self(inputs.into_iter().filter_map(|input| resolve(input.as_ref()).ok()).collect())
    }

    /// Fails if `place`, a canonical path that the user knows as `spelled`, is one of them.
    pub fn check(&self, place: &Path, spelled: &Path) -> Result<(), Error> {
        if self.0.iter().any(|input| input == place) {
            Err(Error::InputInTheWay(spelled.to_owned()))
        } else {
            Ok(())
        }
    }
}
