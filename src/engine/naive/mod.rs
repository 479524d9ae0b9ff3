//! Tries values and evaluates rules: the reference for the other engines.
