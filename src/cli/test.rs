//! `puzzlec test`.

use super::arguments::Test;
use super::spec_file::SpecFile;
use super::watchdog::Watchdog;
use super::{Job, Status, console, disk};
use puzzlec::wording::{counted, duration};
use puzzlec::{Error, Tested};
use std::time::Instant;

#[derive(Default)]
struct Tally {
    met: u64,
    failed: u64,
}

pub fn test(arguments: &Test) -> Status {
    let (watchdog, started) = (Watchdog::start(&arguments.resources), Instant::now());
    let specs = match disk::specs_in(&arguments.paths) {
        Ok(specs) => specs,
        Err(mistake) => return console::refuse(mistake),
    };
    let (mut total, mut faulty, mut worst) = (Tally::default(), 0, Status::Done);
    for path in &specs {
        let mut tally = Tally::default();
        let status = Job::run(SpecFile::read(path), &arguments.inputs, &watchdog, |job| check(job, &mut tally));
        let verdict = match (status, tally.met + tally.failed) {
            (Status::Done, 0) => "nothing to check: it has no `expect`".into(),
            (Status::Done, expects) => format!("ok, {}", counted(expects, "expect")),
            (Status::No, expects) => format!("FAILED, {} of {}", tally.failed, counted(expects, "expect")),
            (Status::Mistake, _) => "ERROR".into(),
            _ => return status,
        };
        console::print(&format!("{}: {verdict}\n", disk::name_of(path)));
        total = Tally { met: total.met + tally.met, failed: total.failed + tally.failed };
        faulty += u64::from(status == Status::Mistake);
        worst = worst.max(status);
    }
    if total.met == 0 && worst == Status::Done {
        console::note("nothing was checked: no spec has an `expect`");
        return Status::No;
    }
    let (specs, time) = (counted(specs.len() as u64, "spec"), duration(started.elapsed()));
    let faulty = if faulty == 0 { String::new() } else { format!(", {faulty} with mistakes") };
    console::note(&format!("{specs}{faulty}: {} passed, {} failed, in {time}", total.met, total.failed));
    worst
}

fn check(job: &Job, tally: &mut Tally) -> Result<Status, Error> {
    let mut worst = Status::Done;
    job.spec.test(|tested| {
        let (status, complaint) = match tested {
            Tested::Met => return tally.met += 1,
            Tested::Failed(failure) => (Status::No, failure),
            Tested::Faulty(mistake) => (Status::Mistake, mistake),
        };
        console::report(&complaint);
        tally.failed += 1;
        worst = worst.max(status);
    })?;
    Ok(worst)
}
