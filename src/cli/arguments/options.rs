//! The options that several commands share.

use super::values::{assignment, one_of, seconds, size};
use clap::{Args, ValueHint, value_parser};
use puzzlec::{EngineChoice, Format, Shard, Which};
use std::path::PathBuf;
use std::time::Duration;

/// A spec, and how to read and solve it.
#[derive(Args)]
pub struct Subject {
    /// A file, `-` for standard input, the name of a bundled spec, or an address of puzz.link, f-puzzles or SudokuPad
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
    /// Replace the clues of a map of unknowns or a param, or the start of a move puzzle; `-` is standard input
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
    #[arg(long, value_name = "I/N", conflicts_with = "each")]
    pub shard: Option<Shard>,
    /// Solve for each set of clues in a file, and answer in its order
    #[arg(long, value_name = "[NAME=]FILE", value_hint = ValueHint::FilePath)]
    pub each: Option<PathBuf>,
    /// If there is no solution or exactly one, write clauses and a DRAT proof of that there
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath, conflicts_with_all = ["each", "shard", "up_to_symmetry"])]
    pub proof: Option<PathBuf>,
}

impl Selection {
    pub fn which(&self, usual_limit: Option<u64>) -> Which {
        let mut which = Which::default();
        which.limit = if self.all { None } else { self.limit.or(usual_limit) };
        which.up_to_symmetry = self.up_to_symmetry;
        which
    }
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
