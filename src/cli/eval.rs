//! `puzzlec eval`.

use super::arguments::Eval;
use super::spec_file::SpecFile;
use super::watchdog::Watchdog;
use super::{Job, Status, console};

pub fn eval(arguments: &Eval) -> Status {
    let watchdog = Watchdog::start(&arguments.resources);
    let spec = arguments.spec.as_deref().map_or_else(|| Ok(SpecFile::built_in(String::new(), "")), SpecFile::read);
    Job::run(spec, &arguments.inputs, &watchdog, |job| {
        console::print(&job.spec.eval(&*arguments.expression)?.render(arguments.output.format)?);
        Ok(Status::Done)
    })
}
