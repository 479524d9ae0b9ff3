//! Stopping, splitting and resuming.
#![cfg(unix)]

use crate::runner::{Folder, Outcome, command, files_in, puzzlec, spec};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

/// Starts listing without end, and waits for the first line.
pub fn under_way() -> Child {
    let mut run = command("run - --format line");
    let mut child = run.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"var g[1..24] in 10..99\nrule g[1] < g[2]").unwrap();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = under_way();
    drop(child.stdout.take());
    assert_eq!(Outcome::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn an_incomplete_count_is_never_printed() {
    assert_eq!(puzzlec("count queens --set n=24 --timeout 0.3").fails(3, "incomplete").stdout, "");
}

#[test]
fn the_time_limit_holds_inside_one_long_operation() {
    spec("show sum(len(text(7^(1_000_000 + i))) for i in 1..10^6)", "run --timeout 0.2").fails(3, "time limit");
}

#[test]
fn the_time_limit_holds_while_waiting_for_input() {
    let mut child = command("run - --timeout 0.1").stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _held_open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn the_memory_limit_stops_a_job_that_grows() {
    spec("show len([list(i..10^6) for i in 1..1000])", "run --memory 100M").fails(3, "memory limit of 100 MiB");
}

#[test]
fn the_shards_of_a_listing_and_of_a_count_add_up() {
    let of = |command: &str, index| puzzlec(&format!("{command} queens --format line --shard {index}/3")).stdout;
    assert_eq!((1..=3).map(|index| of("count", index).trim().parse::<u32>().unwrap()).sum::<u32>(), 92);
    let mut lines: Vec<_> =
        (1..=3).map(|index| of("run", index)).collect::<String>().lines().map(String::from).collect();
    lines.sort();
    assert_eq!(lines.join("\n") + "\n", puzzlec("run queens --sort --format line").succeeds());
}

#[test]
fn a_shard_is_the_same_on_a_machine_with_other_vectors_and_cores() {
    for name in ["queens --set n=11", "costas --set n=8", "langford"] {
        let count = |vectors: Option<&str>, threads| {
            let mut run = command(&format!("count {name} --shard 2/7 --threads {threads}"));
            Outcome::from(run.envs(vectors.map(|name| ("PUZZLEC_VECTORS", name))).output().unwrap()).succeeds()
        };
        assert_eq!(count(Some("portable"), 1), count(None, 3), "{name}");
    }
}

#[test]
fn a_spec_whose_parts_do_not_add_up_cannot_be_split() {
    for name in ["golomb", "hanoi", "three_children"] {
        puzzlec(&format!("count {name} --shard 1/2")).fails(2, "--shard");
        Folder::with(&[]).puzzlec(&format!("count {name} --checkpoint saved")).fails(2, "--checkpoint");
    }
}

#[test]
fn a_checkpoint_survives_being_killed_again_and_again() {
    let (folder, arguments) =
        (Folder::with(&[]), "count queens --set n=8 --engine naive --threads 1 --checkpoint saved");
    for _ in 0..3 {
        let before = fs::read(folder.path("saved")).ok();
        let mut child = folder.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while fs::read(folder.path("saved")).ok() == before && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(folder.puzzlec(arguments).fails(0, "resuming").stdout, "92\n");
}

/// Every release must pass this with the stored files as they are.
#[test]
fn a_checkpoint_in_format_version_1_resumes() {
    let folder = Folder::with(&[]);
    for file in files_in("tests/cases/checkpoints") {
        folder.write(file.file_name().unwrap().to_str().unwrap(), fs::read(&file).unwrap());
    }
    folder.puzzlec("total version_1").fails(2, "format version 1");
    let resumed = folder.puzzlec("count saved.puz --set n=3 --given g=clues --shard 1/1 --checkpoint version_1");
    assert_eq!(resumed.fails(0, "resuming with 1 of 30 parts done").stdout, "30\n");
    assert_eq!(folder.puzzlec("total version_1").succeeds(), "30\n");
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused_and_left_alone() {
    let source = "param n = 3\nvar g[1..n] in 1..len(read(\"size\")) distinct";
    let folder = Folder::with(&[("s.puz", source), ("size", "xxxx"), ("clues", "1..")]);
    let count = |options: &str| folder.puzzlec(&format!("count s.puz --checkpoint saved {options}"));
    assert_eq!(count("").succeeds(), "24\n");
    assert_eq!(count("--threads 1").succeeds(), "24\n");
    let saved = folder.read("saved");
    for options in ["--set n=2", "--shard 1/2", "--given clues"] {
        count(options).fails(2, "cannot resume");
    }
    folder.write("size", "xxxxx");
    count("").fails(2, "cannot resume");
    assert_eq!(folder.read("saved"), saved);
    folder.write("size", "xxxx");
    for damaged in [&saved.replace("24", "25"), &saved[..saved.len() / 2], "my notes"] {
        folder.write("saved", damaged);
        count("").fails(2, "cannot resume");
        assert_eq!(folder.read("saved"), damaged);
    }
    folder.puzzlec("count s.puz --checkpoint missing/saved").fails(2, "cannot write");
}
