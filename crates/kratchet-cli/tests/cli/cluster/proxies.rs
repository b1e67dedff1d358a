//! The routes to a server.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use super::mock::{Mock, kubeconfig};
use crate::sandbox::{Ran, command, config_map};

/// It speaks CONNECT and SOCKS 5, and leads to one server on loopback whatever it is asked for.
pub struct Proxy {
    pub address: SocketAddr,
    asked: Arc<Mutex<Vec<String>>>,
}

pub fn start(server: &str) -> Proxy {
    let server: SocketAddr = server.split_once("://").unwrap().1.parse().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = Proxy { address: listener.local_addr().unwrap(), asked: Arc::default() };
    let asked = proxy.asked.clone();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            asked.lock().unwrap().push(greet(&client));
            let server = TcpStream::connect(server).unwrap();
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                thread::spawn(move || io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Write)));
            }
        }
    });
    proxy
}

/// Returns what the client asked for.
fn greet(mut client: &TcpStream) -> String {
    let take = move |count: u8| {
        let (mut bytes, mut client) = (vec![0; count.into()], client);
        client.read_exact(&mut bytes).map(|()| bytes).unwrap()
    };
    let mut asked = take(2);
    if let [5, methods] = asked[..] {
        take(methods);
        client.write_all(&[5, 0]).unwrap();
        let is_name = take(4)[3] == 3;
        asked = take(if is_name { take(1)[0] } else { 4 });
        take(2);
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    } else {
        while !asked.ends_with(b"\r\n\r\n") {
            asked.extend(take(1));
        }
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    }
    String::from_utf8_lossy(&asked).into_owned()
}

fn check(mock: &Mock, server: &str, proxy_url: &str, variables: &[(&str, &str)]) -> Ran {
    let mut config: Value = serde_json::from_str(&kubeconfig(server, json!({"token": "plain"}))).unwrap();
    config["clusters"][0]["cluster"]["proxy-url"] = json!(proxy_url);
    mock.sandbox.write("kubeconfig", config.to_string());
    mock.sandbox.write("in.yaml", config_map("a"));
    let mut command = command(mock.sandbox.path(), "check in.yaml --cluster --kubeconfig kubeconfig");
    command.env_remove("NO_PROXY").env_remove("no_proxy").envs(variables.iter().copied()).output().unwrap().into()
}

#[test]
fn a_proxy_looks_up_the_name_and_sees_no_credentials_in_the_clear() {
    for (start_of_url, is_in_kubeconfig, expected) in [
        ("http://", true, "CONNECT cluster.invalid:80 "),
        ("http://a:b@", false, "Proxy-Authorization: Basic YTpi"),
        ("socks5://", true, "cluster.invalid"),
    ] {
        let mock = Mock::start(|_, _| None);
        let proxy = start(&mock.url);
        let url = format!("{start_of_url}{}", proxy.address);
        let (named, variable) = if is_in_kubeconfig { (url.as_str(), "") } else { ("", url.as_str()) };
        let ran = check(&mock, "http://cluster.invalid", named, &[("HTTP_PROXY", variable)]);
        assert_eq!(ran.status, 0, "{url}: {}", ran.stderr);
        assert!(proxy.asked.lock().unwrap()[0].contains(expected), "{url}");
        assert!(mock.requests().iter().all(|request| request.authorization.is_empty()));
    }
}

#[test]
fn the_proxy_of_the_environment_is_not_for_this_machine() {
    let mock = Mock::start(|_, _| None);
    let proxy = start(&mock.url);
    assert_eq!(check(&mock, &mock.url, "", &[("HTTP_PROXY", &format!("http://{}", proxy.address))]).status, 0);
    assert!(proxy.asked.lock().unwrap().is_empty());
}

#[test]
fn a_server_behind_a_gateway_keeps_its_path() {
    let mock = Mock::start(|_, _| None);
    check(&mock, &format!("{}/k8s/clusters/c-1/", mock.url), "", &[]);
    assert_eq!(mock.requests()[0].target, "/k8s/clusters/c-1/version");
}
