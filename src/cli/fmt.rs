//! `puzzlec fmt`.

use super::arguments::{Fmt, Resources};
use super::watchdog::Watchdog;
use super::{Status, console, disk};
use puzzlec::Error;
use std::io;
use std::path::Path;

pub fn fmt(arguments: &Fmt) -> Status {
    let watchdog = Watchdog::start(&Resources::default());
    let specs = match disk::specs_in(&arguments.paths) {
        Ok(specs) => specs,
        Err(mistake) => return console::refuse(mistake),
    };
    let mut worst = Status::Done;
    for path in &specs {
        if let Some(reason) = watchdog.cancel.reason() {
            return watchdog.announce(reason);
        }
        worst = worst.max(format_file(path, arguments.check).unwrap_or_else(console::refuse));
    }
    worst
}

fn format_file(path: &Path, only_check: bool) -> Result<Status, Error> {
    let (name, text) = (disk::name_of(path), read(path).map_err(|error| disk::cannot("read", path, &error))?);
    let formatted = puzzlec::format(&name, &text)?;
    if only_check && formatted != text {
        console::print(&format!("{name}\n"));
        return Ok(Status::No);
    }
    if !only_check && disk::is_stdin(path) {
        console::print_source(&formatted);
    } else if formatted != text {
        disk::write_atomically(path, formatted.as_bytes())?;
    }
    Ok(Status::Done)
}

/// With any byte-order mark and `\r\n`s, for the formatter to keep. It knows nothing of UTF-16, or of a lone `\r`.
fn read(path: &Path) -> io::Result<String> {
    let bytes = disk::read_bytes(path)?;
    let plain = disk::text_of(&bytes[..])?;
    Ok(String::from_utf8(bytes).ok().filter(|text| !text.replace("\r\n", "").contains('\r')).unwrap_or(plain))
}
