//! The protocol's life cycle, and the dispatch of its messages.

use super::check::{self, Check};
use super::document::Document;
use super::markup::Markup;
use super::transport::{is_malformed, notify, refuse_unread, send};
use super::{FilesIn, position, uri};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    self, DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit, LogMessage,
    Notification as _, PublishDiagnostics,
};
use lsp_types::request::{
    self, Completion, Formatting, GotoDefinition, HoverRequest, Initialize, Request as _, Shutdown,
};
use lsp_types::{
    CompletionOptions, InitializeResult, LogMessageParams, MessageType, OneOf, PositionEncodingKind,
    PublishDiagnosticsParams, ServerCapabilities, ServerInfo, TextDocumentIdentifier, TextDocumentPositionParams,
    TextDocumentSyncKind, TextDocumentSyncOptions, Uri,
};
use puzzlec::Problem;
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, from_value};
use std::io;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

pub enum Event {
    /// `None` is the end of the input.
    Editor(io::Result<Option<Message>>),
    /// From the check with this number.
    Check(u64, Vec<Problem>),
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
                    Some(Message::Notification(notification)) if notification.method != Exit::METHOD => {
                        self.heed(notification)?;
                    }
                    Some(Message::Response(_)) => {}
                    Some(Message::Notification(_)) | None => return Ok(self.stage == Stage::ShutDown),
                },
                Ok(Event::Check(number, problems)) => self.take(number, &problems)?,
                Err(_) => {}
            }
            self.give_up_on_late_checks()?;
        }
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        match self.answer(&method, mended(params)) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn answer(&mut self, method: &str, params: Json) -> Result<Json, Refusal> {
        match (self.stage, method) {
            (Stage::Starting, Initialize::METHOD) => {
                // Only what is used is read, so that a capability from a later protocol cannot spoil the rest.
                let abilities = &params["capabilities"]["textDocument"];
                let formats = [
                    &abilities["hover"]["contentFormat"],
                    &abilities["completion"]["completionItem"]["documentationFormat"],
                ];
                self.markups = formats.map(|kinds| Markup::preferred(from_value(kinds[0].clone()).ok().as_ref()));
                self.stage = Stage::Serving;
                encode::<Initialize>(capabilities())
            }
            (Stage::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".into())),
            (Stage::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server has shut down".into())),
            (_, Initialize::METHOD) => Err((ErrorCode::InvalidRequest, "the server is already initialised".into())),
            (_, Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                self.documents.clear();
                encode::<Shutdown>(())
            }
            _ => self.look_up(method, params),
        }
    }

    /// Each request is answered before the next message is read, so there is never one to cancel.
    fn look_up(&self, method: &str, params: Json) -> Result<Json, Refusal> {
        let [in_hover, in_completion] = self.markups;
        let invalid = |error: serde_json::Error| (ErrorCode::InvalidParams, error.to_string());
        let cursor = |params| {
            let TextDocumentPositionParams { text_document, position } = from_value(params).map_err(invalid)?;
            self.document(&text_document.uri).map(|document| (document, document.lines.offset(position)))
        };
        match method {
            // The formatter has no options.
            Formatting::METHOD => {
                let TextDocumentIdentifier { uri } = from_value(params["textDocument"].clone()).map_err(invalid)?;
                encode::<Formatting>(self.document(&uri)?.formatting())
            }
            HoverRequest::METHOD => {
                let (document, at) = cursor(params)?;
                encode::<HoverRequest>(document.hover(at, in_hover))
            }
            Completion::METHOD => {
                let (document, at) = cursor(params)?;
                encode::<Completion>(document.completions(at, in_completion).map(Into::into))
            }
            GotoDefinition::METHOD => {
                let (document, at) = cursor(params)?;
                encode::<GotoDefinition>(document.definition(at).map(Into::into))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        }
    }

    fn document(&self, uri: &Uri) -> Result<&Document, Refusal> {
        let uri = uri.as_str();
        self.documents.get(uri).ok_or_else(|| (ErrorCode::InvalidParams, format!("the document \"{uri}\" is not open")))
    }

    fn heed(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        match method.as_str() {
            _ if self.stage != Stage::Serving => Ok(()),
            DidOpenTextDocument::METHOD => on::<DidOpenTextDocument>(params, |opened| {
                let document = opened.text_document;
                self.open(document.uri, &document.text, document.version);
                Ok(())
            }),
            DidChangeTextDocument::METHOD => on::<DidChangeTextDocument>(params, |changed| {
                let (uri, version) = (changed.text_document.uri, changed.text_document.version);
                let before = self.document(&uri).map_or("", |document| &document.lines.text).to_owned();
                self.open(uri, &changed.content_changes.into_iter().fold(before, position::changed), version);
                Ok(())
            }),
            DidCloseTextDocument::METHOD => on::<DidCloseTextDocument>(params, |closed| {
                self.documents.remove(closed.text_document.uri.as_str());
                notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(closed.text_document.uri, vec![], None))
            }),
            // The saved file may be one that the others use.
            DidSaveTextDocument::METHOD => on::<DidSaveTextDocument>(params, |saved| {
                let others = self.documents.values().filter(|other| other.uri != saved.text_document.uri);
                let others: Vec<_> = others.map(|it| (it.uri.clone(), it.lines.text.clone(), it.version)).collect();
                for (uri, text, version) in others {
                    self.open(uri, &text, version);
                }
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    fn open(&mut self, uri: Uri, text: &str, version: i32) {
        let mut document = Document::new(uri, text, version, self.files_in);
        self.checks_started += 1;
        let (number, events) = (self.checks_started, self.events.clone());
        // Sending fails only when the server has ended.
        let tell = move |problems| drop(events.send(Event::Check(number, problems)));
        document.check = Some(Check::start(number, document.spec.clone(), tell));
        self.documents.insert(document.uri.as_str().into(), document);
    }

    /// News of a version that has been replaced is dropped.
    fn take(&mut self, number: u64, problems: &[Problem]) -> io::Result<()> {
        let is_waiting = |document: &&mut Document| document.check.as_ref().is_some_and(|check| check.number == number);
        let Some(document) = self.documents.values_mut().find(is_waiting) else { return Ok(()) };
        document.check = None;
        notify::<PublishDiagnostics>(document.diagnostics(problems))
    }

    fn give_up_on_late_checks(&mut self) -> io::Result<()> {
        for document in self.documents.values_mut() {
            if document.check.take_if(|check| check.deadline <= Instant::now()).is_some() {
                let problems = [document.spec.problems(), vec![check::out_of_time()]].concat();
                notify::<PublishDiagnostics>(document.diagnostics(&problems))?;
            }
        }
        Ok(())
    }
}

fn capabilities() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..TextDocumentSyncOptions::default()
    };
    let capabilities = ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions::default()),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        ..ServerCapabilities::default()
    };
    let about = ServerInfo { name: env!("CARGO_PKG_NAME").into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities, server_info: Some(about) }
}

fn encode<R: request::Request>(result: R::Result) -> Result<Json, Refusal> {
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

/// A notification has no answer, so one that cannot be read goes in the editor's log.
fn on<N: notification::Notification>(params: Json, heed: impl FnOnce(N::Params) -> io::Result<()>) -> io::Result<()> {
    match from_value(mended(params)) {
        Ok(params) => heed(params),
        Err(error) => {
            let message = format!("cannot read `{}`: {error}", N::METHOD);
            notify::<LogMessage>(LogMessageParams { typ: MessageType::ERROR, message })
        }
    }
}

/// Makes up for what editors get wrong in naming a document, and the protocol's types would refuse.
fn mended(mut params: Json) -> Json {
    if let Some(document) = params.get_mut("textDocument").and_then(Json::as_object_mut) {
        if let Some(Json::String(uri)) = document.get_mut("uri") {
            *uri = uri::escaped(uri);
        }
        document.entry("languageId").or_insert("puz".into());
        if document.get("version").is_none_or(Json::is_null) {
            document.insert("version".into(), 0.into());
        }
    }
    params
}
