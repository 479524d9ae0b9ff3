//! Tests of the real binary, a module for each topic.

mod clues;
mod commands;
mod compiler;
mod counting;
mod docs;
mod editor;
mod export;
mod formats;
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
