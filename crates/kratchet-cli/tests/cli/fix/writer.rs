//! Writes a valid manifest and a spoiled twin side by side, in a layout drawn at random.
//!
//! In a model, `RIGHT|WRONG` is a key or a value with a misspelling, `s:TEXT` a string that needs its quotes,
//! `n:TEXT` a number or boolean, and `o:DIGITS` a file mode. A mapping with the key `&` may be an alias of its like.

use fastrand::Rng;
use kratchet_syntax::{Value, View};

pub struct Writer {
    pub right: String,
    pub spoiled: String,
    pub faults: usize,
    random: Rng,
    is_json: bool,
    step: usize,
    has_anchor: bool,
}

impl Writer {
    pub fn new(random: Rng, is_json: bool) -> Self {
        let (right, spoiled, step) = (String::new(), String::new(), random.clone().usize(1..5));
        Self { right, spoiled, faults: 0, random, is_json, step, has_anchor: false }
    }

    pub fn document(&mut self, model: &Value) {
        self.has_anchor = false;
        if self.is_json {
            self.flow(model, 0);
        } else {
            self.put("---");
            self.block(model, 0);
        }
        self.put("\n");
    }

    fn put(&mut self, text: &str) {
        self.right += text;
        self.spoiled += text;
    }

    fn maybe_spoil(&mut self, right: &str, wrong: &str) {
        let is_spoiled = self.one_in(3);
        self.faults += usize::from(is_spoiled);
        self.right += right;
        self.spoiled += if is_spoiled { wrong } else { right };
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn new_line(&mut self, indent: usize) {
        if !self.is_json && self.one_in(6) {
            let remarks = [" # replcas: NO", "  ", "\n", "\n# é 🦀 \"644\"", "\n\n   # \tvalue: 8080"];
            let remark = self.random.choice(remarks).unwrap();
            self.put(remark);
        }
        self.put(&format!("\n{:indent$}", ""));
    }

    fn quote(&mut self) -> &'static str {
        if self.is_json { "\"" } else { self.random.choice(["", "", "", "'", "\""]).unwrap() }
    }

    fn word(&mut self, model: &str) {
        let quote = self.quote();
        self.put(quote);
        match model.split_once('|') {
            Some((right, wrong)) => self.maybe_spoil(right, wrong),
            None => self.put(model),
        }
        self.put(quote);
    }

    fn scalar(&mut self, model: &str) {
        if !self.is_json && self.one_in(12) {
            self.put("&unused ");
        }
        match model.split_once(':') {
            Some(("s", text)) if self.is_json && serde_json::from_str::<serde_json::Value>(text).is_err() => {
                self.put(&format!("\"{text}\""));
            }
            Some(("s", text)) => self.maybe_spoil(&format!("\"{text}\""), text),
            Some(("n", text)) => {
                let quote = if self.is_json || self.one_in(2) { '"' } else { '\'' };
                self.maybe_spoil(text, &format!("{quote}{text}{quote}"));
            }
            Some(("o", digits)) if self.is_json => {
                self.maybe_spoil(&i64::from_str_radix(digits, 8).unwrap().to_string(), digits);
            }
            Some(("o", digits)) => self.maybe_spoil(&format!("0{digits}"), digits),
            _ => self.word(model),
        }
    }

    /// Tells whether it wrote an alias in the value's place.
    fn anchor_or_alias(&mut self, model: &Value) -> bool {
        if self.is_json || !model.has("&") || self.one_in(3) {
            return false;
        }
        let is_alias = std::mem::replace(&mut self.has_anchor, true);
        let text = if is_alias { self.random.choice([" *same", " {<<: *same}"]).unwrap() } else { " &same" };
        self.put(text);
        is_alias
    }

    fn entries<'v>(&mut self, model: &'v Value) -> Vec<(&'v str, &'v Value)> {
        let mut entries: Vec<_> = model.entries().filter(|(key, _)| *key != "&").collect();
        self.random.shuffle(&mut entries);
        entries
    }

    /// What follows a colon or a dash.
    fn value(&mut self, model: &Value, indent: usize) {
        if self.anchor_or_alias(model) {
        } else if model.is_collection() && !self.one_in(5) {
            self.block(model, indent);
        } else {
            if self.one_in(10) {
                self.new_line(indent + 1)
            } else {
                self.put(" ")
            }
            self.flow(model, indent + 1);
        }
    }

    fn block(&mut self, model: &Value, indent: usize) {
        for item in model.items() {
            self.new_line(indent);
            self.put("-");
            self.value(item, indent + 2);
        }
        for (key, entry) in self.entries(model) {
            self.new_line(indent);
            let mut indent = indent;
            if self.one_in(15) {
                self.put("<<:");
                indent += 2;
                self.new_line(indent);
            }
            self.word(key);
            self.put(":");
            let is_flush = entry.as_list().is_some() && self.one_in(2);
            self.value(entry, indent + if is_flush { 0 } else { self.step });
        }
    }

    fn flow(&mut self, model: &Value, indent: usize) {
        let (brackets, members): (_, Vec<_>) = match model.view() {
            View::List(items) => (["[", "]"], items.iter().map(|item| (None, item)).collect()),
            View::Map(_) => (["{", "}"], self.entries(model).into_iter().map(|(key, it)| (Some(key), it)).collect()),
            _ => return self.scalar(model.str()),
        };
        self.put(brackets[0]);
        for (number, (key, member)) in members.into_iter().enumerate() {
            self.put(if number == 0 { "" } else { "," });
            if self.one_in(3) {
                self.new_line(indent + self.step);
            }
            if let Some(key) = key {
                // A mode whose key has double quotes between braces is mended as in JSON.
                if member.str().starts_with("o:") && !self.is_json {
                    self.put(key)
                } else {
                    self.word(key)
                }
                self.put(":");
            }
            if !self.anchor_or_alias(member) {
                self.put(if self.is_json && self.step < 3 { "" } else { " " });
                self.flow(member, indent + self.step);
            }
        }
        self.put(brackets[1]);
    }
}
