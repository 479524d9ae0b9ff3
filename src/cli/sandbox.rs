//! Keeps `use` and `read` to the files that the user has allowed.

use super::{disk, encoding};
use crate::files::{File, Files};
use crate::limits;
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufReader};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

pub struct Sandbox {
    /// The spec's folder.
    folder: PathBuf,
    /// Files and folders, with every link followed.
    allowed: Vec<PathBuf>,
    /// A digest of each text that has been read.
    digests: Mutex<BTreeSet<[u8; 32]>>,
}

impl Sandbox {
    /// Allows what is in or under `folder` or any of `also`.
    pub fn new(folder: &Path, also: &[PathBuf]) -> Self {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let paths = also.iter().map(PathBuf::as_path).chain([folder]);
        let allowed = paths.filter_map(|path| fs::canonicalize(path).ok()).collect();
        Self { folder: fs::canonicalize(folder).unwrap_or_else(|_| folder.into()), allowed, digests: Mutex::default() }
    }

    /// The same for the same texts, wherever they lie.
    pub fn digests(&self) -> Vec<u8> {
        self.digests.lock().map_or(vec![], |digests| digests.iter().flatten().copied().collect())
    }

    fn open(&self, path: &Path) -> io::Result<File> {
        let real = fs::canonicalize(path);
        // A path outside gets one answer whether or not it exists, so that a spec cannot probe for files.
        let place = real.as_ref().map_or_else(|_| nearest_real(path), PathBuf::clone);
        if !self.allowed.iter().any(|allowed| place.starts_with(allowed)) {
            return Err(io::Error::other("it is outside the spec's folder; `--allow-read PATH` allows more"));
        }
        let real = real?;
        // Opening a named pipe would wait for ever, so this comes first.
        match fs::metadata(&real)? {
            kind if kind.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            kind if !kind.is_file() => return Err(io::Error::other("it is not a regular file")),
            _ => {}
        }
        let text = encoding::read_all(BufReader::new(fs::File::open(&real)?), limits::SOURCE_BYTES)?;
        let text = encoding::intact(text, 1)?;
        if let Ok(mut digests) = self.digests.lock() {
            digests.insert(Sha256::digest(&text).into());
        }
        let working_folder = fs::canonicalize(".").unwrap_or_default();
        Ok(File { name: real.strip_prefix(working_folder).unwrap_or(&real).display().to_string(), text })
    }
}

impl Files for Sandbox {
    fn read(&self, path: &str, beside: Option<&str>) -> Result<File, String> {
        let used_file = beside.and_then(|name| fs::canonicalize(name).ok());
        let folder = used_file.as_deref().and_then(Path::parent).unwrap_or(&self.folder);
        self.open(&folder.join(path)).map_err(|error| format!("cannot read \"{path}\": {}", disk::reason(&error)))
    }
}

/// Where a path that does not exist would be: its links followed as far as it does exist, and the rest as written.
fn nearest_real(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            place.pop();
        } else {
            place.push(component);
            place = fs::canonicalize(&place).unwrap_or(place);
        }
    }
    place
}
