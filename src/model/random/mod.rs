//! Random models for tests.
