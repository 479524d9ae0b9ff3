//! Files that the program using the library supplies.

use crate::files::{self, File, Files};
use std::path::{Component, Path};

/// Holds a function from a plain path under the spec's folder to the file's text, or the reason for refusing it.
pub struct CallerFiles<F>(pub F);

impl<F: Fn(&str) -> Result<String, String> + Send + Sync> Files for CallerFiles<F> {
    fn read(&self, path: &str, beside: Option<&str>) -> Result<File, String> {
        let folder = beside.and_then(|name| Path::new(name).parent()).unwrap_or(Path::new(""));
        let name = plain(&folder.join(path)).ok_or_else(|| files::refusal(path, "it is outside the spec's folder"))?;
        let text = self.0(&name).map_err(|reason| files::refusal(path, &reason))?;
        Ok(File { name, text: as_read(&text) })
    }
}

/// A file's text as the command would read it: with no byte-order mark, and with `\n` for every line ending.
pub fn as_read(text: &str) -> String {
    text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n")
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
