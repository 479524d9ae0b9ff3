//! The only way that a spec reaches the disk.

/// Opens the files that `use` and `read` name. The implementation decides which paths are allowed.
pub trait Files: Send + Sync {
    /// Reads `path`, relative to the folder of the file called `beside` (the spec's folder if `None`).
    /// The error is a sentence for the user.
    fn read(&self, path: &str, beside: Option<&str>) -> Result<File, String>;
}

pub struct File {
    /// The same for every path to one file.
    pub name: String,
    pub text: String,
}

/// Refuses every path.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, path: &str, _: Option<&str>) -> Result<File, String> {
        Err(refusal(path, "no files are available here"))
    }
}

/// The error for a path that cannot be read.
pub fn refusal(path: &str, reason: &str) -> String {
    format!("cannot read \"{path}\": {reason}")
}
