//! Tests of the real binary, a module for each topic.
#![allow(dead_code)]

mod compiler;
mod counting;
mod editor;
mod engines;
mod export;
mod formats;
mod manual;
mod moves;
mod pictures;
mod runner;
mod setter;
mod speed_paths;
mod clues;
mod commands;
mod docs;
mod library_api;
mod long_runs;
mod output;
mod safety;
mod specs;
