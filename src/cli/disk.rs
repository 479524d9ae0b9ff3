//! The files that the command line names.

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use puzzlec::input::{MOST_BYTES, as_read, too_large};
use puzzlec::{Error, Problem};
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

/// Across Lite crosswords are also called `.puz`. This is at byte 2 of each.
const ACROSS_LITE: &[u8] = b"ACROSS&DOWN";

static STDIN_IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// Held while a file is being saved. It lists where each [`Draft`] has been made.
static SAVING: Mutex<Vec<PathBuf>> = Mutex::new(vec![]);

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether the user may be typing the input.
pub fn reads_terminal() -> bool {
    STDIN_IS_TAKEN.load(Ordering::Relaxed) && io::stdin().is_terminal()
}

/// What messages call a path.
pub fn name_of(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    if !is_stdin(path) {
        return Ok(Box::new(File::open(path)?));
    }
    if STDIN_IS_TAKEN.swap(true, Ordering::Relaxed) {
        return Err(io::Error::other("standard input can be used for only one thing"));
    }
    Ok(Box::new(io::stdin()))
}

/// The bytes of a text as UTF-8. A byte-order mark is dropped, and says if they are UTF-16.
pub fn decoded<R: Read>(input: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

pub fn read(path: &Path) -> Result<String, Error> {
    open(path).and_then(text_of).map_err(|error| cannot("read", path, &error))
}

/// Puts U+FFFD for whatever is not valid text, which does no harm in a title or a comment.
pub fn read_leniently(path: &Path) -> Result<String, Error> {
    let bytes = open(path).and_then(text_bytes).map_err(|error| cannot("read", path, &error))?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// All of a text, with `\n` between its lines.
pub fn text_of(input: impl Read) -> io::Result<String> {
    let saved = all_bytes(input)?;
    let wide = Encoding::for_bom(&saved).filter(|&(encoding, _)| encoding != UTF_8);
    if wide.is_some_and(|(encoding, _)| encoding.decode_without_bom_handling_and_without_replacement(&saved).is_none())
    {
        return Err(io::Error::other("it is not valid UTF-16 text; save the file as UTF-8"));
    }
    let bytes = text_bytes(io::Cursor::new(saved))?;
    str::from_utf8(&bytes).map(as_read).map_err(|error| {
        let line = as_read(&String::from_utf8_lossy(&bytes[..error.valid_up_to()])).matches('\n').count() + 1;
        io::Error::other(format!("line {line} is not UTF-8 text; save the file as UTF-8"))
    })
}

fn text_bytes(input: impl Read) -> io::Result<Vec<u8>> {
    let bytes = all_bytes(decoded(input))?;
    refuse_binary(&bytes)?;
    Ok(bytes)
}

pub fn refuse_binary(bytes: &[u8]) -> io::Result<()> {
    if !bytes.contains(&0) {
        return Ok(());
    }
    Err(io::Error::other(if bytes.get(2..).is_some_and(|rest| rest.starts_with(ACROSS_LITE)) {
        "it is an Across Lite crossword, which only shares the `.puz` ending with a spec"
    } else {
        "it is a binary file, not text (it has a zero byte); save it as UTF-8"
    }))
}

/// The file as it is, with no decoding.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    all_bytes(open(path)?)
}

fn all_bytes(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    input.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn cannot(verb: &str, path: &Path, error: &io::Error) -> Error {
    Problem::mistake(format!("cannot {verb} {}: {}", name_of(path), reason(error))).into()
}

/// An error in the words of a sentence, without the system's number for it.
pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".into(),
        ErrorKind::IsADirectory => "it is a folder, not a file".into(),
        ErrorKind::PermissionDenied => "permission is denied".into(),
        _ => error.to_string(),
    }
}

/// The paths, with each folder replaced by the specs in and under it, in order. It skips hidden entries, and links to
/// folders, which could lead round in a circle.
pub fn specs_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut specs = vec![];
    for path in paths {
        if is_stdin(path) || !path.is_dir() {
            specs.push(path.clone());
            continue;
        }
        let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(|error| cannot("read", path, &error))?;
        entries.retain(|entry| {
            let is_spec = entry.path().extension().is_some_and(|ending| ending == "puz") && entry.path().is_file();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            (is_spec || is_folder) && !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        entries.sort_by_key(fs::DirEntry::file_name);
        specs.extend(specs_in(&entries.iter().map(fs::DirEntry::path).collect::<Vec<_>>())?);
    }
    Ok(specs)
}

/// Replaces a file's contents so that, whenever the process or the machine dies, it has either the old or the new.
/// It writes through a link, and keeps the file's permissions.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let _saving = saving();
    let write = || {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = fs::canonicalize(target.parent().unwrap_or(&target))?;
        let mut draft = hidden_file_in(&folder)?;
        if let Ok(old) = fs::metadata(&target) {
            if !old.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            } else if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(contents)?;
        draft.as_file().sync_all()?;
        draft.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| cannot("write", path, &error))
}

fn hidden_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".puzzlec-").make_in(folder, |path| File::create_new(path))
}

fn saving() -> MutexGuard<'static, Vec<PathBuf>> {
    SAVING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A new file that takes too long to write for a stopped command to wait. It has a hidden name until it is published,
/// and is removed if it never is.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn of(target: PathBuf) -> Result<Self, Error> {
        let mut drafts = saving();
        let file = hidden_file_in(target.parent().unwrap_or(&target));
        let file = file.map_err(|error| cannot("write", &target, &error))?;
        drafts.push(file.path().into());
        Ok(Self { file, target })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Gives all of them their names, or none. It replaces no file.
    pub fn publish<const N: usize>(drafts: [Self; N]) -> Result<(), Error> {
        for draft in &drafts {
            draft.file().sync_all().map_err(|error| cannot("write", &draft.target, &error))?;
        }
        let (_saving, mut published) = (saving(), vec![]);
        for Self { file, target } in drafts {
            if let Err(failure) = file.persist_noclobber(&target) {
                remove_all(&published);
                return Err(cannot("write", &target, &failure.error));
            }
            published.push(target);
        }
        Ok(())
    }
}

fn remove_all(paths: &[PathBuf]) {
    for path in paths {
        let _ = fs::remove_file(path);
    }
}

/// Waits for any file that is being saved, removes the drafts, and lets no other begin, as the process is about to end.
pub fn close() {
    let drafts = saving();
    remove_all(&drafts);
    std::mem::forget(drafts);
}
