//! The engines give the same answers.
