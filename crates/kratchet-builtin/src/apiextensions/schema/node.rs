//! A walk over a schema as written and as parsed at once.

use kratchet_core::Cursor;
use kratchet_crd::Schema;

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub schema: &'a Schema,
    pub place: Cursor<'a>,
    pub link: Link<'a>,
    pub parent: Option<&'a Node<'a>>,
}

/// How a node follows from its parent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link<'a> {
    Root,
    Property(&'a str),
    /// `additionalProperties`.
    Values,
    Items,
    /// Under `allOf`, `anyOf` or `oneOf` at an index, or under `not`.
    Alternative(&'static str, usize),
}

impl<'a> Node<'a> {
    pub fn root(schema: &'a Schema, place: Cursor<'a>) -> Self {
        Self { schema, place, link: Link::Root, parent: None }
    }

    pub fn children(&'a self) -> impl Iterator<Item = Self> {
        let Self { schema, place, .. } = *self;
        let child = move |schema, place, link| Self { schema, place, link, parent: Some(self) };
        let single = move |name, schema: Option<&'a Schema>, link| Some(child(schema?, place.field(name), link));
        let written = place.optional("properties").into_iter().flat_map(Cursor::entries);
        let properties = schema.properties.values().zip(written);
        let lists = [("allOf", &schema.all_of), ("anyOf", &schema.any_of), ("oneOf", &schema.one_of)];
        let alternatives = lists.into_iter().flat_map(move |(name, list)| {
            let at = move |(index, it)| child(it, place.field(name).item(index), Link::Alternative(name, index));
            list.iter().enumerate().map(at)
        });
        (properties.map(move |(schema, (name, place))| child(schema, place, Link::Property(name))))
            .chain(single("additionalProperties", schema.values(), Link::Values))
            .chain(single("items", schema.items.as_deref(), Link::Items))
            .chain(single("not", schema.not.as_deref(), Link::Alternative("not", 0)))
            .chain(alternatives)
    }

    /// This node and those above it.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |node| node.parent)
    }

    pub fn is_alternative(&self) -> bool {
        matches!(self.link, Link::Alternative(..))
    }

    /// Whether it is the `apiVersion`, `kind` or `metadata` of a resource.
    pub fn is_implicit(&self) -> bool {
        matches!((self.link, self.parent), (Link::Property(name), Some(parent)) if parent.schema.is_implicit(name))
    }

    /// The field of an object that it describes, such as `spec.rules[*].name`.
    pub fn field_path(&self) -> String {
        let mut steps: Vec<String> = (self.lineage())
            .map(|node| match node.link {
                Link::Property(name) => format!(".{name}"),
                Link::Values | Link::Items => "[*]".into(),
                Link::Root | Link::Alternative(..) => String::new(),
            })
            .collect();
        steps.reverse();
        steps.concat().trim_start_matches('.').into()
    }
}
