//! The meaning of moves.
