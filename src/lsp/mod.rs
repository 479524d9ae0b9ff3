//! A language server on standard input and output.
//!
//! One thread answers the editor, and never evaluates anything. Each version of a document is checked on a thread of
//! its own, which is told to stop when the document changes or its time is up, and is never waited for.

mod check;
mod document;
mod markup;
mod position;
mod server;
mod transport;
mod uri;

use puzzlec::input::Folder;
use server::{Event, Server};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::{io, thread};

/// Gives the files that a spec in this folder may open.
pub type FilesIn<'a> = &'a dyn Fn(&Path) -> Arc<dyn Folder>;

/// Serves until the editor says `exit` or goes away. Says whether it had asked for a shutdown first.
pub fn serve(files_in: FilesIn) -> io::Result<bool> {
    let (sender, events) = mpsc::channel();
    let from_editor = sender.clone();
    thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let message = transport::receive(&mut input);
            let is_last = message.as_ref().map_or_else(|error| !transport::is_malformed(error), Option::is_none);
            if from_editor.send(Event::Editor(message)).is_err() || is_last {
                break;
            }
        }
    })?;
    Server::new(files_in, sender).run(&events)
}
