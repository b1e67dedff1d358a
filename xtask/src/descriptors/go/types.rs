//! Shapes from Go structs, by the conventions that Kubernetes generates its OpenAPI with.

use std::collections::BTreeMap;

use super::package::{Declaration, Member, Package};
use crate::descriptors::model::{Field, Struct, special_shape};

struct Types<'a>(BTreeMap<String, &'a Declaration>);

pub fn structs(packages: &[Package]) -> BTreeMap<String, Struct> {
    let declarations = packages.iter().flat_map(|package| {
        package.types.iter().map(|(name, declaration)| (format!("{}.{name}", package.name), declaration))
    });
    let types = Types(declarations.collect());
    let structs = types.0.iter().filter(|(_, declaration)| declaration.underlying.is_none());
    structs.map(|(name, declaration)| (name.clone(), types.structure(declaration))).collect()
}

impl Types<'_> {
    fn structure(&self, declaration: &Declaration) -> Struct {
        let mut fields = BTreeMap::new();
        for member in &declaration.members {
            match member.json.as_deref().and_then(|json| json.split(',').next()) {
                None | Some("-") => {}
                Some("") => {
                    let inlined = self.0.get(&self.shape(&member.go_type));
                    fields.extend(inlined.into_iter().flat_map(|inlined| self.structure(inlined).fields));
                }
                Some(name) => drop(fields.insert(name.to_owned(), self.field(member))),
            }
        }
        Struct { is_atomic: declaration.tags.value("structType") == Some("atomic"), fields }
    }

    fn field(&self, member: &Member) -> Field {
        let (shape, tags) = (self.shape(&member.go_type), &member.tags);
        let is_pointer = member.go_type.starts_with('*');
        let is_scalar = matches!(shape.as_str(), "string" | "bool" | "int32" | "int64" | "float" | "bytes");
        let can_be_empty = is_pointer || is_scalar || shape.starts_with("[]") || shape.starts_with("map[]");
        let is_always_written = can_be_empty && member.json.as_deref().is_some_and(|it| !it.contains(",omit"));
        let zero = match shape.as_str() {
            _ if is_pointer || !is_always_written => None,
            "string" => Some("\"\""),
            "int32" | "int64" => Some("0"),
            _ => None,
        };
        let strategies = member.patch_strategy.iter().flat_map(|list| list.split(','));
        Field {
            is_pointer,
            is_always_written,
            default: tags.value("default").or(zero).map(str::to_owned),
            list_type: tags.value("listType").map(str::to_owned),
            list_keys: tags.values("listMapKey").map(str::to_owned).collect(),
            is_atomic_map: tags.value("mapType").or(tags.value("structType")) == Some("atomic")
                || member.go_type.ends_with("FieldsV1"),
            patch_strategies: strategies.map(str::to_owned).collect(),
            patch_key: member.patch_key.clone(),
            shape,
        }
    }

    fn shape(&self, go_type: &str) -> String {
        let go_type = go_type.trim_start_matches('*');
        match (go_type, go_type.split_once(']')) {
            ("[]byte", _) => "bytes".into(),
            (_, Some(("[", item))) => format!("[]{}", self.shape(item)),
            (_, Some((_, value))) => format!("map[]{}", self.shape(value)),
            ("int", _) => "int32".into(),
            ("float64", _) => "float".into(),
            ("pkg.types.UID" | "pkg.types.NodeName", _) => "string".into(),
            _ => special_shape(go_type.rsplit('.').next().unwrap_or_default()).unwrap_or_else(|| {
                let underlying = self.0.get(go_type).and_then(|declaration| declaration.underlying.as_ref());
                underlying.map_or_else(|| go_type.into(), |underlying| self.shape(underlying))
            }),
        }
    }
}
