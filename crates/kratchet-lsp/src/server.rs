//! The protocol: its life cycle, and which message goes where.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{
    CodeActionOptions, CompletionOptions, InitializeResult, MessageType, OneOf, ServerCapabilities, ServerInfo,
    TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde_json::{Value, from_value, json};

use crate::session::Session;
use crate::{Options, completion, expressions, fixes, hover, wire};

pub enum Event {
    Message(Message),
    Unreadable(String),
    /// A project has a new reading.
    Read,
    EndOfInput,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    phase: Phase,
    session: Session,
}

type Answer = Result<Value, (ErrorCode, String)>;

/// Serves on standard input and output until the editor leaves. Tells whether that asked for a shutdown first.
pub fn serve(options: Options) -> io::Result<bool> {
    let (sender, events) = mpsc::channel();
    let mut server = Server { phase: Phase::Starting, session: Session::new(options, sender.clone()) };
    std::thread::spawn(move || {
        while let Ok(Some(message)) = wire::read(&mut io::stdin().lock()) {
            let _ = sender.send(message.map_or_else(Event::Unreadable, Event::Message));
        }
        let _ = sender.send(Event::EndOfInput);
    });
    let mut output = io::BufWriter::new(io::stdout().lock());
    while let Ok(first) = events.recv() {
        // Keystrokes that have piled up are judged as one.
        let mut has_left = false;
        for event in [first].into_iter().chain(events.try_iter()) {
            has_left = !server.take(event, &mut output)?;
            if has_left {
                break;
            }
        }
        if server.phase == Phase::Running {
            server.session.publish();
        }
        server.session.outbox.drain(..).try_for_each(|it| Message::from(it).write(&mut output))?;
        if has_left {
            break;
        }
    }
    Ok(server.phase == Phase::ShutDown)
}

impl Server {
    /// Tells whether to go on.
    fn take(&mut self, event: Event, output: &mut impl Write) -> io::Result<bool> {
        match event {
            Event::EndOfInput => return Ok(false),
            Event::Message(Message::Notification(it)) if it.method == told::Exit::METHOD => return Ok(false),
            Event::Message(Message::Request(Request { id, method, params })) => {
                let failure = || Err((ErrorCode::InternalError, format!("kratchet has met a bug in {method}")));
                let response = match contained(|| self.answer(&method, params)).unwrap_or_else(failure) {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                };
                Message::from(response).write(output)?;
            }
            Event::Message(Message::Notification(Notification { method, params })) if self.phase == Phase::Running => {
                if let Some(Err(error)) = contained(|| self.heed(&method, params)) {
                    self.session.log(MessageType::ERROR, format!("cannot read the parameters of {method}: {error}"));
                }
            }
            Event::Message(_) => {}
            Event::Unreadable(why) => self.session.log(MessageType::ERROR, format!("cannot read a message: {why}")),
            Event::Read => self.session.take_up_readings(),
        }
        Ok(true)
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        let session = &mut self.session;
        match (self.phase, method) {
            (Phase::Starting, asked::Initialize::METHOD) => {
                // A client's capabilities may have any form, and none of them is needed.
                let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
                listed.chain([&params["rootUri"]]).filter_map(Value::as_str).for_each(|uri| session.add_folder(uri));
                self.phase = Phase::Running;
                Ok(json!(introduction()))
            }
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "initialize comes first".into())),
            (Phase::ShutDown, _) | (_, asked::Initialize::METHOD) => {
                Err((ErrorCode::InvalidRequest, format!("{method} comes too late")))
            }
            (_, asked::Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, asked::Completion::METHOD) => reply::<asked::Completion>(params, |it| {
                let place = it.text_document_position;
                completion::at(&session.view(&place.text_document.uri)?, place.position).map(Into::into)
            }),
            (_, asked::HoverRequest::METHOD) => reply::<asked::HoverRequest>(params, |it| {
                let place = it.text_document_position_params;
                hover::at(&session.view(&place.text_document.uri)?, place.position)
            }),
            (_, asked::CodeActionRequest::METHOD) => reply::<asked::CodeActionRequest>(params, |it| {
                Some(fixes::actions(&session.view_of_manifests(&it.text_document.uri)?, &it))
            }),
            (_, asked::InlayHintRequest::METHOD) => reply::<asked::InlayHintRequest>(params, |it| {
                Some(expressions::hints(&session.view_of_manifests(&it.text_document.uri)?, it.range))
            }),
            _ => Err((ErrorCode::MethodNotFound, format!("kratchet does not answer {method}"))),
        }
    }

    fn heed(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        let session = &mut self.session;
        match method {
            told::DidOpenTextDocument::METHOD => session.open(from_value(params)?),
            told::DidChangeTextDocument::METHOD => session.change(from_value(params)?),
            told::DidCloseTextDocument::METHOD => session.close(from_value(params)?),
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => session.look_at_disk(),
            told::DidChangeWorkspaceFolders::METHOD => {
                let lsp_types::DidChangeWorkspaceFoldersParams { event } = from_value(params)?;
                event.added.iter().for_each(|folder| session.add_folder(folder.uri.as_str()));
            }
            _ => {}
        }
        Ok(())
    }
}

fn reply<R: asked::Request>(params: Value, answer: impl FnOnce(R::Params) -> R::Result) -> Answer {
    let params = from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    Ok(json!(answer(params)))
}

/// A bug that one text brings out must not cost the editor its server. The panic's message goes to standard error.
pub fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let folders = lsp_types::WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec!["/".into()]),
            ..Default::default()
        }),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds: Some(fixes::KINDS.into()), ..Default::default() }.into(),
        ),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        workspace: Some(lsp_types::WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    };
    let server_info = Some(ServerInfo { name: "kratchet".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
    InitializeResult { capabilities, server_info }
}
