//! Write a puzzle's rules in a few lines and get every solution.
#![allow(dead_code, unused_imports)]

mod bundled;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;
mod clues;
mod cnf;
mod compile;
mod diagnostic;
mod engine;
mod eval;
mod export;
mod files;
mod int_set;
mod library;
mod limits;
#[cfg(not(target_family = "wasm"))]
mod lsp;
mod model;
mod program;
mod render;
mod resolve;
mod setter;
mod solve;
mod stop;
mod syntax;
mod value;
