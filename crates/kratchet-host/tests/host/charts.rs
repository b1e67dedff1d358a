use std::fs;

use kratchet_host::Trust;
use kratchet_workspace::settings::Remote;

use crate::server::Server;
use crate::yard::{SECRET, Yard, assert_fails, assert_renders, template, words};

/// With this the kernel holds nothing back, as on a system that cannot.
const UNCONFINED: &str = "--enable-dns";

fn with_arguments(arguments: &str) -> Trust {
    Trust { helm_arguments: words(arguments), ..Trust::default() }
}

#[test]
#[ignore = "needs helm"]
fn a_schema_reaches_no_server_from_any_depth() {
    for (chart, schema, packing) in [
        ("shop", r#"{"$ref": "URL/a.json"}"#, ""),
        ("shop", r#"{"\u0024ref": "URL/a.json#"}"#, ""),
        ("shop", r#"{"$id": "URL/own.json", "properties": {"name": {"$ref": "a.json"}}}"#, ""),
        ("shop/charts/db", r#"{"$ref": "URL/a.json"}"#, ""),
        ("shop/charts/db", r#"{"$ref": "URL/a.json"}"#, "helm package shop/charts/db -d shop/charts"),
    ] {
        let yard = Yard::with(&[("../www/a.json", "{}")]);
        let server = Server::of(yard.path("../www"));
        yard.chart("shop");
        yard.chart(chart);
        yard.write(&format!("{chart}/values.schema.json"), &schema.replace("URL", &server.url()));
        if !packing.is_empty() {
            assert!(yard.bare(packing).status.success());
            fs::remove_dir_all(yard.path(chart)).unwrap();
        }
        for arguments in ["", UNCONFINED] {
            let host = yard.host_with(with_arguments(arguments));
            assert_fails(template(&host, &yard.path("shop"), ""), "--allow-remote");
            assert_renders(template(&host, &yard.path("shop"), "--skip-schema-validation"), "plain");
        }
        assert!(!server.was_asked(), "{schema}");
        let host = yard.host_with(Trust { remote: Remote::Anywhere(true), ..Trust::default() });
        assert_renders(template(&host, &yard.path("shop"), ""), "plain");
        assert!(server.was_asked(), "{schema} is no route");
    }
}

#[test]
#[ignore = "needs helm"]
fn a_schema_reads_no_file_but_may_refer_to_itself() {
    let yard = Yard::with(&[("../a.json", "{}")]);
    yard.chart("shop");
    let own = r##"{"$schema": "http://json-schema.org/draft-07/schema#", "$id": "https://a.invalid/own.json",
        "properties": {"name": {"$ref": "#/definitions/a"}, "b": {"$ref": "https://a.invalid/b.json"}},
        "definitions": {"a": {}, "b": {"$id": "https://a.invalid/b.json"}}}"##;
    for host in ["", UNCONFINED].map(|arguments| yard.host_with(with_arguments(arguments))) {
        yard.write("shop/values.schema.json", own);
        assert_renders(template(&host, &yard.path("shop"), ""), "plain");
        yard.write("shop/values.schema.json", r#"{"$ref": "file://$YARD/a.json"}"#);
        assert_fails(template(&host, &yard.path("shop"), ""), "refers to the file");
    }
    assert!(yard.bare("helm template shop").status.success());
}

#[test]
#[ignore = "needs helm"]
fn a_chart_sees_neither_the_git_folder_nor_past_a_link() {
    let yard = Yard::with(&[]);
    yard.chart(".");
    assert!(String::from_utf8_lossy(&yard.bare("helm template .").stdout).contains(SECRET));
    assert_renders(template(&yard.host(), &yard.path("."), ""), "plain");
    yard.link("files/token", "../../token");
    assert_fails(template(&yard.host(), &yard.path("."), ""), "files/token: a link leads out");
    yard.write(".helmignore", "files/\n");
    assert_renders(template(&yard.host(), &yard.path("."), ""), "plain");
}

#[test]
#[ignore = "needs helm"]
fn a_file_that_the_command_line_names_is_read_and_one_of_a_job_is_checked() {
    let yard = Yard::with(&[("../name", "from-file"), ("../values.yaml", "name: outer"), ("in.yaml", "name: inner")]);
    yard.chart("shop");
    let render = |own: &str, jobs: &str| template(&yard.host_with(with_arguments(own)), &yard.path("shop"), jobs);
    let flag = |flag: &str, name: &str| format!("{flag}{}", yard.path(name).display());
    assert_renders(render(&flag("--set-file name=", "../name"), ""), "from-file");
    assert_renders(render(&flag("-f ", "../values.yaml"), "--set other=1"), "outer");
    assert_renders(render("", &flag("--values=", "in.yaml")), "inner");
    assert_fails(render("", &flag("--values=", "../values.yaml")), "needs --trust");
    assert_fails(render("--set=a=b", "--post-renderer=run"), "--post-renderer needs --trust");
    assert_fails(template(&yard.host(), "oci://127.0.0.1:99999/shop".as_ref(), ""), "cannot read");
}

#[test]
#[ignore = "needs helm"]
fn updating_dependencies_leaves_the_tree_alone_and_stays_inside_it() {
    let yard = Yard::with(&[]);
    ["shop", "db", "../db"].iter().for_each(|folder| yard.chart(folder));
    yard.write("db/values.yaml", "name: db");
    let render = |source: &str| {
        let dependency = format!("dependencies: [{{name: db, version: 1.0.0, repository: 'file://{source}'}}]");
        yard.write("shop/Chart.yaml", &format!("apiVersion: v2\nname: shop\nversion: 1.0.0\n{dependency}"));
        template(&yard.host_with(with_arguments("--dependency-update")), &yard.path("shop"), "")
    };
    assert_renders(render("../db"), "db");
    assert!(!yard.path("shop/charts").exists());
    assert_fails(render("../../db"), "outside the repository");
}
