//! `--baseline` and `--update-baseline`. Those of `lifted`, `roundtrip` and `--cluster` are tested with their commands.

mod check;
mod file;
mod others;

use crate::sandbox::{Ran, Sandbox};

/// A Deployment whose containers are these, in flow style.
fn workload(name: &str, containers: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\nspec:\n  selector: {{matchLabels: {{app: a}}}}\n  \
         template:\n    metadata: {{labels: {{app: a}}}}\n    spec:\n      containers: [{containers}]\n"
    )
}

/// It has one fault.
fn faulty(name: &str) -> String {
    workload(name, "{name: a, image: a, imagePullPolicy: Sometimes}")
}

fn sound(name: &str) -> String {
    workload(name, "{name: a, image: a}")
}

impl Sandbox {
    pub fn with_baseline(&self, words: &str) -> Ran {
        self.run(&format!("{words} --baseline b.json"))
    }

    /// Gives the new text of the baseline.
    pub fn accept(&self, words: &str) -> String {
        let ran = self.with_baseline(&format!("{words} --update-baseline"));
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
        self.baseline()
    }

    fn baseline(&self) -> String {
        std::fs::read_to_string(self.path().join("b.json")).unwrap()
    }

    /// The exit status, and how many entries are called stale.
    pub fn against_baseline(&self, words: &str) -> (i32, usize) {
        let ran = self.with_baseline(words);
        (ran.status, ran.stderr.matches("no longer applies").count())
    }

    fn rename(&self, from: &str, to: &str) {
        std::fs::create_dir_all(self.path().join(to).parent().unwrap()).unwrap();
        std::fs::rename(self.path().join(from), self.path().join(to)).unwrap();
    }
}
