//! The `puzzlec` command: arguments, files, the terminal, signals and the exit status.
//!
//! It is public only so that the binary can call it, and is no part of the library's interface.

mod arguments;
mod check;
mod checkpoint;
mod console;
mod count;
mod disk;
mod each;
mod ending;
mod entries;
mod eval;
mod export;
mod feed;
mod fmt;
mod interrupt;
mod job;
mod machine;
mod progress;
mod reference;
mod run;
mod sandbox;
mod setter;
mod spacer;
mod spec_file;
mod spool;
mod stats;
mod test;
mod total;
mod watchdog;
mod wording;

use crate::api::stack;
use crate::diagnostic::Diagnostic;
use crate::engine::search::force_vectors;
use crate::render::Format;
use crate::stop::Stopped;
use arguments::Command;
use clap::Parser;
use job::Job;

/// How a command ended. Of several outcomes, the greatest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// No solution, not unique, a failed `expect`, or a file that is not formatted.
    No = 1,
    Mistake = 2,
    Limit = 3,
    /// A fault in puzzlec itself.
    Bug = 70,
    Interrupted = 130,
}

pub fn main() -> ! {
    ending::catch_failures();
    let command = Command::parse();
    let Ok::<_, Stopped>(status) = stack::with_room(|| Ok(execute(&command))) else { ending::for_lack_of("memory") };
    console::finish();
    ending::exit(status)
}

fn execute(command: &Command) -> Status {
    if let Ok(name) = std::env::var("PUZZLEC_VECTORS")
        && let Err(reason) = force_vectors(&name)
    {
        return console::refuse(&Diagnostic::error(format!("PUZZLEC_VECTORS: {reason}")));
    }
    if command.undrawn_output().is_some_and(|output| output.format == Format::Svg) {
        let mistake = Diagnostic::error("this command has no picture to write as SVG");
        return console::refuse(&mistake.help("`--format svg` is for `run`, `generate` and `eval`"));
    }
    match command {
        Command::Run(it) => Job::on(&it.subject, |job| run::run(job, it)),
        Command::Count(it) => Job::on(&it.subject, |job| count::count(job, it)),
        Command::Total { files } => total::total(files),
        Command::Test(it) => test::test(it),
        Command::Check(it) => check::check(it),
        Command::Eval(it) => eval::eval(it),
        Command::Examples { name } => reference::examples(name.as_deref()),
        Command::Doc { name } => reference::doc(name.as_deref()),
        Command::Unique(it) => Job::on(&it.question.subject, |job| setter::unique(job, it)),
        Command::Forced(it) => Job::on(&it.subject, |job| setter::forced(job, it)),
        Command::Explain(it) => Job::on(&it.question.subject, |job| setter::explain(job, it)),
        Command::Hint(it) => Job::on(&it.question.subject, |job| setter::hint(job, it)),
        Command::Generate(it) => Job::on(&it.question.subject, |job| setter::generate(job, it)),
        Command::Export(it) => Job::on(&it.subject, |job| export::export(job, it)),
        Command::Fmt(it) => fmt::fmt(it),
        Command::Lsp { .. } => serve_editor(),
        Command::Completions { shell } => reference::completions(*shell),
        Command::Man => reference::man_page(),
    }
}

fn serve_editor() -> Status {
    match crate::lsp::serve(&|folder| std::sync::Arc::new(sandbox::Sandbox::new(Some(folder), &[]))) {
        Ok(true) => Status::Done,
        Ok(false) => Status::No,
        Err(error) => console::refuse(&Diagnostic::error(format!("cannot talk to the editor: {error}"))),
    }
}
