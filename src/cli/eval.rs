//! `puzzlec eval`.

use super::arguments::Eval;
use super::job::SpecFile;
use super::watchdog::Watchdog;
use super::{Job, Status, console};
use crate::eval::Evaluator;
use crate::render;
use crate::resolve::Place;
use std::path::PathBuf;

pub fn eval(arguments: &Eval) -> Status {
    let watchdog = Watchdog::start(&arguments.resources);
    let empty = || Ok(SpecFile { name: String::new(), text: String::new(), folder: PathBuf::new() });
    Job::run(arguments.spec.as_deref().map_or_else(empty, SpecFile::read), &arguments.inputs, &watchdog, |job| {
        let expression = job.setup.expression("<expression>", &arguments.expression, Place::Constants)?;
        let (puzzle, _) = job.load()?;
        let value = Evaluator::new(&puzzle, &[]).value(&expression)?;
        job.stats.lap("evaluate");
        console::print(&render::value(&value, arguments.output.format));
        Ok(Status::Done)
    })
}
