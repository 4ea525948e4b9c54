//! A file, or bytes in memory, that can be read more than once.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
#[cfg(unix)]
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use asmodel_control::Control;
use asmodel_graph::limits::max_pairs_within;
use sha2::{Digest, Sha256};

use super::blocks::{self, Stored};
use super::{Error, Lines};

/// An input file. A pipe is first copied to a temporary file, because zips, maps and checksums need to seek.
#[derive(Debug)]
pub struct Input {
    path: PathBuf,
    store: Store,
    control: Control,
    budget: Option<u64>,
}

#[derive(Debug)]
enum Store {
    File,
    /// The copy has no name, so nothing is left of it however the process ends.
    Copy(Arc<Mutex<File>>),
    Memory(Arc<[u8]>),
}

impl Input {
    /// Checks that `path` can be read. `-` is standard input.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let store = || {
            let mut source: Box<dyn Read> = if path == Path::new("-") {
                Box::new(io::stdin())
            } else {
                match path.metadata()?.file_type() {
                    kind if kind.is_file() => return Ok(Store::File),
                    kind if kind.is_dir() => return Err(io::Error::other("it is a folder, not a file")),
                    #[cfg(unix)]
                    kind if kind.is_char_device() => {
                        return Err(io::Error::other("it is a device, not a file"));
                    }
                    _ => Box::new(File::open(path)?),
                }
            };
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut source, &mut copy)?;
            Ok(Store::Copy(Arc::new(Mutex::new(copy))))
        };
        let store = store().map_err(|error| unreadable(path, &error))?;
        Ok(Self { path: path.into(), store, control: Control::default(), budget: None })
    }

    /// The bytes that a file would hold. Messages call them `label`.
    pub fn from_bytes(label: &Path, bytes: Arc<[u8]>) -> Self {
        Self { path: label.into(), store: Store::Memory(bytes), control: Control::default(), budget: None }
    }

    /// The same input, whose reading ends with an error once `control` is cancelled.
    pub fn controlled(self, control: &Control) -> Self {
        Self { control: control.silent(), ..self }
    }

    /// The same input, whose reading ends with an error once its pairs would outgrow a memory `budget`.
    pub fn within(self, budget: Option<u64>) -> Self {
        Self { budget, ..self }
    }

    /// The path as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file itself, to be mapped. Bytes in memory have none.
    pub fn file(&self) -> Result<Option<File>, Error> {
        let file = match &self.store {
            Store::File => File::open(&self.path),
            Store::Copy(copy) => copy.lock().unwrap_or_else(PoisonError::into_inner).try_clone(),
            Store::Memory(_) => return Ok(None),
        };
        file.map(Some).map_err(|error| unreadable(&self.path, &error))
    }

    /// The bytes as they are stored, from their start.
    pub fn bytes(&self) -> Result<impl Read + use<>, Error> {
        self.stored()
    }

    fn stored(&self) -> Result<Box<dyn Stored>, Error> {
        Ok(match &self.store {
            Store::File => Box::new(File::open(&self.path).map_err(|error| unreadable(&self.path, &error))?),
            Store::Copy(copy) => Box::new(Shared { file: copy.clone(), position: 0 }),
            Store::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }

    /// The file's lines, decompressed and decoded on another thread while the caller parses them.
    pub fn lines(&self) -> Result<Lines, Error> {
        let (origin, control) = (self.path.display().to_string(), self.control.clone());
        let blocks = blocks::read_ahead(self.stored()?, origin.clone())?.map(move |block| {
            let block = block?;
            control.check().map_err(|cancelled| Error::new(&block.origin, cancelled))?;
            Ok(block)
        });
        Lines::new(&origin, Box::new(blocks), max_pairs_within(self.budget))
    }

    /// The size of the file as stored, and its SHA-256 as `sha256sum` prints it.
    pub fn checksum(&self) -> Result<(u64, String), Error> {
        let mut reader = BufReader::with_capacity(blocks::BLOCK_BYTES, self.stored()?);
        let (mut size, mut hasher) = (0, Sha256::new());
        loop {
            self.control.check().map_err(|cancelled| Error::new(self.path.display(), cancelled))?;
            let bytes = reader.fill_buf().map_err(|error| unreadable(&self.path, &error))?;
            let length = bytes.len();
            if length == 0 {
                return Ok((size, hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()));
            }
            hasher.update(bytes);
            size += length as u64;
            reader.consume(length);
        }
    }
}

/// One of several readers of an open file, each with a position of its own.
struct Shared {
    file: Arc<Mutex<File>>,
    position: u64,
}

impl Shared {
    fn at_position<T>(&mut self, act: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let outcome = act(&mut file)?;
        self.position = file.stream_position()?;
        Ok(outcome)
    }
}

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.at_position(|file| file.read(buffer))
    }
}

impl Seek for Shared {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.at_position(|file| file.seek(to))
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(path.display(), format!("cannot be read: {error}"))
}
