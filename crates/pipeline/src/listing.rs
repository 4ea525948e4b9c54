//! Which files of a folder are asmodel's. Its `run.json` lists them.

use std::fs;
use std::path::Path;

use serde::Deserialize;

/// The record of a run.
pub const RECORD: &str = "run.json";
/// What a record calls the program that wrote it.
pub(crate) const PROGRAM: &str = "asmodel";

/// The files in `folder` that its record lists.
pub fn files_of_run(folder: &Path) -> Vec<String> {
    #[derive(Deserialize)]
    struct Listing {
        program: String,
        outputs: Vec<String>,
    }
    let record = Some(folder.join(RECORD)).filter(|path| path.is_file());
    let listing = record.and_then(|path| serde_json::from_slice(&fs::read(path).ok()?).ok());
    let ours = listing.filter(|listing: &Listing| listing.program == PROGRAM);
    let is_here = |name: &String| {
        Path::new(name).file_name() == Some(name.as_ref())
            && folder.join(name).symlink_metadata().is_ok_and(|found| !found.is_dir())
    };
    ours.into_iter().flat_map(|listing| listing.outputs).filter(is_here).collect()
}
