//! The command line. Its doc comments are the help, the completions and the man page.

use crate::render::Format;
use crate::solve::{EngineChoice, Shard};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum, ValueHint, value_parser};
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  puzzlec run sudoku                    solve a bundled puzzle
  puzzlec count queens --set n=10       change a param
  puzzlec examples queens > mine.puz    start a spec of your own

Exit status: 0 done; 1 no solution, not unique or a failed check; 2 a mistake in the input;
3 stopped by a limit; 130 interrupted.";

/// Write a puzzle's rules in a few lines and get every solution, fast
#[derive(Parser)]
#[command(name = "puzzlec", version, after_help = EXAMPLES)]
pub enum Command {
    /// Print every solution as it is found
    Run(Run),
    /// Print the exact number of solutions
    Count(Count),
    /// Check every `expect` in some specs
    Test(Test),
    /// Report every error and warning, without solving
    Check(Check),
    /// Print the value of an expression
    Eval(Eval),
    /// List the bundled specs, or print one
    Examples { name: Option<String> },
    /// List the built-in functions, or describe one
    Doc { name: Option<String> },
    /// Say whether there is exactly one solution
    Unique(Unique),
    /// Show the values that each unknown takes over all solutions
    Forced(Question),
    /// Show the rules and clues that clash, or that force a fact
    Explain(Explain),
    /// Give the easiest next deduction
    Hint(Hint),
    /// Make new clues that have exactly one solution
    Generate(Generate),
    /// Write the model for another solver
    Export(Export),
    /// Lay out specs in the standard way
    Fmt(Fmt),
    /// Serve an editor, by the Language Server Protocol
    Lsp {
        /// The only transport; some editors ask for it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

impl Command {
    /// The output options of a command whose results cannot be drawn.
    pub fn undrawn_output(&self) -> Option<&Output> {
        match self {
            Self::Count(count) => Some(&count.output),
            Self::Forced(question)
            | Self::Unique(Unique { question, .. })
            | Self::Explain(Explain { question, .. })
            | Self::Hint(Hint { question, .. }) => Some(&question.output),
            _ => None,
        }
    }
}

/// A spec, and how to read and solve it.
#[derive(Args)]
pub struct Subject {
    /// A file, `-` for standard input, or the name of a bundled spec
    #[arg(value_hint = ValueHint::FilePath)]
    pub spec: PathBuf,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Input")]
pub struct Inputs {
    /// Replace a param; NAME=@FILE reads the value from a file
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Replace the clues of a map of unknowns or a param; `-` is standard input
    #[arg(long, value_name = "[NAME=]FILE", value_hint = ValueHint::FilePath)]
    pub given: Vec<PathBuf>,
    /// Let `read` and `use` open files there too
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// Use this many threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub threads: Option<u16>,
    /// Stop after this long, and keep what was found
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Stop at this much memory, such as 512M or 4G, and keep what was found
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<u64>,
    /// How to solve; `naive` is slow, and is the reference for the others
    #[arg(long, default_value = "auto", value_parser = one_of(&[
        ("auto", EngineChoice::Auto),
        ("search", EngineChoice::Search),
        ("learn", EngineChoice::Learn),
        ("naive", EngineChoice::Naive),
    ]))]
    pub engine: EngineChoice,
    /// Report the time per phase, the engine's work and what each rule was compiled to
    #[arg(long)]
    pub stats: bool,
}

/// Which solutions are wanted.
#[derive(Args)]
pub struct Selection {
    /// Stop at this many solutions
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub limit: Option<u64>,
    /// Take every solution, even with `find`, an objective or moves
    #[arg(long, conflicts_with = "limit")]
    pub all: bool,
    /// Take one solution from each class of the spec's symmetries
    #[arg(long)]
    pub up_to_symmetry: bool,
    /// Take the I-th of N disjoint parts of the search, from 1
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "each")]
    pub shard: Option<Shard>,
    /// Solve for each set of clues in a file, and answer in its order
    #[arg(long, value_name = "[NAME=]FILE", value_hint = ValueHint::FilePath)]
    pub each: Option<PathBuf>,
}

#[derive(Args)]
pub struct Output {
    /// How to write results
    #[arg(long, default_value = "text", value_parser = one_of(&[
        ("text", Format::Text),
        ("line", Format::Line),
        ("json", Format::Json),
        ("svg", Format::Svg),
    ]))]
    pub format: Format,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub selection: Selection,
    /// Print in ascending order of the visible unknowns
    #[arg(long)]
    pub sort: bool,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Args)]
pub struct Count {
    #[command(flatten)]
    pub selection: Selection,
    /// Save the finished parts of the count there, and resume from them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["each", "limit", "up_to_symmetry"])]
    pub checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Args)]
pub struct Test {
    /// Files, folders, `-` or the names of bundled specs
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Args)]
pub struct Check {
    /// Files, folders, `-` or the names of bundled specs
    #[arg(required = true, value_name = "SPEC")]
    pub specs: Vec<PathBuf>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Args)]
pub struct Eval {
    /// Such as `primes(30)`
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    pub expression: String,
    /// Bring this spec's constants into scope
    #[arg(long)]
    pub spec: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub resources: Resources,
}

/// What every setter's command takes.
#[derive(Args)]
pub struct Question {
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Args)]
pub struct Unique {
    /// Also list the clues that could each be dropped
    #[arg(long, conflicts_with = "each")]
    pub redundant: bool,
    /// Count solutions that the spec's symmetries relate as one
    #[arg(long)]
    pub up_to_symmetry: bool,
    /// Answer for each set of clues in a file, in its order
    #[arg(long, value_name = "[NAME=]FILE", value_hint = ValueHint::FilePath)]
    pub each: Option<PathBuf>,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Explain {
    /// Explain why this must hold, or show a solution where it does not
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub why: Option<String>,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Hint {
    /// Go on to the end, and grade the puzzle
    #[arg(long)]
    pub steps: bool,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Generate {
    /// The same seed gives the same puzzles
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub number: u64,
    /// Place the clues so that a half turn keeps their pattern
    #[arg(long)]
    pub symmetric: bool,
    /// The grade that `hint --steps` must give
    #[arg(long)]
    pub difficulty: Option<Difficulty>,
    /// Blank cells of this picture param instead, while the solution stays unique
    #[arg(long, value_name = "NAME")]
    pub thin: Option<String>,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

#[derive(Args)]
pub struct Export {
    /// The language to write
    #[arg(long)]
    pub to: Language,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    Flatzinc,
    Dimacs,
}

#[derive(Args)]
pub struct Fmt {
    /// Files or folders to rewrite, or `-` to copy standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Change nothing, but list the files that would change
    #[arg(long)]
    pub check: bool,
}

fn one_of<T: Copy + Send + Sync>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0))
        .try_map(|name| choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or("no such choice"))
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name, `=` and a value, as in `n=8`")?;
    Ok((name.trim().into(), value.into()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.ok_or("write a number of seconds above 0, as in `30` or `0.5`")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Every unit is a power of 1024.
fn size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    let bytes =
        number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024_f64.powi(power as i32));
    let bytes = bytes.filter(|&bytes| bytes >= f64::from(1 << 20));
    Ok(bytes.ok_or("write a size of at least 1M, as in `512M` or `4G`")? as u64)
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').and_then(|(index, of)| index.parse().ok().zip(of.parse().ok()));
    let shard = numbers.map(|(index, of)| Shard { index, of }).filter(|shard| (1..=shard.of).contains(&shard.index));
    shard.ok_or("write I/N with I from 1 to N, as in `3/64`")
}
