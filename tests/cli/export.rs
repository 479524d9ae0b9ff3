//! Models written for other solvers.
