//! Other objects can hold a Secret's manifest: tools keep one in an annotation, and a policy may generate one.

use kratchet_syntax::{Value, read};

const CONTENTS: [&str; 2] = ["data", "stringData"];

/// Empties each Secret in a value, and each text that holds one. Tells whether there was any.
pub fn remove_from(value: &mut Value) -> bool {
    if let Some(text) = value.as_str().filter(|text| text.contains("Secret") && text.contains("kind")) {
        let mut documents = read::documents(text).filter_map(|document| document.parse().ok());
        let holds_one = documents.any(|mut it| it.value.is_collection() && remove_from(&mut it.value));
        drop(documents);
        if holds_one {
            value.assign("");
        }
        return holds_one;
    }
    let mut found = 0;
    if value.get("kind").str() == "Secret" {
        found += CONTENTS.iter().filter_map(|name| value.remove(name)).count();
    }
    found += value.as_list_mut().into_iter().flatten().map(|item| usize::from(remove_from(item))).sum::<usize>();
    let members = value.as_map_mut().into_iter().flat_map(|map| map.iter_mut());
    found + members.map(|(_, member)| usize::from(remove_from(member))).sum::<usize>() > 0
}
