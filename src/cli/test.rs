//! `puzzlec test`.

use super::arguments::Test;
use super::spec_file::SpecFile;
use super::watchdog::Watchdog;
use super::{Job, Status, console, disk};
use puzzlec::wording::{counted, duration};
use puzzlec::{Error, Tested};
use std::time::Instant;

#[derive(Default)]
struct Score {
    met: u64,
    failed: u64,
}

pub fn test(arguments: &Test) -> Status {
    let (watchdog, started) = (Watchdog::start(&arguments.resources), Instant::now());
    let specs = match disk::specs_in(&arguments.paths) {
        Ok(specs) => specs,
        Err(mistake) => return console::refuse(mistake),
    };
    let (mut total, mut faulty, mut worst) = (Score::default(), 0, Status::Done);
    for path in &specs {
        let mut score = Score::default();
        let status = Job::run(SpecFile::read(path), &arguments.inputs, &watchdog, |job| check(job, &mut score));
        let verdict = match (status, score.met + score.failed) {
            (Status::Done, 0) => "nothing to check: it has no `expect`".into(),
            (Status::Done, expects) => format!("ok, {}", counted(expects, "expect")),
            (Status::No, expects) => format!("FAILED, {} of {}", score.failed, counted(expects, "expect")),
            (Status::Mistake, _) => "ERROR".into(),
            _ => return status,
        };
        console::print(&format!("{}: {verdict}\n", disk::name_of(path)));
        total = Score { met: total.met + score.met, failed: total.failed + score.failed };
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

fn check(job: &Job, score: &mut Score) -> Result<Status, Error> {
    let mut worst = Status::Done;
    job.spec.test(|tested| {
        let (status, complaint) = match tested {
            Tested::Met => return score.met += 1,
            Tested::Failed(failure) => (Status::No, failure),
            Tested::Faulty(mistake) => (Status::Mistake, mistake),
        };
        console::report(&complaint);
        score.failed += 1;
        worst = worst.max(status);
    })?;
    Ok(worst)
}
