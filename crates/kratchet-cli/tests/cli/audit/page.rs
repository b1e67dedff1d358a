//! `--output html` in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use super::objects::widget;
use super::{all_widgets, audit};
use crate::sandbox::Sandbox;

/// Uses the page as a reader would, and leaves what it saw as the document's text.
const READER: &str = r##"<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const click = (selector, text) => all(selector).find((it) => it.textContent.includes(text)).click();
const type = (text) => {
  document.getElementById("search").value = text;
  document.getElementById("search").dispatchEvent(new Event("input"));
};
const seen = { cards: [] };
const count = () => seen.cards.push(all("article").length);
seen.first = all("article h3")[0].firstChild.data;
seen.bars = all("#namespaces button").map((it) => it.textContent);
seen.widths = all("#namespaces .bar").map((bar) => [...bar.children].reduce((sum, it) => sum + it.offsetWidth, 0));
count(); click("#more", ""); count();
click("#namespaces button", "default"); count();
click("#operations button", "server-side"); count();
click("#rules button", "spec.port"); count();
click("#clear", ""); type("<\/script>"); count();
seen.markup = [all("article img").length, all("article p")[0].textContent];
seen.loaded = performance.getEntriesByType("resource").length;
document.documentElement.textContent = "SEEN" + encodeURIComponent(JSON.stringify(seen)) + "SEEN";
</script>"##;

fn in_browser(page: &str) -> Value {
    let folder = Sandbox::with(&[("page.html", page)]);
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    // Chromium does not start as root with its sandbox.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let output = browser.arg(folder.path().join("page.html")).output().expect("chromium on PATH, or in CHROMIUM");
    let document = String::from_utf8(output.stdout).unwrap();
    let seen = document.split("SEEN").nth(1).unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_slice(&percent_encoding::percent_decode_str(seen).collect::<Vec<_>>()).expect("the reader failed")
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_charts_filters_and_keeps_text_as_text() {
    const MARKUP: &str = "</script><img src=x><!--";
    let in_shop = |number| {
        let fields = if number == 0 { json!({"hosts": [MARKUP]}) } else { json!({"size": 11}) };
        let mut widget = widget(&format!("w{number}"), fields);
        widget["metadata"]["namespace"] = "shop".into();
        widget
    };
    let seen = in_browser(&(audit(all_widgets().chain((0..120).map(in_shop)), "-o html").stdout + READER));
    assert_eq!(seen["first"], "Widget default/transition");
    assert_eq!(seen["bars"], json!(["shop120", "default9"]));
    assert!(seen["widths"][0].as_f64().unwrap() > 4.0 * seen["widths"][1].as_f64().unwrap(), "{seen}");
    assert_eq!(seen["cards"], json!([100, 129, 9, 3, 1, 1]));
    assert!(seen["markup"][0] == 0 && seen["markup"][1].as_str().unwrap().contains(MARKUP), "{seen}");
    assert_eq!(seen["loaded"], 0);
}
