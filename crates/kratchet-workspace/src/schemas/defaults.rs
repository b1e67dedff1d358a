//! Drops nulls and sets defaults, which the server does before it validates.

use kratchet_crd::Schema;
use kratchet_syntax::Value;
use kratchet_syntax::read::MAX_DEPTH;

/// A default may stand in a schema that refers to itself, and then has no end.
const MOST_ADDED: usize = 16 << 20;
const MOST_REFERENCES_IN_A_ROW: usize = 16;

/// The first schema is the object's. `None` if the defaults exceed a limit.
pub fn fill(schemas: &[Schema], object: &mut Value) -> Option<()> {
    Filler { schemas, added: 0 }.fill(schemas.first()?, object, 0)
}

/// What the schema's references lead to, or else the schema itself.
pub fn resolved<'a>(schemas: &'a [Schema], schema: &'a Schema) -> &'a Schema {
    let target = |schema: &&Schema| schemas.get(schema.json.as_ref()?.reference?);
    std::iter::successors(Some(schema), target).take(MOST_REFERENCES_IN_A_ROW).last().unwrap_or(schema)
}

struct Filler<'a> {
    schemas: &'a [Schema],
    added: usize,
}

impl<'a> Filler<'a> {
    fn fill(&mut self, schema: &'a Schema, value: &mut Value, depth: usize) -> Option<()> {
        (depth <= MAX_DEPTH && self.added <= MOST_ADDED).then_some(())?;
        let schema = resolved(self.schemas, schema);
        if let Some((items, item_schema)) = value.as_list_mut().zip(schema.items.as_deref()) {
            return items.iter_mut().try_for_each(|item| self.fill(item_schema, item, depth + 1));
        }
        let Some(map) = value.as_map_mut() else { return Some(()) };
        let drops_null = |child: &Schema| !child.is_nullable && !resolved(self.schemas, child).is_nullable;
        map.retain(|name, value| !(value.is_null() && member(schema, name).is_some_and(drops_null)));
        for (name, property) in schema.properties.iter() {
            if let Some(default) = property.default.as_ref().filter(|_| map.get(name).is_none()) {
                self.added += default.rough_size() + size_of::<Value>();
                map.insert(name, default.clone());
            }
        }
        map.iter_mut()
            .try_for_each(|(name, child)| member(schema, name).map_or(Some(()), |it| self.fill(it, child, depth + 1)))
    }
}

/// A field that a closed object lacks has no schema, so its null stays to be refused.
pub fn member<'a>(schema: &'a Schema, name: &str) -> Option<&'a Schema> {
    schema.properties.get(name).or_else(|| {
        let json = schema.json.as_ref()?;
        let mut patterns = json.pattern_properties.iter();
        let matching = patterns.find(|(pattern, _)| pattern.compiled().is_ok_and(|pattern| pattern.is_match(name)));
        matching.map(|(_, schema)| schema).or(json.other_properties.as_ref().filter(|other| !other.takes_nothing()))
    })
}
