//! Converts between paths and `file:` URIs.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What a URI may not hold, though some editors leave it as it is.
const ILLEGAL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub fn escaped(uri: &str) -> String {
    utf8_percent_encode(uri, ILLEGAL).to_string()
}

/// The path of a file on this machine, if that is what `uri` names. The `//` and the host after it may be left out.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let (scheme, rest) = uri.split(['?', '#']).next()?.split_once(':')?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let is_local = scheme.eq_ignore_ascii_case("file") && (host.is_empty() || host.eq_ignore_ascii_case("localhost"));
    let path = percent_decode_str(path).decode_utf8().ok().filter(|path| is_local && path.starts_with('/'))?;
    // On Windows, the drive letter comes after the slash.
    Some(path[usize::from(cfg!(windows))..].into())
}

/// `path` is absolute.
pub fn from_path(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path =
        if cfg!(windows) { format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/")).into() } else { path };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_the_round_trip() {
        let path = Path::new("/my puzzles/größe 100%.puz");
        assert_eq!(from_path(path), "file:///my%20puzzles/gr%C3%B6%C3%9Fe%20100%25.puz");
        assert_eq!(to_path(&from_path(path)).as_deref(), Some(path));
    }

    #[test]
    fn every_spelling_of_a_local_file_has_its_path() {
        for uri in ["file:/a/b", "FILE:///a/b", "file://LocalHost/a/b", "file:///a/%62?v=1#top"] {
            assert_eq!(to_path(uri), Some("/a/b".into()), "{uri}");
        }
    }

    #[test]
    fn other_uris_have_no_path() {
        for uri in ["untitled:Untitled-1", "file://server/a.puz", "file:a.puz", "git:///a.puz", "file:///a%FF"] {
            assert_eq!(to_path(uri), None, "{uri}");
        }
    }
}
