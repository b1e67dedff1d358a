//! Tells from a body's punctuation how much memory its review can take. Its size does not: `[{},{}]` grows 250-fold.

/// The most that a review's tree may take. That of an update of the densest object that etcd stores takes 246 MiB.
pub const HEAVIEST_TREE: usize = 256 << 20;
/// The most that a review may take with its rules.
pub const HEAVIEST: usize = 320 << 20;

// In bytes. A list or map starts with room for four, and doubles as it grows.
const FIRST_ITEM: usize = 160;
const FIRST_ENTRY: usize = 208;
const FURTHER_VALUE: usize = 80;
const KEY: usize = 48;
/// Rules copy a value and walk to it.
const JUDGED_VALUE: usize = 120;
const JUDGED_MAP: usize = 100;
/// Whatever stands in a list of containers gets their defaults.
const EMBEDDED_ITEM: usize = 160;
/// Some dozen of a container's fields are looked at.
const EMBEDDED_MAP: usize = 500;

/// What is done with a review's tree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Reading,
    BuiltInRules,
    /// They can check any map as a part of a pod.
    RulesFromFile,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Weight {
    tree: usize,
    values: usize,
    keys: usize,
    /// With the nulls, which Go reads as empty structs.
    maps: usize,
}

impl Weight {
    /// The body need not be sound JSON.
    pub fn of(body: &[u8]) -> Self {
        let mut weight = Self { tree: 2 * body.len(), ..Self::default() };
        let mut rest = body;
        while let [byte, after @ ..] = rest {
            rest = after;
            weight.maps += usize::from(matches!(byte, b'{' | b'n'));
            match (byte, after.first()) {
                (b'"', _) => rest = after_string(after),
                (b'[', Some(b']')) | (b'{', Some(b'}')) => {}
                (b'[', _) => weight.add_value(FIRST_ITEM),
                (b'{', _) => weight.add_value(FIRST_ENTRY),
                (b',', _) => weight.add_value(FURTHER_VALUE),
                (b':', _) => weight.keys += 1,
                _ => {}
            }
        }
        weight
    }

    pub fn bytes(self, work: Work) -> usize {
        let (tree, items) = (self.tree + self.keys * KEY, self.values.saturating_sub(self.keys));
        match work {
            Work::Reading => tree,
            Work::BuiltInRules => tree + self.values * JUDGED_VALUE + self.maps * JUDGED_MAP,
            Work::RulesFromFile => tree + self.values * JUDGED_VALUE + items * EMBEDDED_ITEM + self.maps * EMBEDDED_MAP,
        }
    }

    fn add_value(&mut self, bytes: usize) {
        self.values += 1;
        self.tree += bytes;
    }
}

fn after_string(mut rest: &[u8]) -> &[u8] {
    loop {
        rest = match rest {
            [b'"', after @ ..] => return after,
            [b'\\', _, after @ ..] | [_, after @ ..] => after,
            [] => return rest,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An update holds two objects, of at most 1.5 MiB each in etcd.
    fn of_stored(item: &str) -> Weight {
        Weight::of(format!("[{}0]", format!("{item},").repeat((3 << 20) / (item.len() + 1))).as_bytes())
    }

    #[test]
    fn what_etcd_stores_is_light_enough() {
        let nested = "[".repeat(300) + &"]".repeat(300);
        assert!(of_stored(&nested).bytes(Work::Reading) <= HEAVIEST_TREE);
        for (item, work) in [
            ("{}", Work::BuiltInRules),
            ("0", Work::BuiltInRules),
            (r#""a""#, Work::RulesFromFile),
            (r#"{"name":"a"}"#, Work::RulesFromFile),
        ] {
            assert!(of_stored(item).bytes(work) <= HEAVIEST, "{item}");
        }
        for container in ["{}", "null", "0"] {
            assert!(of_stored(container).bytes(Work::RulesFromFile) > HEAVIEST, "{container}");
        }
    }

    #[test]
    fn punctuation_in_a_string_is_text() {
        let weight = Weight::of(br#"["{\",[:{\\",{},"\"#);
        assert_eq!((weight.values, weight.maps), (3, 1));
    }
}
