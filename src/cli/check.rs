//! `puzzlec check`.

use super::arguments::Check;
use super::spec_file::SpecFile;
use super::watchdog::Watchdog;
use super::wording::counted;
use super::{Job, Status, console, disk};
use crate::api::review::review;
use crate::diagnostic::{Diagnostic, Halt, Severity};

pub fn check(arguments: &Check) -> Status {
    let watchdog = Watchdog::start(&arguments.resources);
    let specs = match disk::specs_in(&arguments.specs) {
        Ok(specs) if specs.is_empty() => return console::refuse(&Diagnostic::error("there is no spec there to check")),
        Ok(specs) => specs,
        Err(mistake) => return console::refuse(&mistake),
    };
    let (mut faulty, mut warnings) = (0, 0);
    for path in &specs {
        match Job::run(SpecFile::read(path), &arguments.inputs, &watchdog, |job| report(job, &mut warnings)) {
            Status::Done => {}
            Status::Mistake => faulty += 1,
            stopped => return stopped,
        }
    }
    let verdict = match (faulty, warnings) {
        (0, 0) => "all is well".into(),
        (0, _) => counted(warnings, "warning"),
        _ => format!("{faulty} with mistakes"),
    };
    console::note(&format!("checked {}: {verdict}", counted(specs.len() as u64, "spec")));
    if faulty == 0 { Status::Done } else { Status::Mistake }
}

fn report(job: &mut Job, warnings: &mut u64) -> Result<Status, Halt> {
    let mut status = Status::Done;
    for finding in review(&job.setup, &job.stop)? {
        console::report(&finding, &job.setup.sources);
        match finding.0.severity {
            Severity::Error => status = Status::Mistake,
            Severity::Warning => *warnings += 1,
        }
    }
    job.stats.lap("check");
    Ok(status)
}
