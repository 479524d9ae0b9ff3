//! Keeps `use` and `read` to the files that the user has allowed.

use super::disk;
use puzzlec::input::{File, Folder};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Linux takes none longer.
const PATH_BYTES: usize = 4096;

pub struct Sandbox {
    /// Where the spec's paths start from.
    folder: PathBuf,
    /// Why a path that is not allowed is refused.
    boundary: &'static str,
    /// Files and folders, with every link followed.
    allowed: Vec<PathBuf>,
    /// The folders that lead to them, by the paths that the user gave or by their real ones.
    approaches: BTreeSet<PathBuf>,
    /// The real path of each file that has been read, by its name. A name is for people, and cannot spell every path.
    opened: Mutex<BTreeMap<String, PathBuf>>,
}

impl Sandbox {
    /// Allows what is in or under `folder` or any of `also`. With no folder, paths start from the working one.
    pub fn new(folder: Option<&Path>, also: &[PathBuf]) -> Self {
        let own = folder.map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        let (folder, boundary) = match own {
            Some(folder) => (folder, "it is outside the spec's folder; `--allow-read PATH` allows more"),
            None => {
                (Path::new("."), "a spec from a stream has no folder, so it opens only what `--allow-read PATH` allows")
            }
        };
        let paths = || also.iter().map(PathBuf::as_path).chain(own);
        let real = |path: &Path| fs::canonicalize(path).ok();
        let allowed = paths().filter_map(real).collect();
        let steps = paths().flat_map(Path::ancestors).chain([Path::new(".")]).filter_map(real);
        let approaches = steps.flat_map(|step| step.ancestors().map(Path::to_owned).collect::<Vec<_>>()).collect();
        let folder = real(folder).unwrap_or_else(|| folder.into());
        Self { folder, boundary, allowed, approaches, opened: Mutex::default() }
    }

    fn opened(&self) -> MutexGuard<'_, BTreeMap<String, PathBuf>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, folder: &Path, path: &str) -> io::Result<File> {
        let real = self.locate(folder, path)?;
        // Opening a named pipe would wait for ever, so this comes first.
        match fs::metadata(&real)? {
            kind if kind.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            kind if !kind.is_file() => return Err(io::Error::other("it is not a regular file")),
            _ => {}
        }
        let text = disk::text_of(fs::File::open(&real)?)?;
        // Only the folders between the spec's and the using file's go in, so the whole can be moved.
        let route = folder.strip_prefix(&self.folder).unwrap_or(Path::new("")).join(path);
        let working_folder = fs::canonicalize(".").unwrap_or_default();
        let name = real.strip_prefix(working_folder).unwrap_or(&real).display().to_string();
        self.opened().insert(name.clone(), real);
        Ok(File::new(name, route, text))
    }

    /// Follows a path a step at a time. One that strays gets the same refusal whatever is there, even if it comes
    /// back, so that a spec cannot find out which files exist elsewhere.
    fn locate(&self, folder: &Path, path: &str) -> io::Result<PathBuf> {
        if path.len() > PATH_BYTES {
            return Err(io::Error::other("the path is too long"));
        }
        let outside = || io::Error::other(self.boundary);
        let mut place = folder.to_owned();
        for component in Path::new(path).components() {
            let next = place.join(component);
            place = match fs::canonicalize(&next) {
                Ok(real) if self.allows(&real) || self.approaches.contains(&real) => real,
                Err(error) if self.allows(&place) && !next.is_symlink() => return Err(error),
                _ => return Err(outside()),
            };
        }
        if self.allows(&place) { Ok(place) } else { Err(outside()) }
    }

    fn allows(&self, real: &Path) -> bool {
        self.allowed.iter().any(|allowed| real.starts_with(allowed))
    }
}

impl Folder for Sandbox {
    fn open(&self, path: &str, beside: Option<&str>) -> Result<File, String> {
        let used_file = beside.and_then(|name| self.opened().get(name).cloned());
        let folder = used_file.as_deref().and_then(Path::parent).unwrap_or(&self.folder);
        self.read(folder, path).map_err(|error| disk::reason(&error))
    }
}
