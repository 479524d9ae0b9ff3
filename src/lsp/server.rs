//! The protocol's life cycle, and the dispatch of its messages.

use super::check::{self, Check, Progress};
use super::document::Document;
use super::markup::Markup;
use super::{FilesIn, completion, hover};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// `TextDocumentSyncKind.Full`: each change brings the whole text.
const WHOLE_TEXT: u8 = 1;

pub enum Event {
    /// `None` is the end of the input.
    Editor(io::Result<Option<Message>>),
    /// From the check with this number.
    Check(u64, Progress),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

pub struct Server<'a> {
    stage: Stage,
    /// By URI.
    documents: FxHashMap<String, Document>,
    files_in: FilesIn<'a>,
    events: Sender<Event>,
    checks_started: u64,
    /// What the editor can show in a hover, and beside a completion.
    markups: [Markup; 2],
}

type Refusal = (ErrorCode, String);

impl<'a> Server<'a> {
    pub fn new(files_in: FilesIn<'a>, events: Sender<Event>) -> Self {
        let (documents, markups) = (FxHashMap::default(), [Markup::Plain; 2]);
        Self { stage: Stage::Starting, documents, files_in, events, checks_started: 0, markups }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> io::Result<bool> {
        loop {
            let deadline = self.documents.values().filter_map(|document| Some(document.check.as_ref()?.deadline)).min();
            let patience =
                deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            match events.recv_timeout(patience) {
                Ok(Event::Editor(Err(error))) if is_malformed(&error) => refuse_unread(&error)?,
                Ok(Event::Editor(message)) => match message? {
                    Some(Message::Request(request)) => send(self.respond(request))?,
                    Some(Message::Notification(notification)) if notification.method != "exit" => {
                        self.heed(&notification)?;
                    }
                    Some(Message::Response(_)) => {}
                    Some(Message::Notification(_)) | None => return Ok(self.stage == Stage::ShutDown),
                },
                Ok(Event::Check(number, progress)) => self.take(number, progress)?,
                Err(_) => {}
            }
            self.give_up_on_late_checks()?;
        }
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        match self.answer(&method, &params) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn answer(&mut self, method: &str, params: &Json) -> Result<Json, Refusal> {
        match (self.stage, method) {
            (Stage::Starting, "initialize") => {
                let abilities = &params["capabilities"]["textDocument"];
                let formats = [
                    &abilities["hover"]["contentFormat"],
                    &abilities["completion"]["completionItem"]["documentationFormat"],
                ];
                (self.stage, self.markups) = (Stage::Serving, formats.map(Markup::preferred));
                Ok(capabilities())
            }
            (Stage::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".into())),
            (Stage::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server has shut down".into())),
            (_, "initialize") => Err((ErrorCode::InvalidRequest, "the server is already initialised".into())),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                self.documents.clear();
                Ok(Json::Null)
            }
            _ => self.look_up(method, params).map(Json::from),
        }
    }

    /// Each request is answered before the next message is read, so there is never one to cancel.
    fn look_up(&self, method: &str, params: &Json) -> Result<Option<Json>, Refusal> {
        let [in_hover, in_completion] = self.markups;
        match method {
            "textDocument/formatting" => self.document(params).map(Document::formatting),
            "textDocument/hover" => self.cursor(params).map(|(document, at)| hover::hover(document, at, in_hover)),
            "textDocument/completion" => {
                self.cursor(params).map(|(document, at)| completion::complete(document, at, in_completion))
            }
            "textDocument/definition" => self.cursor(params).map(|(document, at)| document.definition(at)),
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        }
    }

    fn cursor(&self, params: &Json) -> Result<(&Document, usize), Refusal> {
        let document = self.document(params)?;
        let offset = document.lines.offset(&params["position"]);
        Ok((document, offset.ok_or((ErrorCode::InvalidParams, "a position needs a line and a character".into()))?))
    }

    fn document(&self, params: &Json) -> Result<&Document, Refusal> {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        self.documents.get(uri).ok_or_else(|| (ErrorCode::InvalidParams, format!("the document \"{uri}\" is not open")))
    }

    fn heed(&mut self, Notification { method, params }: &Notification) -> io::Result<()> {
        let document = &params["textDocument"];
        let Some(uri) = document["uri"].as_str().filter(|_| self.stage == Stage::Serving) else { return Ok(()) };
        let text = match method.as_str() {
            "textDocument/didOpen" => document["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|all| all.last()?["text"].as_str())
            }
            "textDocument/didClose" => {
                self.documents.remove(uri);
                return publish(json!({ "uri": uri, "diagnostics": [] }));
            }
            // The saved file may be one that the others use.
            "textDocument/didSave" => {
                let others = self.documents.iter().filter(|(other, _)| *other != uri);
                let others: Vec<_> =
                    others.map(|(uri, other)| (uri.clone(), other.lines.text.clone(), other.version)).collect();
                return others.iter().try_for_each(|(uri, text, version)| self.open(uri, text, *version));
            }
            _ => None,
        };
        text.map_or(Ok(()), |text| self.open(uri, text, document["version"].as_i64()))
    }

    fn open(&mut self, uri: &str, text: &str, version: Option<i64>) -> io::Result<()> {
        let mut document = Document::new(uri, text, version, self.files_in);
        self.checks_started += 1;
        let (number, events) = (self.checks_started, self.events.clone());
        // Sending fails only when the server has ended.
        let tell = move |progress| drop(events.send(Event::Check(number, progress)));
        document.check = Some(Check::start(number, &document, tell)?);
        self.documents.insert(uri.into(), document);
        Ok(())
    }

    /// News of a version that has been replaced is dropped.
    fn take(&mut self, number: u64, progress: Progress) -> io::Result<()> {
        let is_waiting = |document: &&mut Document| document.check.as_ref().is_some_and(|check| check.number == number);
        let Some(document) = self.documents.values_mut().find(is_waiting) else { return Ok(()) };
        match progress {
            Progress::Loaded(puzzle) => document.puzzle = Some(puzzle),
            Progress::Finished(sources, findings) => {
                document.check = None;
                publish(document.diagnostics(&sources, &findings))?;
            }
        }
        Ok(())
    }

    fn give_up_on_late_checks(&mut self) -> io::Result<()> {
        for document in self.documents.values_mut() {
            if document.check.take_if(|check| check.deadline <= Instant::now()).is_some() {
                let reading = document.reading();
                let findings = [&reading.analysis.diagnostics[..], &[check::out_of_time()]].concat();
                publish(document.diagnostics(&reading.sources, &findings))?;
            }
        }
        Ok(())
    }
}

fn capabilities() -> Json {
    json!({
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
            "hoverProvider": true,
            "completionProvider": {},
            "definitionProvider": true,
            "documentFormattingProvider": true,
        },
        "serverInfo": { "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") },
    })
}

/// Whether a failure to read spoilt one message only. Half a surrogate pair in a document is enough for that.
pub fn is_malformed(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::InvalidData
}

/// JSON-RPC answers these with a null `id`, which a [`Response`] cannot hold.
fn refuse_unread(error: &io::Error) -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": error.to_string() });
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    write!(io::stdout(), "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| io::stdout().flush())
}

fn publish(diagnostics: Json) -> io::Result<()> {
    send(Notification::new("textDocument/publishDiagnostics".into(), diagnostics))
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}
