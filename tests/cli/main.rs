//! Tests of the real binary, a module for each topic.

mod clues;
mod commands;
mod compiler;
mod counting;
mod declared_clues;
mod docs;
mod editor;
mod export;
mod formats;
mod genres;
mod library_api;
mod long_runs;
mod manual;
mod moves;
mod output;
mod pictures;
mod runner;
mod safety;
mod setter;
mod slips;
mod solving;
mod specs;
mod streams;
mod words;
