//! A fix as a change of an object's values.

use kratchet_core::{Finding, Fix};
use kratchet_syntax::edit::{Change, Editor};
use kratchet_syntax::{Position, Segment, Value, read};

#[derive(Clone, PartialEq)]
pub struct Step {
    /// In the object as it is written, with each name as a field.
    pub path: Vec<Segment>,
    pub fix: Fix,
}

impl Step {
    /// `None` if the finding has no fix, or is about something that nobody wrote.
    pub fn of(finding: &Finding, object: &Value) -> Option<Self> {
        let fix = finding.fix.as_deref().filter(|_| finding.position != Position::NONE)?.clone();
        let as_field = |segment: &Segment| segment.name().map_or(segment.clone(), |name| Segment::Field(name.into()));
        let named = Self { path: finding.path.0.iter().map(as_field).collect(), fix };
        if named.target(object).position == finding.position {
            return Some(named);
        }
        // Rules see the kind's hub version, where a field may have another path.
        let mut path = path_upwards(object, finding.position)?;
        path.reverse();
        Some(Self { path, ..named })
    }

    pub fn target<'v>(&self, object: &'v Value) -> &'v Value {
        object.follow(&self.path)
    }

    pub fn is_rename(&self) -> bool {
        matches!(self.fix, Fix::RenameKey(_))
    }

    /// The path of what it leaves.
    pub fn destination(&self) -> Vec<Segment> {
        match (&self.fix, self.path.split_last()) {
            (Fix::RenameKey(name), Some((_, holder))) => [holder, &[Segment::Field(name.clone())]].concat(),
            _ => self.path.clone(),
        }
    }

    pub fn change(&self) -> Option<Change<'_>> {
        Some(match &self.fix {
            Fix::Replace(value) => Change::Text(value.as_str()?),
            Fix::RenameKey(name) => Change::Key(name),
            Fix::Quote => Change::Quote,
            Fix::Unquote => Change::Unquote,
            Fix::Octal(number) => Change::Octal(*number),
        })
    }

    /// Every position stays. `editor` has the text that the object was read from.
    pub fn apply(&self, object: &mut Value, editor: &Editor<'_>) -> Option<()> {
        let target = self.target(object);
        let content = match &self.fix {
            Fix::RenameKey(name) => {
                let (key, holder) = self.path.split_last()?;
                let holder = object.follow_mut(holder)?.as_map_mut().filter(|it| it.get(name).is_none())?;
                let value = holder.remove(key.name()?)?;
                holder.insert(name, value);
                return Some(());
            }
            Fix::Replace(value) => value.clone(),
            Fix::Quote => editor.unquoted(target.position)?.into(),
            Fix::Unquote => read::parse(target.as_str()?).ok()?,
            Fix::Octal(number) => (*number).into(),
        };
        object.follow_mut(&self.path).map(|target| target.assign(content))
    }

    /// Takes its entry out, as a server does that drops unknown fields.
    pub fn remove(&self, object: &mut Value) -> Option<Value> {
        let (key, holder) = self.path.split_last()?;
        object.follow_mut(holder)?.remove(key.name()?)
    }
}

fn path_upwards(value: &Value, position: Position) -> Option<Vec<Segment>> {
    if value.position == position {
        return Some(Vec::new());
    }
    let items = value.items().iter().enumerate().map(|(index, item)| (Segment::Index(index), item));
    let entries = value.entries().map(|(key, entry)| (Segment::Field(key.into()), entry));
    items.chain(entries).find_map(|(segment, child)| {
        let mut path = path_upwards(child, position)?;
        path.push(segment);
        Some(path)
    })
}
