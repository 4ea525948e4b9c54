//! The output directory when two runs meet in it, and when publishing fails.

use std::fs;
use std::path::Path;

use asmodel_pipeline::{Error, OutputDirectory, RECORD};

/// Publishes files called `names` that hold `text`, and calls `before_publishing` just before.
fn publish(path: &Path, names: &[&str], text: &str, before_publishing: impl FnOnce()) -> Result<(), Error> {
    let directory = OutputDirectory::open(path)?;
    let all: Vec<String> = names.iter().chain(&[RECORD]).map(|&name| name.into()).collect();
    directory.check(&all, [])?;
    let record = serde_json::json!({ "program": "asmodel", "outputs": all }).to_string();
    let write_file = |name: &String| {
        directory.write_file(name, |out| write!(out, "{}", if name == RECORD { &record } else { text }))
    };
    let files: Vec<_> = all.iter().map(write_file).collect::<Result<_, _>>()?;
    before_publishing();
    directory.publish(&files, &all)
}

fn files(path: &Path) -> Vec<(String, String)> {
    let entries = fs::read_dir(path).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file());
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    let mut files: Vec<_> = entries.map(read).collect();
    files.sort();
    files
}

#[test]
fn a_failure_half_way_through_publishing_leaves_the_earlier_run() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    publish(path, &["kept", "stale"], "first", || ()).unwrap();
    let before = files(path);
    // Two files are in their places by the time that the third meets a directory in its own.
    let outcome = publish(path, &["kept", "new", "blocked"], "second", || {
        fs::create_dir(path.join("blocked")).unwrap()
    });
    assert!(matches!(outcome, Err(Error::Write { .. })));
    assert_eq!(files(path), before);
}

#[test]
fn a_busy_directory_is_refused_until_its_run_ends() {
    let parent = tempfile::tempdir().unwrap();
    let path = &parent.path().join("new/out");
    let refused = || assert!(matches!(OutputDirectory::open(path), Err(Error::Busy(_))));
    publish(path, &["a"], "first", || (0..2).for_each(|_| refused())).unwrap();
    // A killed run leaves its lock's file, unlocked.
    fs::write(path.join(".asmodel-lock"), "").unwrap();
    publish(path, &["a"], "second", || ()).unwrap();
    let left = files(path);
    assert_eq!((left.len(), &*left[0].1), (2, "second"));
}

#[test]
fn a_replacement_that_was_killed_is_completed() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path();
    let write = |name: &str, text: &str| fs::write(path.join(name), text).unwrap();
    // `a` is published, `b` is not, and the stale file has not been moved aside.
    for (name, text) in [
        ("a", "new"),
        (".asmodel-run-b", "new"),
        (".asmodel-run-previous-0", "old"),
        ("stale", "old"),
        ("own", "mine"),
    ] {
        write(name, text);
    }
    write(".asmodel-journal", "stale\t\na\t.asmodel-run-a\nb\t.asmodel-run-b\nend\n");
    OutputDirectory::recover(path);
    let expected =
        [("a", "new"), ("b", "new"), ("own", "mine")].map(|(name, text)| (name.to_owned(), text.to_owned()));
    assert_eq!(files(path), expected);
    // No file was renamed under a journal that lacks its last line.
    write(".asmodel-run-b", "newer");
    write(".asmodel-journal", "a\t\nb\t.asmodel-run-b\n");
    OutputDirectory::recover(path);
    assert_eq!(files(path), expected);
}
