//! The Secrets in what a program has rendered, which are never kept.

use kratchet_syntax::{Value, read};

/// Whether manifests have a Secret's data in the clear, or cannot be read to tell.
pub fn holds_secret(manifests: &str) -> bool {
    let mut documents = read::documents(manifests);
    manifests.contains("Secret") && documents.any(|it| it.parse().map_or(true, |it| has_clear_data(&it.value)))
}

/// A Secret may also lie in a list, or in an object that has an operator create it.
fn has_clear_data(value: &Value) -> bool {
    let is_clear = |data: &Value| !data.is_null() && !data.str().starts_with("ENC[");
    let mut data = ["data", "stringData"].into_iter().flat_map(|key| value.get(key).entries());
    let mut parts = value.items().iter().chain(value.entries().map(|(_, part)| part));
    value.get("kind").str() == "Secret" && data.any(|(_, data)| is_clear(data)) || parts.any(has_clear_data)
}

/// Gives Helm's output with each Secret as if SOPS had encrypted it. Nothing of its data is left.
pub fn hide_secrets(manifests: String) -> String {
    const HIDDEN: &str = "ENC[AES256_GCM,data:hidden]";
    let hidden = |text: &str| {
        let mut secret = read::parse(text).ok().filter(|it| it.get("kind").str() == "Secret" && has_clear_data(it))?;
        for field in ["data", "stringData"] {
            let values = secret.get_mut(field).and_then(Value::as_map_mut).into_iter().flat_map(|map| map.iter_mut());
            values.for_each(|(_, value)| value.assign(HIDDEN));
        }
        secret.child("sops").set("version", "hidden");
        let source = text.lines().next().filter(|line| line.starts_with("# Source: ")).unwrap_or("#");
        Some(format!("{source}\n{secret}"))
    };
    let is_one_secret = |text: &str| text.contains("Secret") && read::documents(text).nth(1).is_none();
    let text = format!("\n{manifests}");
    let parts = text.split("\n---\n").map(|it| is_one_secret(it).then(|| hidden(it)).flatten().unwrap_or(it.into()));
    parts.collect::<Vec<_>>().join("\n---\n").split_off(usize::from(manifests.starts_with("---\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_data_of_secrets_is_hidden() {
        let other = "---\n# Source: a/b.yaml\nkind: ConfigMap\ndata: {a: Secret}\n";
        let secret = "---\n# Source: a/c.yaml\n# hunter2\nkind: Secret\nstringData: {password: hunter2}\n";
        let hidden = hide_secrets([other, secret, other].concat());
        assert!(hidden.starts_with(&format!("{other}---\n# Source: a/c.yaml\n")) && hidden.ends_with(other));
        assert!(hidden.contains("password") && !hidden.contains("hunter2") && !holds_secret(&hidden));
    }
}
