//! A stand-in for an API server on loopback, which records what it is asked.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, command};

#[derive(Clone)]
pub struct Request {
    /// With the query.
    pub target: String,
    pub authorization: String,
    method: String,
}

pub struct Answer {
    pub code: u16,
    pub headers: &'static str,
    pub body: Value,
}

pub fn ok(body: Value) -> Option<Answer> {
    Some(Answer { code: 200, headers: "", body })
}

pub fn refusal(code: u16, reason: &str) -> Option<Answer> {
    let body = json!({"kind": "Status", "reason": reason, "message": format!("the mock says {reason}")});
    Some(Answer { code, headers: "", body })
}

pub fn list(kind: &str, items: &[Value], token: &str) -> Option<Answer> {
    ok(json!({"apiVersion": "v1", "kind": format!("{kind}List"), "metadata": {"continue": token}, "items": items}))
}

/// It takes a target and how often that was asked before. `None` leaves the answer to an empty cluster.
type Handler = dyn Fn(&str, usize) -> Option<Answer> + Send + Sync;

pub struct Mock {
    pub url: String,
    /// It has a kubeconfig for the mock in `kubeconfig`.
    pub sandbox: Sandbox,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn start(handler: impl Fn(&str, usize) -> Option<Answer> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let sandbox = Sandbox::with(&[("kubeconfig", kubeconfig(&url, json!({"token": "plain"})))]);
        let (requests, handler) = (Arc::<Mutex<Vec<Request>>>::default(), Arc::new(handler));
        let log = requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, handler) = (log.clone(), handler.clone());
                std::thread::spawn(move || serve(&stream, &log, &*handler));
            }
        });
        Self { url, sandbox, requests }
    }

    pub fn run(&self, words: &str) -> Ran {
        self.run_with("kubeconfig", words)
    }

    /// Every run of every test also proves that only GET is sent.
    pub fn run_with(&self, kubeconfigs: &str, words: &str) -> Ran {
        let mut command = command(self.sandbox.path(), words);
        let ran = command.env("KUBECONFIG", kubeconfigs).env_remove("KUBERNETES_SERVICE_HOST").output().unwrap();
        assert!(self.requests().iter().all(|request| request.method == "GET"));
        ran.into()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The targets that have this text, in order.
    pub fn asked(&self, text: &str) -> Vec<String> {
        self.requests().into_iter().map(|request| request.target).filter(|target| target.contains(text)).collect()
    }
}

pub fn kubeconfig(url: &str, user: Value) -> String {
    let config = json!({
        "current-context": "mock",
        "clusters": [{"name": "mock", "cluster": {"server": url}}],
        "users": [{"name": "mock", "user": user}],
        "contexts": [{"name": "mock", "context": {"cluster": "mock", "user": "mock", "namespace": "shop"}}],
    });
    config.to_string()
}

fn serve(mut stream: &TcpStream, log: &Mutex<Vec<Request>>, handler: &Handler) -> Option<()> {
    let head: Vec<_> = BufReader::new(stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let mut words = head.first()?.split(' ').map(String::from);
    let (method, target) = (words.next()?, words.next()?);
    let authorization = head.iter().find_map(|line| line.strip_prefix("authorization: ")).unwrap_or_default().into();
    let mut log = log.lock().unwrap();
    let earlier = log.iter().filter(|request| request.target == target).count();
    log.push(Request { target: target.clone(), authorization, method });
    drop(log);
    let Answer { code, headers, body } = handler(&target, earlier).or_else(|| empty_cluster(&target))?;
    let body = body.to_string();
    write!(stream, "HTTP/1.1 {code} -\r\n{headers}connection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())
        .ok()
}

fn empty_cluster(target: &str) -> Option<Answer> {
    let resource = |name: &str, kind: &str| {
        let is_namespaced = !matches!(kind, "Namespace" | "CustomResourceDefinition");
        json!({"name": name, "kind": kind, "namespaced": is_namespaced, "verbs": ["get", "list", "update"]})
    };
    let group = |name: &str| json!({"name": name, "versions": [{"groupVersion": format!("{name}/v1")}]});
    let resources = match target {
        "/version" => return ok(json!({"gitVersion": "v1.31.2-eks-1"})),
        "/apis" => {
            let names = ["apps", "events.k8s.io", "apiextensions.k8s.io", "example.com", "metrics.k8s.io"];
            return ok(json!({"groups": names.map(group)}));
        }
        _ if target.strip_prefix("/api/v1/namespaces/").is_some_and(|name| !name.contains('/')) => {
            let metadata = json!({"name": target.rsplit('/').next(), "resourceVersion": "1"});
            return ok(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}));
        }
        "/api/v1" => vec![
            resource("configmaps", "ConfigMap"),
            resource("events", "Event"),
            resource("namespaces", "Namespace"),
            resource("namespaces/status", "Namespace"),
            resource("secrets", "Secret"),
            json!({"name": "bindings", "kind": "Binding", "namespaced": true, "verbs": ["create"]}),
        ],
        "/apis/apps/v1" => vec![resource("deployments", "Deployment")],
        "/apis/events.k8s.io/v1" => vec![resource("events", "Event")],
        "/apis/apiextensions.k8s.io/v1" => vec![resource("customresourcedefinitions", "CustomResourceDefinition")],
        "/apis/example.com/v1" => vec![resource("widgets", "Widget")],
        "/apis/metrics.k8s.io/v1" => return refusal(503, "ServiceUnavailable"),
        _ if target.contains("?limit=") => return list("", &[], ""),
        _ => return refusal(404, "NotFound"),
    };
    ok(json!({"resources": resources}))
}
