//! The search engine's special paths give the general one's answers.
