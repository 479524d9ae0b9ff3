//! A count in parts, which can be saved and resumed.

use super::{Count, Error, Problem, Shard, Spec};
use crate::diagnostic::Halt;
use crate::solve::{self, Checkpoint, EngineChoice, Solver, refuse_parts};
use sha2::{Digest, Sha256};
use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::Arc;

/// A count whose finished parts can be saved as a checkpoint, which is text. A finished one is a receipt too.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let spec = puzzlec::Spec::new("mine", "var x[1..4] in 1..4 distinct")?;
/// let (mut first, mut saved) = (spec.long_count(None)?, String::new());
/// let stopped = first.count(|checkpoint| {
///     saved = checkpoint.to_string();
///     ControlFlow::Break(())
/// });
/// assert!(stopped.is_err());
///
/// let mut second = spec.long_count(None)?;
/// second.resume("saved", saved.as_bytes())?;
/// assert_eq!(second.count(|_| ControlFlow::Continue(()))?, 24.into());
/// # Ok::<(), puzzlec::Error>(())
/// ```
pub struct LongCount {
    /// With an opener of its own, so that only this count's files are in the fingerprint.
    spec: Spec,
    solver: Solver,
    state: Checkpoint,
}

impl Spec {
    /// Compiles the spec for a count of all its solutions, or of a shard's.
    ///
    /// # Errors
    /// On a mistake, for a spec whose parts do not add up, or if it is cancelled.
    pub fn long_count(&self, shard: Option<Shard>) -> Result<LongCount, Error> {
        self.attempt(|| LongCount::new(self, shard, "--checkpoint", ""))
    }

    /// Counts a shard's solutions, or their classes, and gives a receipt for [`Receipts`](super::Receipts).
    ///
    /// # Errors
    /// As for [`Self::long_count`].
    pub fn receipt(&self, shard: Shard, up_to_symmetry: bool) -> Result<String, Error> {
        self.attempt(|| {
            let variant = if up_to_symmetry { "classes" } else { "" };
            let LongCount { spec, mut solver, mut state } = LongCount::new(self, Some(shard), "--shard", variant)?;
            let counted = if up_to_symmetry {
                solver.count_classes_into(&mut state)
            } else {
                solver.count_resuming(&mut state, &mut |_| ControlFlow::Continue(()))
            };
            spec.observer.search_ended(&solver, &spec.setup);
            counted.map(|_| state.to_string())
        })
    }
}

impl LongCount {
    /// Takes up a checkpoint of this or any earlier release, in place of the work so far. Messages call it `name`.
    ///
    /// # Errors
    /// If it is damaged, or is of another count.
    pub fn resume(&mut self, name: &str, checkpoint: &[u8]) -> Result<(), Error> {
        let refusal = |reason: &str| {
            let mistake = Problem::mistake(format!("cannot resume from {name}: {reason}"));
            Error::from(mistake.with_help("to start again, name another file or delete this one"))
        };
        let stored = Checkpoint::parse(checkpoint).map_err(|reason| refusal(&reason))?;
        let shard = self.spec.options.shard.map(|shard| shard.to_string()).unwrap_or_default();
        let is_of_whole_values =
            [&shard[..], ""].iter().any(|variant| stored.fingerprint() == fingerprint(&self.spec, variant));
        if is_of_whole_values && self.solver.puzzle().has_composites() {
            self.spec.setup.lists_collections = true;
            self.solver = self.spec.ask(|puzzle, clues| self.spec.solver(&puzzle, &clues))?;
        }
        let changed = || refusal("the spec, the clues or the options have changed since it was saved");
        self.state = stored
            .continuing(fresh(&self.spec, &self.solver, ""), &fingerprint(&self.spec, &shard))
            .ok_or_else(changed)?;
        Ok(())
    }

    /// Counts the parts that are left, and offers `save` the checkpoint after each. Writing it out is the costly part,
    /// so `save` need not do so each time.
    ///
    /// # Errors
    /// On a mistake, if it is cancelled, or if `save` breaks. The finished parts are kept.
    pub fn count(&mut self, mut save: impl FnMut(&dyn Display) -> ControlFlow<()>) -> Result<Count, Error> {
        let Self { spec, solver, state } = self;
        let counted = spec.attempt(|| solver.count_resuming(state, &mut |state| save(state)));
        spec.observer.search_ended(solver, &spec.setup);
        counted.map(Count)
    }

    /// The work so far.
    #[must_use]
    pub fn checkpoint(&self) -> String {
        self.state.to_string()
    }

    /// The parts that are done, and the number of parts. Both are 0 until the search has been divided.
    #[must_use]
    pub fn parts_done(&self) -> (usize, usize) {
        self.state.parts_done()
    }

    fn new(spec: &Spec, shard: Option<Shard>, option: &str, variant: &str) -> Result<Self, Halt> {
        refuse_parts(&spec.setup.program, option)?;
        let mut spec = spec.for_shard(shard);
        spec.opener = Arc::new(spec.opener.fork());
        spec.setup.files = spec.opener.clone();
        let (puzzle, clues) = spec.load()?;
        let solver = spec.solver(&puzzle, &clues)?;
        Ok(Self { state: fresh(&spec, &solver, variant), spec, solver })
    }
}

/// The parts of a search are facts about codes, so those of composites are a variant of their own.
fn fresh(spec: &Spec, solver: &Solver, variant: &str) -> Checkpoint {
    let puzzle = solver.puzzle();
    let has_covers =
        (0..puzzle.unknowns.len() as u32).filter_map(|it| puzzle.composite(it)).any(|it| it.layout.is_cover());
    let parts = if puzzle.has_composites() { " in parts" } else { "" };
    let variant = format!("{variant}{parts}{}", if has_covers { " and blocks" } else { "" });
    Checkpoint::new(&fingerprint(spec, &variant), spec.options.shard.unwrap_or(solve::Shard::WHOLE))
}

/// Changes with any input that could change the count, and with the `variant` of the count. Later releases must work
/// it out in the same way, to resume.
fn fingerprint(spec: &Spec, variant: &str) -> String {
    let engine = match spec.options.engine {
        EngineChoice::Auto => "Auto",
        EngineChoice::Search => "Search",
        EngineChoice::Learn => "Learn",
        EngineChoice::Naive => "Naive",
    };
    let options = format!("{engine} {variant}");
    let mut hash = Sha256::new_with_prefix(spec.opener.digests());
    for text in spec.setup.texts().into_iter().chain([options.as_str()]) {
        hash.update((text.len() as u64).to_le_bytes());
        hash.update(text);
    }
    format!("{:x}", hash.finalize())
}
