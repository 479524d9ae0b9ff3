//! The meaning of every expression.
//!
//! Unknowns travel through expressions as [`crate::value::Value::Unknown`] and are read only when an operation needs
//! their values. So the evaluator also works on a partial assignment: it stops at the first unknown that has none.
//!
//! The tree walker here gives every meaning and message. It hands loops, calls and statements that recur to [`machine`].

mod activity;
mod assignments;
mod call;
mod callable;
mod capture;
mod clauses;
mod clues;
mod company;
mod composite;
mod declare;
mod evaluator;
mod expression;
mod fault;
mod figures;
mod frame;
mod given;
mod instance;
mod interpreter;
mod keep;
mod kinds;
mod machine;
pub mod moves;
mod partition;
mod puzzle;
mod reasoning;
mod sites;
mod stack;
mod streams;
pub mod successors;
mod unknown;
mod weight;
mod words;

pub use activity::Activity;
pub use assignments::Assignments;
pub use call::{arrange_values, with_items};
pub use callable::Callable;
pub use clauses::passes_over;
pub use clues::{Constraint, Declared, Drafter, Refusal, record};
pub use company::Company;
pub use composite::{Block, Composite, Layout, Scheme, Slots};
pub use evaluator::Evaluator;
pub use expression::{Side, closure};
pub use fault::{Evaluated, Fault, explain, not_a_truth};
pub use figures::Figures;
pub use frame::{Frame, Local};
pub use given::Clue;
pub use instance::{Instance, Numbered};
pub use interpreter::{Argument, Arguments, Interpreter, Parts, parts_of};
pub use keep::are_one;
#[cfg(test)]
pub use machine::walking;
pub use machine::{Specialised, Specialiser, Task};
pub use puzzle::{Group, Puzzle, Setting, name_at};
pub use stack::deeper;
pub use streams::first_pass;
pub use unknown::{Nature, Unknown};
pub use weight::weight;
