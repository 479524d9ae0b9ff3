//! The commands that print what is built in: `examples`, `doc`, `completions` and `man`.

use super::arguments::Command;
use super::{Status, console};
use crate::bundled::{self, Example};
use crate::diagnostic::{Diagnostic, nearest};
use crate::library::{self, Entry};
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
    let Some(name) = name else {
        for topic in library::entries().collect::<Vec<_>>().chunk_by(|a, b| a.topic == b.topic) {
            console::print(&index(topic[0].topic, topic.iter().map(|entry| entry.name)));
        }
        for module in modules() {
            console::print(&index(&format!("use {}", module.name), definitions(module).iter().map(|it| it.0)));
        }
        return Status::Done;
    };
    let built_in = library::entries().filter(|entry| entry.topic == name);
    let mut pages: Vec<_> = library::find(name).map_or_else(|| built_in.map(page).collect(), |entry| vec![page(entry)]);
    for module in modules() {
        let wanted = definitions(module).into_iter().filter(|definition| name == definition.0 || name == module.name);
        pages.extend(wanted.map(|(_, text)| format!("{text}  Needs: use {}\n", module.name)));
    }
    if pages.is_empty() {
        return unknown("built-in", name, library::entries().map(|entry| entry.name), "doc");
    }
    console::print(&pages.join("\n"));
    Status::Done
}

fn page(entry: &Entry) -> String {
    format!("{}\n  {}\n  Example: {}\n", entry.signature(), entry.doc, entry.example)
}

/// The modules that are meant for specs, as opposed to those that decode clues.
fn modules() -> impl Iterator<Item = &'static Example> {
    bundled::modules().filter(|module| module.name != "decoding" && !module.source.contains("\nuse decoding"))
}

/// Each public function of a module: its name, and its signature with the comment above it.
fn definitions(module: &Example) -> Vec<(&'static str, String)> {
    let (mut definitions, mut comment) = (vec![], String::new());
    for line in module.source.lines() {
        if let Some(text) = line.strip_prefix('#') {
            comment.extend([" ", text, "\n"]);
            continue;
        }
        if let Some((head, _)) = line.strip_prefix("def ").and_then(|rest| rest.split_once(") ="))
            && let Some((name, _)) = head.split_once('(').filter(|_| !head.starts_with('_'))
        {
            definitions.push((name, format!("{head})\n{comment}")));
        }
        comment.clear();
    }
    definitions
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
