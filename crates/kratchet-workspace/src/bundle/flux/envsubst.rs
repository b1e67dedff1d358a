//! The `${…}` forms of Flux's substitution, which are a shell's with some left out.

const LONGEST_REFERENCE: usize = 4096;
const DEEPEST: usize = 8;
/// Helm and Kustomize may print as much.
const MOST_BYTES: usize = 512 << 20;

pub enum Lookup<'a> {
    Value(&'a str),
    Unset,
    /// Only a default tells what it comes to.
    UnsetOrHidden,
    /// It may have a value, which cannot be read or shown.
    Hidden,
}

pub struct Envsubst<'a> {
    lookup: &'a dyn Fn(&str) -> Lookup<'a>,
    /// Whether a `${NAME}` was left for what is not known.
    pub has_left_some: bool,
    /// The first name that had neither a value nor a default.
    pub unset: Option<String>,
}

impl<'a> Envsubst<'a> {
    pub fn new(lookup: &'a dyn Fn(&str) -> Lookup<'a>) -> Self {
        Self { lookup, has_left_some: false, unset: None }
    }

    pub fn expand(&mut self, text: &str) -> String {
        self.expand_at(text, 0)
    }

    fn expand_at(&mut self, mut rest: &str, depth: usize) -> String {
        let mut out = String::with_capacity(rest.len());
        while let Some((before, after)) = rest.split_once('$') {
            out += before;
            let reference = after.strip_prefix('{').and_then(|inside| Some(&inside[..closing_brace(inside)?]));
            match reference {
                Some(reference) if depth < DEEPEST && out.len() < MOST_BYTES => {
                    out += &self.value(reference, depth);
                    rest = &after[reference.len() + 2..];
                }
                _ => {
                    self.has_left_some |= after.starts_with('{');
                    out.push('$');
                    rest = after.strip_prefix('$').unwrap_or(after);
                }
            }
        }
        out + rest
    }

    fn value(&mut self, reference: &str, depth: usize) -> String {
        let (is_length, rest) = reference.strip_prefix('#').map_or((false, reference), |rest| (true, rest));
        let (name, form) =
            rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len()));
        // Flux takes all of these for a default.
        let default = [":=", ":-", ":?", ":+", "="].iter().find_map(|operator| form.strip_prefix(operator));
        let found = (self.lookup)(name);
        if matches!(found, Lookup::Unset) && default.is_none() && !name.is_empty() {
            self.unset.get_or_insert_with(|| name.into());
        }
        let known = match (found, default) {
            _ if name.is_empty() => None,
            (Lookup::Value("") | Lookup::Unset | Lookup::UnsetOrHidden, Some(default)) => {
                Some(self.expand_at(default, depth + 1))
            }
            (Lookup::Hidden | Lookup::UnsetOrHidden, _) => None,
            (Lookup::Value(value), Some(_)) => Some(value.into()),
            (Lookup::Value(value), None) if is_length => Some(value.len().to_string()),
            (Lookup::Unset, None) if is_length => Some("0".into()),
            (Lookup::Value(value), None) => reshape(value, &self.expand_at(form, depth + 1)),
            (Lookup::Unset, None) => reshape("", form),
        };
        self.has_left_some |= known.is_none();
        known.unwrap_or_else(|| format!("${{{name}}}"))
    }
}

fn closing_brace(text: &str) -> Option<usize> {
    let (mut depth, mut previous) = (1, 0);
    text.bytes().take(LONGEST_REFERENCE).position(|byte| {
        depth += i32::from(byte == b'{' && previous == b'$') - i32::from(byte == b'}');
        previous = byte;
        depth == 0
    })
}

/// `None` for a form that is not known here, such as a pattern with a wildcard.
fn reshape(value: &str, form: &str) -> Option<String> {
    let operators = ["^^", "^", ",,", ",", "##", "#", "%%", "%", "//", "/#", "/%", "/", ":", ""];
    let (operator, argument) = operators.iter().find_map(|it| Some((*it, form.strip_prefix(it)?)))?;
    let (first, others) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let (from, to) = argument.split_once('/').unwrap_or((argument, ""));
    Some(match (operator, argument) {
        _ if argument.contains(['*', '?', '[', '\\', '$']) => return None,
        ("", "") => value.into(),
        ("^^", "") => value.to_uppercase(),
        (",,", "") => value.to_lowercase(),
        ("^", "") => first.to_uppercase() + others,
        (",", "") => first.to_lowercase() + others,
        ("#" | "##", _) => value.strip_prefix(argument).unwrap_or(value).into(),
        ("%" | "%%", _) => value.strip_suffix(argument).unwrap_or(value).into(),
        ("//", _) if !from.is_empty() => value.replace(from, to),
        ("/", _) => value.replacen(from, to, 1),
        ("/#", _) => value.strip_prefix(from).map_or(value.into(), |rest| format!("{to}{rest}")),
        ("/%", _) => value.strip_suffix(from).map_or(value.into(), |rest| format!("{rest}{to}")),
        (":", _) => {
            let (start, length) = argument.split_once(':').map_or((argument, None), |(start, it)| (start, Some(it)));
            let rest = value.get(start.parse::<usize>().ok()?.min(value.len())..)?;
            rest.get(..length.map_or(Some(usize::MAX), |it| it.parse().ok())?.min(rest.len()))?.into()
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expands_as_flux_does_and_leaves_what_is_hidden() {
        let lookup = |name: &str| match name {
            "A" => Lookup::Value("web-shop"),
            "EMPTY" => Lookup::Value(""),
            "KEY" => Lookup::Hidden,
            _ => Lookup::Unset,
        };
        for (text, expected, has_left_some) in [
            ("${A} $A $${A} $$ |${B}|", "web-shop $A ${A} $ ||", false),
            ("${B:=${A}} ${EMPTY:-x} ${A:=y} ${B:=\"}", "web-shop x web-shop \"", false),
            ("${A^^} ${A^} ${#A} ${A:4} ${A:0:3} ${A:20}|", "WEB-SHOP Web-shop 8 shop web |", false),
            ("${A#web} ${A%shop} ${A/-/.} ${A/#w/W} ${A/%p/P}", "-shop web- web.shop Web-shop web-shoP", false),
            ("${KEY:=guess} ${KEY^^} ${A##*-} ${A", "${KEY} ${KEY} ${A} ${A", true),
        ] {
            let mut envsubst = Envsubst::new(&lookup);
            assert_eq!((envsubst.expand(text).as_str(), envsubst.has_left_some), (expected, has_left_some));
        }
    }
}
