//! The commands that print what is built in: `examples`, `doc`, `completions` and `man`.

use super::arguments::Command;
use super::{Status, console};
use clap::CommandFactory;
use clap_mangen::Man;
use puzzlec::manual;
use std::io;

pub fn examples(name: Option<&str>) -> Status {
    console::conclude(name.map_or_else(|| Ok(manual::catalogue()), |name| manual::source(name).map(String::from)))
}

pub fn doc(name: Option<&str>) -> Status {
    console::conclude(name.map_or_else(|| Ok(manual::index()), manual::look_up))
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
