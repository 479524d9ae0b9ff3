//! `puzzlec check`.

use super::arguments::Check;
use super::spec_file::SpecFile;
use super::watchdog::Watchdog;
use super::{Job, Status, console, disk};
use puzzlec::wording::counted;
use puzzlec::{Error, Problem};

pub fn check(arguments: &Check) -> Status {
    let watchdog = Watchdog::start(&arguments.resources);
    let specs = match disk::specs_in(&arguments.specs) {
        Ok(specs) if specs.is_empty() => return console::refuse(Problem::mistake("there is no spec there to check")),
        Ok(specs) => specs,
        Err(mistake) => return console::refuse(mistake),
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

fn report(job: &Job, warnings: &mut u64) -> Result<Status, Error> {
    let (problems, status) = match job.spec.check() {
        Err(Error::Mistakes(mistakes)) => (mistakes, Status::Mistake),
        warnings => (warnings?, Status::Done),
    };
    problems.iter().for_each(console::report);
    *warnings += problems.iter().filter(|problem| problem.is_warning).count() as u64;
    Ok(status)
}
