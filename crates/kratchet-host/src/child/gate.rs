//! A proxy on loopback that lets a child through to the named hosts only.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::Proxy;

use crate::trust::{Endpoint, Network};

const LONGEST_HEAD: u64 = 64 << 10;

pub struct Gate {
    pub address: SocketAddr,
    keeper: Arc<Keeper>,
}

struct Keeper {
    network: Network,
    refused: OnceLock<Endpoint>,
    is_closed: AtomicBool,
}

impl Gate {
    pub fn open(network: Network) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let keeper = Arc::new(Keeper { network, refused: OnceLock::new(), is_closed: AtomicBool::new(false) });
        let gate = Self { address: listener.local_addr()?, keeper: keeper.clone() };
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !keeper.is_closed.load(Ordering::SeqCst)) {
                let keeper = keeper.clone();
                thread::spawn(move || keeper.serve(&client));
            }
        });
        Ok(gate)
    }

    /// The first host that was asked for in vain.
    pub fn refused(&self) -> Option<&Endpoint> {
        self.keeper.refused.get()
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.keeper.is_closed.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

impl Keeper {
    fn serve(&self, mut client: &TcpStream) -> io::Result<()> {
        let mut request = BufReader::new(client);
        let lines = (&mut request).take(LONGEST_HEAD).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let (first, headers) = head.split_first().ok_or(io::ErrorKind::InvalidData)?;
        let [method, target, version] = first.split(' ').collect::<Vec<_>>()[..] else { return Ok(()) };
        let endpoint = Endpoint::of(target).ok_or(io::ErrorKind::InvalidData)?;
        if !self.network.reaches(&endpoint) {
            let _ = self.refused.set(endpoint);
            return client.write_all(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n");
        }

        // One connection serves one host.
        let is_tunnel = method == "CONNECT";
        let kept = headers.iter().filter(|line| !line.to_ascii_lowercase().starts_with("connection:"));
        let mut headers: String = kept.flat_map(|line| [line, "\r\n"]).collect();
        headers.push_str(if is_tunnel { "" } else { "Connection: close\r\n" });
        let mut server;
        if let Some(proxy) = users_proxy(&endpoint) {
            server = TcpStream::connect(format!("{}:{}", proxy.host(), proxy.port()))?;
            server.write_all(format!("{first}\r\n{headers}{}\r\n", authorization(&proxy)).as_bytes())?;
        } else if is_tunnel {
            server = TcpStream::connect(endpoint.to_string())?;
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        } else {
            server = TcpStream::connect(endpoint.to_string())?;
            let path = target.splitn(4, '/').nth(3).unwrap_or_default();
            server.write_all(format!("{method} /{path} {version}\r\n{headers}\r\n").as_bytes())?;
        }
        thread::scope(|scope| {
            scope.spawn(|| relay(request, &server));
            relay(&server, client);
        });
        Ok(())
    }
}

fn relay(mut from: impl Read, mut to: &TcpStream) {
    let _ = io::copy(&mut from, &mut to);
    let _ = to.shutdown(Shutdown::Write);
}

fn users_proxy(endpoint: &Endpoint) -> Option<Proxy> {
    let uri = format!("https://{endpoint}/").parse().ok()?;
    Proxy::try_from_env().filter(|proxy| !endpoint.is_loopback() && !proxy.is_no_proxy(&uri))
}

fn authorization(proxy: &Proxy) -> String {
    let Some(user) = proxy.username() else { return String::new() };
    let login: Vec<u8> = percent_decode_str(&format!("{user}:{}", proxy.password().unwrap_or_default())).collect();
    format!("Proxy-Authorization: Basic {}\r\n", BASE64_STANDARD.encode(login))
}
