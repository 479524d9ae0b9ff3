//! The setter's commands.
