//! Compiles the text descriptors in `data/` into static tables, so that nothing is parsed at start-up.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    fs::write(out.join("gates.rs"), gates(&fs::read_to_string("data/gates.txt")?)?)?;
    fs::write(out.join("kinds.rs"), kinds(&fs::read_to_string("data/kinds.txt")?)?)?;
    fs::write(out.join("shapes.rs"), shapes(&read_folder("data/shapes")?, &read_folder("data/gated")?)?)?;
    Ok(())
}

fn read_folder(folder: &str) -> Result<String> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    paths.iter().map(|path| Ok(fs::read_to_string(path)? + "\n")).collect()
}

/// A line's words: some by position, then options, which are `name` or `name=value`.
struct Line<'a>(Vec<&'a str>);

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let words = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    words.map(|line| Line(line.split_whitespace().collect())).filter(|line| !line.0.is_empty())
}

impl<'a> Line<'a> {
    fn word(&self, index: usize) -> Result<&'a str> {
        self.0.get(index).copied().ok_or_else(|| format!("too few words in {:?}", self.0).into())
    }

    fn option(&self, name: &str) -> Option<&'a str> {
        let value = |word: &&'a str| word.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('='));
        self.0.iter().skip(1).find_map(value).map(|rest| rest.trim_start_matches('='))
    }

    fn has(&self, name: &str) -> bool {
        self.option(name).is_some()
    }

    /// Ranges such as `1.25-1.27,1.30+`, as a constant expression.
    fn releases(&self, name: &str, default: &str) -> String {
        let range = |range: &str| match range.replace("1.", "").as_str() {
            "none" => "Releases::NONE".to_owned(),
            "all" => "Releases::ALL".to_owned(),
            open if open.ends_with('+') => format!("Releases::since({})", open.trim_end_matches('+')),
            closed => {
                let (first, last) = closed.split_once('-').unwrap_or((closed, closed));
                format!("Releases::between({first}, {last})")
            }
        };
        let ranges = self.option(name).unwrap_or(default).split(',').map(range);
        ranges.reduce(|all, next| format!("{all}.or({next})")).unwrap_or_default()
    }
}

fn gates(text: &str) -> Result<String> {
    let (mut code, mut all) = (String::new(), String::new());
    for line in lines(text) {
        let (name, on, settable) = (line.word(0)?, line.releases("on", "none"), line.releases("settable", "none"));
        writeln!(code, "pub static {name}: Gate = Gate {{ name: {name:?}, on: {on}, settable: {settable} }};")?;
        write!(all, "&{name},")?;
    }
    Ok(format!("{code}pub static ALL: &[&Gate] = &[{all}];"))
}

fn kinds(text: &str) -> Result<String> {
    let mut rows = BTreeMap::new();
    for line in lines(text) {
        let (api_version, kind) = (line.word(0)?, line.word(1)?);
        let row = format!(
            "Resource {{ api_version: {api_version:?}, kind: {kind:?}, root: {}, plural: {:?}, is_namespaced: {}, \
             has_status: {}, is_transient: {}, known: {}, served: {}, deprecated: {}, replacement: {:?} }},\n",
            node(line.word(2)?, &Line(Vec::new())),
            line.option("plural").unwrap_or_default(),
            line.has("namespaced"),
            line.has("status"),
            line.has("transient"),
            line.releases("releases", "all"),
            line.releases("served", line.option("releases").unwrap_or("all")),
            line.releases("deprecated", "none"),
            line.option("replacement"),
        );
        rows.insert((kind, api_version), row);
    }
    Ok(format!("&[{}]", rows.into_values().collect::<String>()))
}

fn shapes(text: &str, gated: &str) -> Result<String> {
    let mut gates: BTreeMap<&str, (Line<'_>, bool)> =
        lines(gated).map(|line| Ok((line.word(0)?, (line, false)))).collect::<Result<_>>()?;
    let (mut code, mut all) = (String::new(), String::new());
    let lines: Vec<Line<'_>> = lines(text).collect();
    let is_header = |line: &Line<'_>| line.0[0] == "struct";
    for group in lines.chunk_by(|_, next| !is_header(next)) {
        let name = group[0].word(1)?;
        let mut fields = String::new();
        for line in &group[1..] {
            let (field, shape) = (line.word(0)?, line.word(1)?);
            let (node, is_pointer) = (node(shape.trim_start_matches('*'), line), shape.starts_with('*'));
            let start = format!(
                "Field {{ name: {field:?}, node: {node}, is_pointer: {is_pointer}, is_always_written: {}, \
                 releases: {}",
                line.has("always"),
                line.releases("releases", "all")
            );
            let Some((gated, is_used)) = gates.get_mut(format!("{name}.{field}").as_str()) else {
                writeln!(fields, "{start}, gate: None }},")?;
                continue;
            };
            *is_used = true;
            let dropping = gated.releases("releases", "all");
            if gated.has("releases") {
                writeln!(fields, "{start}.without({dropping}), gate: None }},")?;
            }
            writeln!(fields, "{start}.and({dropping}), gate: Some(&crate::gates::{}) }},", gated.word(1)?)?;
        }
        let (constant, is_atomic) = (constant(name), group[0].has("atomic"));
        writeln!(code, "pub static {constant}: Struct = Struct::new({name:?}, {is_atomic}, &[{fields}]);")?;
        write!(all, "&{constant},")?;
    }
    match gates.iter().find(|(_, (_, is_used))| !is_used) {
        Some((field, _)) => Err(format!("data/gated names {field}, which no shape has").into()),
        None => Ok(format!("{code}pub static ALL: &[&Struct] = &[{all}];")),
    }
}

fn constant(type_name: &str) -> String {
    type_name.replace('.', "_")
}

fn node(shape: &str, line: &Line<'_>) -> String {
    let retains_keys = line.has("patch-retain-keys");
    let inner = |shape: &str| node(shape, &Line(if retains_keys { vec!["", "patch-retain-keys"] } else { Vec::new() }));
    let shape = if let Some(item) = shape.strip_prefix("[]") {
        format!("List(&{})", inner(item))
    } else if let Some(value) = shape.strip_prefix("map[]") {
        format!("Map(&{})", inner(value))
    } else if let Some((object, other)) = shape.split_once('|') {
        format!("Either(&{}, &{})", inner(object), inner(other))
    } else if shape.contains('.') {
        format!("Struct(&shapes::{})", constant(shape))
    } else {
        shape.split('-').flat_map(|word| [word[..1].to_uppercase(), word[1..].to_owned()]).collect()
    };
    let key = |key: &str| match key.split_once(':') {
        Some((name, text)) if text.starts_with('"') => format!("({name:?}, KeyDefault::Text({text})),"),
        Some((name, number)) => format!("({name:?}, KeyDefault::Number({number})),"),
        None => format!("({key:?}, KeyDefault::None),"),
    };
    let topology = match line.option("keys") {
        Some(keys) => format!("Keyed(&[{}])", keys.split(',').map(key).collect::<String>()),
        None if line.has("set") => "Set".into(),
        None if line.has("atomic") => "Atomic".into(),
        None => "Usual".into(),
    };
    let patch = if retains_keys || line.has("patch-merge") || line.has("patch-replace") {
        let (merges_items, replaces) = (line.has("patch-merge"), line.has("patch-replace"));
        let key = line.option("patch-merge").filter(|key| !key.is_empty());
        format!(
            "Some(&Patch {{ merges_items: {merges_items}, key: {key:?}, retains_keys: {retains_keys}, replaces: {replaces} }})"
        )
    } else {
        "None".into()
    };
    format!("Node {{ shape: Shape::{shape}, topology: Topology::{topology}, patch: {patch} }}")
}
