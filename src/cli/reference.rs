//! The commands that print what is built in: `examples`, `doc`, `completions` and `man`.

use super::arguments::Command;
use super::{Status, console};
use crate::api::formats;
use crate::bundled::{self, Example};
use crate::diagnostic::{Diagnostic, nearest};
use crate::library;
use crate::resolve::{REASONERS, Reasoner};
use clap::CommandFactory;
use clap_mangen::Man;
use std::io;

/// The characters in a line of an index.
const WIDTH: usize = 100;

pub fn examples(name: Option<&str>) -> Status {
    let Some(name) = name else {
        let width = bundled::examples().map(|example| example.name.len()).max().unwrap_or(0);
        for family in bundled::examples().collect::<Vec<_>>().chunk_by(|a, b| a.kind == b.kind) {
            let rows = family.iter().map(|example| format!("  {:width$}  {}\n", example.name, example.title()));
            console::print(&[format!("{}\n", family[0].kind)].into_iter().chain(rows).collect::<String>());
        }
        return Status::Done;
    };
    let Some(source) = bundled::example(name).map(|example| example.source).or(bundled::module(name)) else {
        return unknown("bundled spec", name, bundled::examples().map(|example| example.name), "examples");
    };
    console::print(source);
    Status::Done
}

pub fn doc(name: Option<&str>) -> Status {
    let pages = manual();
    let Some(name) = name else {
        for topic in pages.chunk_by(|a, b| a.topic == b.topic) {
            console::print(&index(topic[0].topic, topic.iter().map(|page| page.name)));
        }
        return Status::Done;
    };
    let name = library::find(name).map_or(name, |entry| entry.name);
    let (named, others): (Vec<_>, Vec<_>) = pages.iter().partition(|page| page.name == name);
    let in_topic = others.into_iter().filter(|page| page.topic == name);
    let wanted: Vec<_> = named.into_iter().chain(in_topic).map(|page| page.text.as_str()).collect();
    if wanted.is_empty() {
        return unknown("built-in", name, pages.iter().map(|page| page.name), "doc");
    }
    console::print(&wanted.join("\n"));
    Status::Done
}

struct Page {
    topic: &'static str,
    name: &'static str,
    text: String,
}

/// A page for each function, topic by topic. The modules that decode clues are not meant for specs, and have none.
fn manual() -> Vec<Page> {
    let built_in = library::entries().map(|entry| {
        let text = format!("{}\n  {}\n  Example: {}\n", entry.signature(), entry.doc, entry.example);
        Page { topic: entry.topic, name: entry.name, text }
    });
    let page =
        |it: &Reasoner| Page { topic: "reasoning", name: it.name, text: format!("{}\n  {}\n", it.signature, it.doc) };
    let modules = bundled::modules().filter(|module| !formats::is_for_decoding(module));
    built_in.chain(REASONERS.iter().map(page)).chain(modules.flat_map(definitions)).collect()
}

/// Each public function of a module, with the comment above it.
fn definitions(module: &Example) -> Vec<Page> {
    let (mut pages, mut comment) = (vec![], String::new());
    for line in module.source.lines() {
        if let Some(text) = line.strip_prefix('#') {
            comment.extend([" ", text, "\n"]);
            continue;
        }
        if let Some((head, _)) = line.strip_prefix("def ").and_then(|rest| rest.split_once(") ="))
            && let Some((name, _)) = head.split_once('(').filter(|_| !head.starts_with('_'))
        {
            pages.push(Page {
                topic: module.name,
                name,
                text: format!("{head})\n{comment}  Needs: use {}\n", module.name),
            });
        }
        comment.clear();
    }
    pages
}

fn index<'a>(heading: &str, names: impl Iterator<Item = &'a str>) -> String {
    let mut lines = vec![heading.to_owned(), " ".into()];
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() < WIDTH => line.extend([" ", name]),
            _ => lines.push(format!("  {name}")),
        }
    }
    lines.join("\n") + "\n"
}

fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>, command: &str) -> Status {
    let help = match nearest(name, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("`puzzlec {command}` lists them all"),
    };
    console::refuse(&Diagnostic::error(format!("there is no {kind} called `{name}`")).help(help))
}

pub fn completions(shell: clap_complete::Shell) -> Status {
    let mut script = vec![];
    clap_complete::generate(shell, &mut Command::command(), "puzzlec", &mut script);
    console::print(&String::from_utf8_lossy(&script));
    Status::Done
}

/// One page, with a section for each command.
pub fn man_page() -> Status {
    let write = |page: &mut Vec<u8>| {
        let mut command = Command::command().disable_help_subcommand(true);
        command.build();
        let whole = Man::new(command.clone());
        whole.render_title(page)?;
        whole.render_name_section(page)?;
        whole.render_synopsis_section(page)?;
        for subcommand in command.get_subcommands() {
            let (mut section, part) = (vec![], Man::new(subcommand.clone()));
            part.render_synopsis_section(&mut section)?;
            part.render_description_section(&mut section)?;
            part.render_options_section(&mut section)?;
            let section = String::from_utf8_lossy(&section).replace(".SH ", ".SS ");
            page.extend(format!(".SH \"PUZZLEC {}\"\n{section}", subcommand.get_name().to_uppercase()).bytes());
        }
        whole.render_extra_section(page)
    };
    let mut page = vec![];
    let written: io::Result<()> = write(&mut page);
    console::print(&String::from_utf8_lossy(&page));
    written.map_or(Status::Bug, |()| Status::Done)
}
