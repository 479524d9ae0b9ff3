//! Runs the real binary: `spec("var x in 1..3", "count").succeeds()` is `"3\n"`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{fs, thread};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_puzzlec");

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs `puzzlec ARGUMENTS` in the project's folder. Arguments are split at spaces outside single quotes.
pub fn puzzlec(arguments: &str) -> Outcome {
    Outcome::of(&mut command(arguments), "")
}

/// Runs `puzzlec ARGUMENTS -` with `source` as the spec.
pub fn spec(source: &str, arguments: &str) -> Outcome {
    Outcome::of(command(arguments).arg("-"), source)
}

pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    for (position, piece) in arguments.split('\'').enumerate() {
        if position % 2 == 1 {
            command.arg(piece);
        } else {
            command.args(piece.split_whitespace());
        }
    }
    command.current_dir(root());
    command
}

/// The entries of one of the project's folders, in order.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// A temporary folder to run in.
pub struct Folder(TempDir);

impl Folder {
    /// Holds each `(path, text)`.
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = command(arguments);
        command.current_dir(self.0.path());
        command
    }

    pub fn puzzlec(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments), "")
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command, input: &str) -> Outcome {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            // A command may rightly end without reading its input.
            scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
            child.wait_with_output().unwrap().into()
        })
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Outcome {
        assert_eq!(self.status, Some(status), "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts status 0, and gives standard output.
    #[track_caller]
    pub fn succeeds(self) -> String {
        self.exits(0).stdout
    }

    /// Asserts the exit status, and that standard error holds `message`.
    #[track_caller]
    pub fn fails(self, status: i32, message: &str) -> Outcome {
        let outcome = self.exits(status);
        assert!(outcome.stderr.contains(message), "no {message:?} in:\n{}", outcome.stderr);
        outcome
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Outcome {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Outcome { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}
