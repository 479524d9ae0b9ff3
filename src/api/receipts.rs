//! Adding up the shards of a count.

use super::{Count, Error, Problem};
use crate::diagnostic::Sources;
use crate::solve::{self, Checkpoint};

/// The receipts or finished checkpoints of a count's shards.
///
/// ```
/// let spec = puzzlec::Spec::new("mine", "var x[1..5] in 1..5 distinct")?;
/// let mut receipts = puzzlec::Receipts::default();
/// for shard in ["1/2", "2/2"] {
///     receipts.add(shard, spec.receipt(shard.parse()?, false)?.as_bytes())?;
/// }
/// assert_eq!(receipts.total()?, 120.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Receipts(Vec<(String, Checkpoint)>);

impl Receipts {
    /// Takes one, or several that follow each other. Messages call them `name`.
    ///
    /// # Errors
    /// If they are damaged, or are something else.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let refusal = |reason: &str| Problem::mistake(format!("cannot add {name}: {reason}"));
        if bytes.trim_ascii().is_empty() {
            let help = "a shard prints nothing until it has finished; run it again";
            return Err(refusal("it is empty").with_help(help).into());
        }
        if bytes.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace()) {
            let help = "give `puzzlec count` the option `--receipt`, or add up the shards' checkpoints";
            return Err(refusal("a bare number does not say which shard it counts").with_help(help).into());
        }
        let checkpoints = Checkpoint::parse_all(bytes).map_err(|reason| Error::from(refusal(&reason)))?;
        self.0.extend(checkpoints.into_iter().map(|checkpoint| (name.into(), checkpoint)));
        Ok(())
    }

    /// The whole count.
    ///
    /// # Errors
    /// Unless they are the finished shards of one count, once each.
    pub fn total(&self) -> Result<Count, Error> {
        solve::total(&self.0).map(Count).map_err(|mut mistakes| {
            mistakes.truncate(Problem::MOST);
            Error::Mistakes(Problem::all(&mistakes, &Sources::default()))
        })
    }
}
