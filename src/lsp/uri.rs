//! Converts between paths and `file:` URIs.

use std::path::{Path, PathBuf};

/// The path of a file on this machine, if that is what `uri` names.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = decode(Some(rest.strip_prefix("localhost").unwrap_or(rest)).filter(|path| path.starts_with('/'))?)?;
    // On Windows, the drive letter comes after the slash.
    Some(if cfg!(windows) { path[1..].into() } else { path.into() })
}

fn decode(encoded: &str) -> Option<String> {
    let mut pieces = encoded.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, plain) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(plain.bytes());
    }
    String::from_utf8(bytes).ok()
}

/// `path` is absolute.
pub fn from_path(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path =
        if cfg!(windows) { format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/")).into() } else { path };
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            char::from(byte).into()
        } else {
            format!("%{byte:02X}")
        }
    };
    std::iter::once("file://".into()).chain(path.bytes().map(encode)).collect()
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
    fn other_uris_have_no_path() {
        for uri in ["untitled:Untitled-1", "file://server/a.puz", "file:///a%2", "file:///a%FF"] {
            assert_eq!(to_path(uri), None, "{uri}");
        }
    }
}
