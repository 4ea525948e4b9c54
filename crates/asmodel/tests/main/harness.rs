//! Runs the binary in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Two triangles joined by c-d.
pub const TWO_TRIANGLES: &str = "a\tb\na\tc\nb\tc\nc\td\nd\te\nd\tf\ne\tf\n";

/// A temporary folder, and the working directory of the commands run in it.
pub struct Sandbox(tempfile::TempDir);

/// What a command printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in a folder, hidden ones included, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `asmodel` with the words of `line`, to which more can be added.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_asmodel"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Runs `line`, which must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> Printed {
        expect(0, &mut self.command(line))
    }

    /// Runs `line`, which must exit with `code`, and returns its standard error.
    #[track_caller]
    pub fn fails(&self, code: i32, line: &str) -> String {
        expect(code, &mut self.command(line)).stderr
    }
}

/// Runs `command`, which must exit with `code`.
#[track_caller]
pub fn expect(code: i32, command: &mut Command) -> Printed {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let printed = Printed { stdout: text(&output.stdout), stderr: text(&output.stderr) };
    assert_eq!(output.status.code(), Some(code), "{command:?} printed:\n{}", printed.stderr);
    printed
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// A file of the real data, for tests marked `#[ignore = "needs the real data"]`.
pub fn shared(name: &str) -> PathBuf {
    let beside_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    std::env::var_os("ASMODEL_SHARED").map_or_else(beside_checkout, PathBuf::from).join(name)
}
