//! `puzzlec eval`.

use super::arguments::Eval;
use super::spec_file::SpecFile;
use super::watchdog::Watchdog;
use super::{Job, Status, console};
use crate::eval::Evaluator;
use crate::render;
use crate::resolve::Place;

pub fn eval(arguments: &Eval) -> Status {
    let watchdog = Watchdog::start(&arguments.resources);
    let spec = arguments.spec.as_deref().map_or_else(|| Ok(SpecFile::built_in(String::new(), "")), SpecFile::read);
    Job::run(spec, &arguments.inputs, &watchdog, |job| {
        let expression = job.setup.expression("<expression>", &arguments.expression, Place::Constants)?;
        let (puzzle, _) = job.load()?;
        let value = Evaluator::new(&puzzle, &[]).value(&expression)?;
        job.stats.lap("evaluate");
        console::print(&render::value(&value, arguments.output.format));
        Ok(Status::Done)
    })
}
