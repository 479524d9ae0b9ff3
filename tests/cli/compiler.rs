//! What each kind of rule is compiled to.
