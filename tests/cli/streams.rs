//! Pipes that are slow, or stalled, at either end of a command.
#![cfg(unix)]

use crate::runner::{Folder, Outcome, command, spec};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

fn start(arguments: &str) -> Child {
    command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_program_can_send_one_puzzle_at_a_time_and_wait_for_its_answer() {
    let grids = ["1..4......2..3..\n", "11..............\n", "1..4......2..3..\n"];
    let params = ["4\n---\n", "5\n---\n", "6\n---\n"];
    for (subject, entries, answers) in
        [("sudoku --set box=2 --each -", grids, ["1", "0", "1"]), ("queens --each n=-", params, ["2", "10", "4"])]
    {
        let mut child = start(&format!("count {subject} --threads 3 --timeout 60"));
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for (entry, answer) in entries.into_iter().zip(answers) {
            child.stdin.as_mut().unwrap().write_all(entry.as_bytes()).unwrap();
            assert_eq!(lines.next().unwrap().unwrap(), answer);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn the_time_limit_holds_while_the_reader_is_stalled_and_leaves_whole_lines() {
    let folder = Folder::with(&[("s.puz", "var g[1..24] in 10..99")]);
    let mut run = folder.command("run s.puz --format line --timeout 1");
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.wait().unwrap();
    let output = Outcome::from(child.wait_with_output().unwrap()).exits(3).stdout;
    assert!(output.split_inclusive('\n').all(|line| line.len() == 3 * 24), "{output}");
}

#[test]
fn the_time_limit_holds_while_both_outputs_share_a_stalled_pipe() {
    let (_unread, pipe) = std::io::pipe().unwrap();
    let mut run = command("eval 'list(1..10^5)' --timeout 0.5");
    assert_eq!(run.stdout(pipe.try_clone().unwrap()).stderr(pipe).status().unwrap().code(), Some(3));
}

#[test]
fn a_stopped_sort_prints_what_was_found_but_does_not_wait_for_ever() {
    let source = "var g[1..24] in 10..99";
    let least = ["10"; 24].join(" ") + "\n";
    assert_eq!(spec(source, "run --sort --limit 1 --format line").exits(0).stdout, least);
    let stopped = spec(source, "run --sort --limit 1000000000000 --format line --timeout 2").exits(3);
    assert!(stopped.stdout.starts_with(&least));
    let endless = format!("{source}\nshow sum(count(i + g[1] == j for j in 1..10^9) for i in 1..10^9)");
    assert_eq!(spec(&endless, "run --sort --timeout 0.2").fails(3, "time limit").stdout, "");
}
