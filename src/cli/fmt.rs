//! `puzzlec fmt`.

use super::arguments::Fmt;
use super::{Status, console, disk};
use crate::diagnostic::{Diagnostic, Sources};
use std::path::Path;

pub fn fmt(arguments: &Fmt) -> Status {
    let format = |path: &Path| {
        let mut sources = Sources::default();
        format_file(path, arguments.check, &mut sources).unwrap_or_else(|mistake| {
            console::report(&mistake, &sources);
            Status::Mistake
        })
    };
    match disk::specs_in(&arguments.paths) {
        Ok(specs) => specs.iter().map(|path| format(path)).max().unwrap_or(Status::Done),
        Err(mistake) => console::refuse(&mistake),
    }
}

fn format_file(path: &Path, only_check: bool, sources: &mut Sources) -> Result<Status, Diagnostic> {
    let (name, text) = (disk::name_of(path), disk::read(path)?);
    let file = sources.add(&name, &text);
    let formatted = crate::syntax::format(sources, file)?;
    if only_check && formatted != text {
        console::print(&format!("{name}\n"));
        return Ok(Status::No);
    }
    if !only_check && disk::is_stdin(path) {
        console::print(&formatted);
    } else if formatted != text {
        let has_returns = std::fs::read(path).is_ok_and(|bytes| bytes.windows(2).any(|pair| pair == b"\r\n"));
        let formatted = if has_returns { formatted.replace('\n', "\r\n") } else { formatted };
        disk::write_atomically(path, formatted.as_bytes())?;
    }
    Ok(Status::Done)
}
