//! A spec's way to the files that its caller supplies.

use super::input::{File, Folder, as_read};
use crate::files::{self, Files, NoFiles};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::path::{Component, Path};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Opens files in a folder, if there is one, and remembers what they held.
pub struct Opener {
    folder: Option<Arc<dyn Folder>>,
    /// A digest of each text, with its route.
    digests: Mutex<BTreeSet<[u8; 32]>>,
}

impl Opener {
    pub fn new(folder: Option<Arc<dyn Folder>>) -> Self {
        Self { folder, digests: Mutex::default() }
    }

    /// One that remembers the files so far, and its own from now on.
    pub fn fork(&self) -> Self {
        Self { folder: self.folder.clone(), digests: self.opened().clone().into() }
    }

    /// The same whenever the spec's paths led to the same texts, wherever its folder lies.
    pub fn digests(&self) -> Vec<u8> {
        self.opened().iter().flatten().copied().collect()
    }

    fn opened(&self) -> MutexGuard<'_, BTreeSet<[u8; 32]>> {
        self.digests.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Opener {
    fn read(&self, path: &str, beside: Option<&str>) -> Result<files::File, String> {
        let Some(folder) = &self.folder else { return NoFiles.read(path, beside) };
        let File { name, route, text } = folder.open(path, beside).map_err(|reason| files::refusal(path, &reason))?;
        let hash = Sha256::new_with_prefix(route.as_os_str().as_encoded_bytes());
        let digest = hash.chain_update([0]).chain_update(&text).finalize().into();
        self.opened().insert(digest);
        Ok(files::File { name, text })
    }
}

/// Holds a function from a plain path under the spec's folder to the file's text, or the reason for refusing it.
pub struct PlainFolder<F>(pub F);

impl<F: Fn(&str) -> Result<String, String> + Send + Sync> Folder for PlainFolder<F> {
    fn open(&self, path: &str, beside: Option<&str>) -> Result<File, String> {
        let route = beside.and_then(|name| Path::new(name).parent()).unwrap_or(Path::new("")).join(path);
        let name = plain(&route).ok_or("it is outside the spec's folder")?;
        let text = as_read(&self.0(&name)?);
        Ok(File { name, route, text })
    }
}

/// With `/` between its names, and no `.` or `..`. `None` if it is absolute, or climbs out of where it starts.
fn plain(path: &Path) -> Option<String> {
    let mut names = vec![];
    for component in path.components() {
        match component {
            Component::Normal(name) => names.push(name.to_str()?),
            Component::CurDir => {}
            Component::ParentDir => _ = names.pop()?,
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(names.join("/"))
}
