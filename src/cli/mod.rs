//! The `puzzlec` command: arguments, files, the terminal, signals and the exit status.

mod arguments;
mod check;
mod checkpoint;
mod console;
mod count;
mod disk;
mod draw;
mod each;
mod ending;
mod eval;
mod explore;
mod export;
mod feed;
mod fmt;
mod interrupt;
mod job;
mod machine;
mod progress;
mod proof;
mod reference;
mod results;
mod run;
mod sandbox;
mod setter;
mod spec_file;
mod stats;
mod status;
mod test;
mod total;
mod watchdog;

use arguments::Command;
use clap::Parser;
use job::Job;
use puzzlec::{Error, Format, Problem};
use status::Status;

pub fn main() -> ! {
    ending::catch_failures();
    let command = Command::parse();
    let Ok(status) = puzzlec::with_stack(|| execute(&command)) else { ending::for_lack_of("memory") };
    console::finish();
    status.exit()
}

fn execute(command: &Command) -> Status {
    if let Ok(name) = std::env::var("PUZZLEC_VECTORS")
        && let Err(Error::Mistakes(mistakes)) = puzzlec::force_vectors(&name)
    {
        return console::refuse(Problem::mistake(format!("PUZZLEC_VECTORS: {}", mistakes[0].message)));
    }
    if command.undrawn_output().is_some_and(|output| output.format == Format::Svg) {
        let mistake = Problem::mistake("this command has no picture to write as SVG");
        return console::refuse(
            mistake.with_help("`--format svg` is for `run`, `draw`, `explore`, `eval` and the setter's commands"),
        );
    }
    match command {
        Command::Run(it) => Job::on(&it.subject, |job| run::run(job, it)),
        Command::Count(it) => Job::on(&it.subject, |job| count::count(job, it)),
        Command::Explore(it) => Job::on(&it.subject, |job| explore::explore(job, it)),
        Command::Total { files } => total::total(files),
        Command::Test(it) => test::test(it),
        Command::Check(it) => check::check(it),
        Command::Eval(it) => eval::eval(it),
        Command::Examples { name } => reference::examples(name.as_deref()),
        Command::Doc { name } => reference::doc(name.as_deref()),
        Command::Unique(it) => Job::on(&it.question.subject, |job| setter::unique(job, it)),
        Command::Forced(it) => Job::on(&it.question.subject, |job| setter::forced(job, it)),
        Command::Explain(it) => Job::on(&it.question.subject, |job| setter::explain(job, it)),
        Command::Hint(it) => Job::on(&it.question.subject, |job| setter::hint(job, it)),
        Command::Draw(it) => Job::on(&it.question.subject, |job| draw::draw(job, it)),
        Command::Generate(it) => Job::on(&it.subject, |job| setter::generate(job, it)),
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
        Err(error) => console::refuse(Problem::mistake(format!("cannot talk to the editor: {error}"))),
    }
}
