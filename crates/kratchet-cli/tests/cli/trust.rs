//! What the flags grant. Each route by itself is tested against the host, in that crate.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use crate::sandbox::{Ran, Sandbox, command, config_map};

/// Asks every client for a login, and notes what they send.
struct Listener {
    host: String,
    heard: Arc<Mutex<String>>,
}

impl Listener {
    fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let listener = Self { host: socket.local_addr().unwrap().to_string(), heard: Arc::default() };
        let heard = listener.heard.clone();
        thread::spawn(move || {
            for mut client in socket.incoming().flatten() {
                let head = BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let head: String = head.map(|line| line + "\n").collect();
                heard.lock().unwrap().push_str(&head);
                let answer =
                    "HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"a\"\r\nConnection: close\r\n\r\n";
                let _ = client.write_all(answer.as_bytes());
            }
        });
        listener
    }

    fn take(&self) -> String {
        std::mem::take(&mut self.heard.lock().unwrap())
    }
}

pub fn script(sandbox: &Sandbox, name: &str, lines: &str) {
    sandbox.write(name, format!("#!/bin/sh\n{lines}\n"));
    fs::set_permissions(sandbox.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

pub fn chart() -> Sandbox {
    let about = "apiVersion: v2\nname: shop\nversion: 1.0.0".to_owned();
    Sandbox::with(&[
        ("shop/Chart.yaml", about),
        ("shop/templates/a.yaml", config_map("{{ .Values.name | default \"a\" }}")),
    ])
}

fn run_at_home(sandbox: &Sandbox, home: &Sandbox, words: &str, variables: &[(&str, &str)]) -> Ran {
    let mut kratchet = command(sandbox.path(), words);
    kratchet.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", home.path());
    kratchet.env("HELM_CONFIG_HOME", home.path()).envs(variables.iter().copied()).output().unwrap().into()
}

#[test]
#[ignore = "needs helm"]
fn settings_that_grant_more_need_trust_now_and_are_left_out_at_the_base() {
    let (sandbox, outside) = (chart(), Sandbox::with(&[("name", "outer")]));
    let file = outside.path().join("name");
    sandbox.write("kratchet.toml", format!("[[helm]]\nchart = 'shop'\nargs = ['--set-file=name={}']", file.display()));
    let ran = sandbox.run("check -o jsonl --allow-remote");
    assert!(
        ran.status == 2 && ran.stderr.contains("`helm.args` has --set-file, which needs --trust"),
        "{}",
        ran.stderr
    );
    assert_eq!(sandbox.run("check -o jsonl --trust").rulings(), ["outer:allowed"]);

    let sandbox = sandbox.on_a_branch();
    sandbox.write("kratchet.toml", "[[helm]]\nchart = 'shop'\nargs = ['--set', 'name=inner']");
    let ran = sandbox.run("check -o jsonl --base main");
    assert!(ran.status == 0 && ran.stdout.contains("inner") && !ran.stdout.contains("outer"), "{}", ran.stderr);
}

#[test]
#[ignore = "needs helm"]
fn the_users_own_plugin_runs_when_the_command_line_asks_for_it() {
    let plugin = "name: own\nversion: 1.0.0\ndownloaders: [{command: get, protocols: [own]}]";
    let (sandbox, home) = (chart(), Sandbox::with(&[("plugins/own/plugin.yaml", plugin)]));
    script(&home, "plugins/own/get", "echo \"name: $NAME\"");
    let plugins = home.path().join("plugins");
    let variables = [("HELM_PLUGINS", plugins.to_str().unwrap()), ("NAME", "fetched")];
    let ran = run_at_home(&sandbox, &home, "check --helm shop --helm-arg=--values=own://a -o jsonl", &variables);
    assert_eq!(ran.rulings(), ["fetched:allowed"], "{}", ran.stderr);

    sandbox.write("kratchet.toml", "[[helm]]\nchart = 'shop'\nvalues = ['own://a']");
    let ran = run_at_home(&sandbox, &home, "check --allow-remote -o jsonl", &variables);
    assert!(ran.status == 2 && !ran.stdout.contains("fetched:"), "{}", ran.stderr);
    assert!(ran.rulings().is_empty());
}

#[test]
#[ignore = "needs helm and kubectl"]
fn a_login_goes_only_to_a_host_that_is_named() {
    let listener = Listener::start();
    let url = format!("http://{}", listener.host);
    let home = Sandbox::with(&[
        (".gitconfig", "[credential]\nhelper = store".to_owned()),
        (".git-credentials", format!("http://me:word@{}\n", listener.host)),
        ("repositories.yaml", format!("repositories: [{{name: own, url: '{url}', username: me, password: word}}]")),
    ]);
    for text in [format!("components: ['{url}/org/base']"), format!("helmCharts: [{{name: a, repo: '{url}'}}]")] {
        let sandbox = Sandbox::with(&[("kustomization.yaml", &text)]);
        let heard = |flag: &str| {
            let ran = run_at_home(&sandbox, &home, &format!("check . {flag}"), &[]);
            assert_ne!(ran.status, 0);
            let heard = listener.take();
            (!heard.is_empty(), heard.contains("Basic bWU6d29yZA=="))
        };
        assert_eq!(heard(""), (false, false), "{text}");
        assert_eq!(heard("--allow-remote=a.invalid"), (false, false), "{text}");
        assert_eq!(heard("--allow-remote"), (true, false), "{text}");
        assert_eq!(heard(&format!("--allow-remote={}", listener.host)), (true, true), "{text}");
    }
}

#[test]
#[ignore = "needs kubectl"]
fn a_granted_host_is_reached_through_the_users_proxy() {
    let (proxy, home) = (Listener::start(), Sandbox::with(&[("a", "")]));
    let url = format!("http://me:word@{}", proxy.host);
    for (scheme, request) in [("http", "GET http://a.invalid/b"), ("https", "CONNECT a.invalid:443")] {
        let sandbox =
            Sandbox::with(&[("kustomization.yaml", format!("patches: [{{path: '{scheme}://a.invalid/b'}}]"))]);
        for (flag, is_asked) in [("", false), ("--allow-remote", true), ("--allow-remote=a.invalid", true)] {
            run_at_home(&sandbox, &home, &format!("check . {flag}"), &[("HTTP_PROXY", &url), ("HTTPS_PROXY", &url)]);
            let heard = proxy.take();
            assert_eq!(heard.contains(request) && heard.contains("bWU6d29yZA=="), is_asked, "{flag}: {heard}");
        }
    }
}

#[test]
#[ignore = "needs kubectl"]
fn no_format_shows_a_literal_or_what_a_link_leads_to() {
    let outside = Sandbox::with(&[("token", "hunter2: {")]);
    let sandbox = Sandbox::with(&[("a/kustomization.yaml", "secretGenerator: [{name: a, literals: [a=hunter2, b]}]")]);
    symlink(outside.path().join("token"), sandbox.path().join("link.yaml")).unwrap();
    for format in ["human", "jsonl", "sarif", "junit", "github"] {
        let ran = sandbox.run(&format!("check . -o {format}"));
        let all = ran.stdout + &ran.stderr;
        assert!(ran.status == 2 && all.contains("key=value") && all.contains("a link leads out"), "{all}");
        assert!(!all.contains("hunter2"), "{all}");
    }
}
