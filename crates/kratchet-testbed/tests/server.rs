use kratchet_testbed::{Programs, Server};
use serde_json::json;

#[test]
#[ignore = "needs micromamba, or the programs in its cache"]
fn objects_outlive_an_upgrade_and_the_server_ends_on_drop() {
    let mut server = Server::start(&Programs::of_release("1.33").unwrap(), &[]).unwrap();
    let map = json!({"metadata": {"name": "kept"}, "data": {"colour": "green"}});
    server.client().post("/api/v1/namespaces/default/configmaps", &map).unwrap().success().unwrap();

    server.restart(&Programs::of_release("1.34").unwrap()).unwrap();
    let (client, kubeconfig) = (server.client().clone(), server.kubeconfig());
    assert_eq!(client.release().unwrap().minor(), 34);
    assert_eq!(client.get("/api/v1/namespaces/default/configmaps/kept").unwrap().body["data"], map["data"]);

    drop(server);
    assert!(client.get("/readyz").is_err() && !kubeconfig.exists());
}

#[test]
fn a_missing_program_is_named() {
    let programs = Programs { apiserver: "no-such-apiserver".into(), etcd: "no-such-etcd".into() };
    assert_eq!(Server::start(&programs, &[]).err().unwrap().to_string(), "starting no-such-etcd");
}
