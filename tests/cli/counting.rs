//! Counts that are made without listing.
