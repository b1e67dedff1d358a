//! The editor's side of the language server protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);

/// The server ends with its input, and so when this is dropped.
pub struct Editor {
    server: Child,
    input: ChildStdin,
    messages: Receiver<Value>,
    folder: PathBuf,
    last_number: i32,
    /// The messages that nobody has waited for.
    pub passed_over: Vec<Value>,
}

impl Editor {
    /// Starts the server, and opens the folder in it.
    pub fn start(command: &mut Command, folder: &Path) -> Result<Self> {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::inherit()).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).context("the server has no pipes")?;
        let (mut output, (sender, messages)) = (BufReader::new(output), mpsc::channel());
        std::thread::spawn(move || std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it)));
        let mut editor =
            Self { server, input, messages, folder: folder.into(), last_number: 0, passed_over: Vec::new() };
        editor.ask("initialize", json!({"rootUri": editor.uri(""), "capabilities": {}}))?;
        editor.tell("initialized", json!({}))?;
        Ok(editor)
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.join(name).to_string_lossy().into_owned();
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte);
        let encoded = path.bytes().map(|it| if is_plain(it) { char::from(it).into() } else { format!("%{it:02X}") });
        format!("file://{}", encoded.collect::<String>())
    }

    pub fn send(&mut self, body: &[u8]) -> Result<()> {
        Ok(self.input.write_all(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat())?)
    }

    pub fn tell(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes())
    }

    /// The whole response.
    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value> {
        let id = self.next_number();
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string().as_bytes())?;
        self.wait_for(|message| message["id"] == id)
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).context("the server did not send what was awaited")?;
            if is_wanted(&message) {
                return Ok(message);
            }
            self.passed_over.push(message);
        }
    }

    /// The first diagnostics of a file that pass the test. It is given them with their version.
    pub fn diagnostics(&mut self, name: &str, is_wanted: impl Fn(&[Value], &Value) -> bool) -> Result<Vec<Value>> {
        let (uri, list) = (self.uri(name), |it: &Value| it["params"]["diagnostics"].as_array().cloned());
        let fits = |it: &Value| list(it).is_some_and(|list| is_wanted(&list, &it["params"]["version"]));
        list(&self.wait_for(|it| it["params"]["uri"] == uri && fits(it))?).context("no diagnostics")
    }

    /// Returns the file's diagnostics.
    pub fn open(&mut self, name: &str, text: &str) -> Result<Vec<Value>> {
        let version = self.next_number();
        let document = json!({"uri": self.uri(name), "languageId": "yaml", "version": version, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}))?;
        self.diagnostics(name, |_, of| *of == version)
    }

    /// Replaces a range, or with null the whole text. Returns the diagnostics that follow.
    pub fn change(&mut self, name: &str, range: Value, text: &str) -> Result<Vec<Value>> {
        let (version, changes) = (self.next_number(), [json!({"range": range, "text": text})]);
        let document = json!({"uri": self.uri(name), "version": version});
        self.tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}))?;
        self.diagnostics(name, |_, of| *of == version)
    }

    /// Asks the server to end, and gives its process to wait for.
    pub fn leave(mut self) -> Result<Child> {
        self.ask("shutdown", Value::Null)?;
        self.tell("exit", Value::Null)?;
        Ok(self.server)
    }

    fn next_number(&mut self) -> i32 {
        self.last_number += 1;
        self.last_number
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let headers = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
    let mut body = Vec::new();
    output.take(length).read_to_end(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
