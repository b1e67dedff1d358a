use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};

/// Serves a folder on loopback, and the git repositories in it. A file `NAME.moved` holds where `NAME` has gone,
/// and with a file `NAME.cut` the server dies halfway through `NAME`. A file `login` holds the login that it asks for.
pub struct Server {
    pub host: String,
    connections: Arc<AtomicUsize>,
    paths: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn of(folder: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            host: listener.local_addr().unwrap().to_string(),
            connections: Arc::default(),
            paths: Arc::default(),
        };
        let (connections, paths) = (server.connections.clone(), server.paths.clone());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                connections.fetch_add(1, Ordering::SeqCst);
                answer(&client, &folder, &paths);
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.host)
    }

    /// The paths that it was asked for since the last call, sorted.
    pub fn take_requests(&self) -> Vec<String> {
        let mut paths = std::mem::take(&mut *self.paths.lock().unwrap());
        paths.sort();
        paths
    }

    pub fn was_asked(&self) -> bool {
        self.connections.load(Ordering::SeqCst) > 0
    }
}

fn answer(mut client: &TcpStream, folder: &Path, paths: &Mutex<Vec<String>>) -> Option<()> {
    let mut request = BufReader::new(client);
    request.fill_buf().ok()?.first().filter(|byte| byte.is_ascii_uppercase())?;
    let head: Vec<_> = (&mut request).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split(' ').nth(1)?.trim_start_matches('/');
    paths.lock().unwrap().push(path.to_owned());
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    request.read_exact(&mut body).ok()?;

    let git = |repository: &str, flags: &[&str]| {
        let mut git = Command::new("git");
        git.args(["upload-pack", "--stateless-rpc"]).args(flags).arg(folder.join(repository));
        let mut git = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        git.stdin.take().unwrap().write_all(&body).unwrap();
        git.wait_with_output().unwrap().stdout
    };
    let of_git = |kind| format!("200 OK\r\nContent-Type: application/x-git-upload-pack-{kind}");
    let login = fs::read(folder.join("login")).map(|it| format!("Authorization: Basic {}", BASE64_STANDARD.encode(it)));
    let (status, body) = if login.is_ok_and(|line| !head.contains(&line)) {
        ("401 Unauthorized".into(), Vec::new())
    } else if let Ok(place) = fs::read_to_string(folder.join(format!("{path}.moved"))) {
        (format!("302 Found\r\nLocation: {place}"), Vec::new())
    } else if let Some(repository) = path.strip_suffix("/info/refs?service=git-upload-pack") {
        let references = git(repository, &["--advertise-refs"]);
        (of_git("advertisement"), [b"001e# service=git-upload-pack\n0000".to_vec(), references].concat())
    } else if let Some(repository) = path.strip_suffix("/git-upload-pack") {
        (of_git("result"), git(repository, &[]))
    } else {
        fs::read(folder.join(path)).map_or(("404 Not Found".into(), Vec::new()), |body| ("200 OK".into(), body))
    };
    write!(client, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len()).ok()?;
    let is_cut = folder.join(format!("{path}.cut")).exists();
    client.write_all(&body[..if is_cut { body.len() / 2 } else { body.len() }]).ok()
}
