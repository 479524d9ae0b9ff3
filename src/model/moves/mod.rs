//! Move puzzles.
