//! Runs every example in README.md and docs/, and follows every link between them.
//!
//! The blocks of a page run in order, in one temporary folder that starts with a copy of `specs/`.
//!
//! | block | what happens |
//! |---|---|
//! | `puz` | it must pass `puzzlec test` if it has an `expect`, and otherwise `puzzlec check`. If its first line is a comment like `# name.puz`, it is saved under that name |
//! | `puz wrong` | it is saved in the same way, and `puzzlec test` must fail on it |
//! | `text file=NAME` | it is saved under that name; any language may stand for `text` |
//! | `console` | each `$ ` line, with any that a `\` continues it to, is run by `bash`. The lines after it are its exact standard output, except that a line `...` stands for any lines. Its status must be 0 or 1, unless it shows its messages with `2>&1` |
//! | `console needs=PROGRAM` | the same. Without that program it is skipped, or under CI fails |
//! | any other | nothing |

use crate::programs::is_installed;
use crate::runner::{BINARY, Folder, Outcome, files_in, root};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

struct Block<'a> {
    line: usize,
    /// The words after the opening fence.
    info: Vec<&'a str>,
    body: String,
}

#[test]
fn every_example_in_the_docs_does_what_it_shows() {
    let (mut failures, mut examples) = (vec![], 0);
    for page in pages() {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), with_specs());
        for block in blocks(&text) {
            examples += usize::from(matches!(block.info.first(), Some(&("puz" | "console"))));
            failures.extend(run(&block, &folder).err().map(|why| format!("{}:{}: {why}", page.display(), block.line)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(examples > 0);
}

#[test]
fn an_example_that_is_wrong_is_caught() {
    let page = "```console\n$ puzzlec eval 1+1\n3\n```\n```puz\nexpect 1 == 2\n```\n```console\n$ puzzlec evil\n```\n";
    let folder = Folder::with(&[]);
    assert_eq!(blocks(page).iter().filter(|block| run(block, &folder).is_err()).count(), 3);
}

#[test]
fn every_link_in_the_docs_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || anchors(&fs::read_to_string(&target).unwrap()).any(|anchor| anchor == heading);
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", page.display());
        }
    }
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let pages = files_in("docs").into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.chain([root().join("README.md")])
}

fn anchors(page: &str) -> impl Iterator<Item = String> {
    let headings = page.lines().filter_map(|line| line.strip_prefix('#')).map(|line| line.trim_start_matches('#'));
    headings.map(|words| {
        words.trim().to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    })
}

fn with_specs() -> Folder {
    let folder = Folder::with(&[]);
    for kind in files_in("specs").iter().filter(|path| path.is_dir()) {
        for spec in files_in(kind.to_str().unwrap()) {
            folder.write(spec.strip_prefix(root()).unwrap().to_str().unwrap(), fs::read(&spec).unwrap());
        }
    }
    folder
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines) = (vec![], page.lines().zip(1..));
    while let Some((opening, line)) = lines.next() {
        if let Some((indent, info)) = opening.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) {
            let body = lines.by_ref().map(|(text, _)| text).take_while(|text| text.trim() != "```");
            let body = body.flat_map(|text| [text.strip_prefix(indent).unwrap_or(text), "\n"]).collect();
            blocks.push(Block { line, info: info.split_whitespace().collect(), body });
        }
    }
    blocks
}

fn run(block: &Block, folder: &Folder) -> Result<(), String> {
    let option = |name: &str| block.info.iter().find_map(|word| word.strip_prefix(name));
    if let Some(name) = option("file=") {
        folder.write(name, &block.body);
    }
    match block.info.first() {
        Some(&"puz") => run_spec(&block.body, block.info.contains(&"wrong"), folder),
        Some(&"console") if option("needs=").is_none_or(is_installed) => run_session(&block.body, folder),
        _ => Ok(()),
    }
}

fn run_spec(source: &str, is_wrong: bool, folder: &Folder) -> Result<(), String> {
    let comment = source.lines().next().and_then(|line| line.strip_prefix("# "));
    let name =
        comment.filter(|name| !name.contains(' ') && name.rsplit('.').next() == Some("puz")).unwrap_or("example.puz");
    folder.write(name, source);
    let has_tests = source.lines().any(|line| line.starts_with("expect "));
    let outcome = folder.puzzlec(&format!("{} {name}", if has_tests || is_wrong { "test" } else { "check" }));
    let is_as_said = match outcome.status {
        Some(0) => !is_wrong,
        Some(1) => is_wrong && has_tests,
        status => is_wrong && status == Some(2),
    };
    if is_as_said { Ok(()) } else { Err(format!("status {:?}\n{}", outcome.status, outcome.stderr)) }
}

fn run_session(session: &str, folder: &Folder) -> Result<(), String> {
    let folders = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let path = env::join_paths([Path::new(BINARY).parent().unwrap().into()].into_iter().chain(folders)).unwrap();
    let session = format!("\n{}", session.replace("\\\n", " "));
    for example in session.split("\n$ ").skip(1) {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let mut shell = Command::new("bash");
        shell.args(["-c", command]).current_dir(folder.path("")).env("PATH", &path).env("HOME", folder.path(""));
        let outcome = Outcome::of(&mut shell, "");
        let (expected, actual): (Vec<_>, Vec<_>) =
            (expected.trim_end().lines().collect(), outcome.stdout.trim_end().lines().collect());
        if !fits(&expected, &actual) || !(matches!(outcome.status, Some(0 | 1)) || command.contains("2>&1")) {
            return Err(format!(
                "`{command}` gave status {:?} and\n{}{}",
                outcome.status, outcome.stdout, outcome.stderr
            ));
        }
    }
    Ok(())
}

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && fits(rest, &actual[1..]),
    }
}
