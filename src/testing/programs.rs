//! The other programs that some tests run. The tests of the binary share this file.

use std::env;
use std::io::{self, Write};

/// Whether a check that runs this program can go ahead. Without it, the check says that it is skipped, or under CI fails.
pub fn is_installed(program: &str) -> bool {
    if env::split_paths(&env::var_os("PATH").unwrap()).any(|folder| folder.join(program).is_file()) {
        return true;
    }
    let is_ci = env::var_os("CI").is_some_and(|value| !["", "0", "false"].iter().any(|off| value == *off));
    assert!(!is_ci, "{program} is not installed, and CI may skip nothing");
    // The test harness hides what `eprintln!` writes in a test that passes.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let _ = writeln!(io::stderr(), "skipped: what needs {program}, which is not installed, in {test}");
    false
}
