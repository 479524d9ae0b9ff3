//! The command line. Its doc comments are the help, the completions and the man page.

mod options;
mod values;

pub use options::{Inputs, Output, Resources, Selection, Subject};

use clap::{Args, Parser, ValueHint, value_parser};
use puzzlec::{Format, Grade, Language};
use std::path::PathBuf;
use values::one_of;

const EXAMPLES: &str = "\
Examples:
  puzzlec run sudoku                    solve a bundled puzzle
  puzzlec count queens --set n=10       change a param
  puzzlec examples queens > mine.puz    start a spec of your own

Exit status: 0 done; 1 no solution, not unique or a failed check; 2 a mistake in the input;
3 stopped by a limit; 70 a fault in puzzlec; 130 interrupted.";

/// Write a puzzle's rules in a few lines and get every solution, fast
#[derive(Parser)]
#[command(name = "puzzlec", version, after_help = EXAMPLES)]
pub enum Command {
    /// Print every solution as it is found
    Run(Run),
    /// Print the exact number of solutions
    Count(Count),
    /// Count the positions of a move puzzle by their cost, and show the farthest and the hardest
    Explore(Question),
    /// Add up the shards of a count, if every one is there and finished
    Total {
        /// A checkpoint of each shard, or what `count --receipt` printed; `-` is standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Check every `expect` in some specs
    Test(Test),
    /// Report every error and warning, without solving
    Check(Check),
    /// Print the value of an expression
    Eval(Eval),
    /// List the bundled specs, or print one
    Examples {
        /// A bundled spec or module
        name: Option<String>,
    },
    /// List the built-in functions, or describe one
    Doc {
        /// A function, a topic or a module
        name: Option<String>,
    },
    /// Draw the unsolved puzzle
    Draw(Draw),
    /// Say whether there is exactly one solution
    Unique(Unique),
    /// Show the values that each unknown takes over all solutions
    Forced(Forced),
    /// Show the rules and clues that clash, or that force a fact
    Explain(Explain),
    /// Give the easiest next deduction, or the first move of a cheapest plan
    Hint(Hint),
    /// Make new clues that have exactly one solution, or a new start for a move puzzle
    Generate(Generate),
    /// Write the model for another solver, the puzzle's address, or a spec with its clues written in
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
        if let Self::Count(count) = self { Some(&count.output) } else { None }
    }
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
    /// Print the shard's count with what it is a count of, for `puzzlec total`
    #[arg(long, requires = "shard", conflicts_with_all = ["each", "limit", "format"])]
    pub receipt: bool,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Args)]
pub struct Test {
    /// Files, folders, `-`, the names of bundled specs, or addresses
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub resources: Resources,
}

#[derive(Args)]
pub struct Check {
    /// Files, folders, `-`, the names of bundled specs, or addresses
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

/// What `explore` and every setter's command take.
#[derive(Args)]
pub struct Question {
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub subject: Subject,
}

#[derive(Args)]
pub struct Draw {
    /// Draw each set of clues in a file; as SVG, on pages to print, with the answers after
    #[arg(long, value_name = "[NAME=]FILE", value_hint = ValueHint::FilePath)]
    pub each: Option<PathBuf>,
    #[command(flatten)]
    pub question: Question,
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
    /// If there is no solution or exactly one, write clauses and a DRAT proof of that there
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath, conflicts_with_all = ["each", "up_to_symmetry"])]
    pub proof: Option<PathBuf>,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Forced {
    /// Also count the solutions that have each value
    #[arg(long)]
    pub counts: bool,
    /// Stop each count at this many solutions
    #[arg(long, value_name = "N", requires = "counts", value_parser = value_parser!(u64).range(1..))]
    pub limit: Option<u64>,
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
    /// Let a step rule out candidates [default for a spec with a list of constraints]
    #[arg(long)]
    pub eliminations: bool,
    /// Let every step give a value [default for any other]
    #[arg(long, conflicts_with = "eliminations")]
    pub placements: bool,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Generate {
    /// The same seed gives the same puzzles
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub number: u64,
    /// The rows and columns of the new puzzle [default: those of the spec's own]
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = values::board_size, conflicts_with = "thin")]
    pub size: Option<(usize, usize)>,
    /// Place the clues so that a half turn keeps their pattern
    #[arg(long)]
    pub symmetric: bool,
    /// The grade that `hint --steps` must give
    #[arg(long, value_parser = one_of(&[("easy", Grade::Easy), ("medium", Grade::Medium), ("hard", Grade::Hard)]))]
    pub difficulty: Option<Grade>,
    /// For a move puzzle, the cost of the cheapest plan
    #[arg(long, value_name = "N")]
    pub cost: Option<u64>,
    /// Blank cells of this picture param instead, while the solution stays unique
    #[arg(long, value_name = "NAME")]
    pub thin: Option<String>,
    /// How to write the puzzles
    #[arg(long, default_value = "text", value_parser = one_of(&[
        ("text", Written::As(Format::Text)),
        ("line", Written::As(Format::Line)),
        ("json", Written::As(Format::Json)),
        ("svg", Written::As(Format::Svg)),
        ("link", Written::Link),
    ]))]
    pub format: Written,
    #[command(flatten)]
    pub subject: Subject,
}

/// A way to write a new puzzle.
#[derive(Clone, Copy)]
pub enum Written {
    As(Format),
    Link,
}

#[derive(Args)]
pub struct Export {
    /// What to write: a model (`flatzinc`, `dimacs`), an address (`link`, `fpuzzles`) or a spec (`puz`)
    #[arg(long, value_parser = one_of(&[
        ("flatzinc", Language::FlatZinc),
        ("dimacs", Language::Dimacs),
        ("link", Language::Link),
        ("fpuzzles", Language::FPuzzles),
        ("puz", Language::Puz),
    ]))]
    pub to: Language,
    #[command(flatten)]
    pub subject: Subject,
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
