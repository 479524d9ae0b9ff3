//! Compiles move puzzles.
