use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

/// Serves a folder on loopback, and the git repositories in it. A file `NAME.moved` holds where `NAME` has gone.
pub struct Server {
    pub host: String,
    connections: Arc<AtomicUsize>,
}

impl Server {
    pub fn of(folder: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { host: listener.local_addr().unwrap().to_string(), connections: Arc::default() };
        let connections = server.connections.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                connections.fetch_add(1, Ordering::SeqCst);
                answer(&client, &folder);
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.host)
    }

    pub fn was_asked(&self) -> bool {
        self.connections.load(Ordering::SeqCst) > 0
    }
}

fn answer(mut client: &TcpStream, folder: &Path) -> Option<()> {
    let mut request = BufReader::new(client);
    request.fill_buf().ok()?.first().filter(|byte| byte.is_ascii_uppercase())?;
    let head: Vec<_> = (&mut request).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split(' ').nth(1)?.trim_start_matches('/');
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
    let (status, body) = if let Ok(place) = fs::read_to_string(folder.join(format!("{path}.moved"))) {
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
    client.write_all(&body).ok()
}
