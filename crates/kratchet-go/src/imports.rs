//! The packages that a file imports.

use crate::SourceFile;
use crate::file::descendants;

pub struct Import<'f> {
    /// Also `.` and `_`.
    pub alias: Option<&'f str>,
    pub path: &'f str,
}

impl SourceFile {
    pub fn imports(&self) -> Vec<Import<'_>> {
        let declarations = self.top_level().filter(|node| node.kind() == "import_declaration");
        let specs = declarations.flat_map(descendants).filter(|node| node.kind() == "import_spec");
        let import = |spec| {
            let path = self.field_text(spec, "path")?.trim_matches(['"', '`']);
            Some(Import { alias: self.field_text(spec, "name"), path })
        };
        specs.filter_map(import).collect()
    }
}

impl Import<'_> {
    /// Only the package itself says what it is called; without an alias this goes by the customs for paths.
    pub fn may_be_called(&self, name: &str) -> bool {
        if let Some(alias) = self.alias {
            return alias == name;
        }
        let is_major_version = |it: &str| it.strip_prefix('v').is_some_and(|rest| rest.parse::<u32>().is_ok());
        let is_named = |it: &str| it.split(['-', '.']).any(|word| word == name) || it.replace('-', "") == name;
        let mut segments = self.path.rsplit('/');
        let last = segments.next().unwrap_or_default();
        is_named(last) || last != "v1" && is_major_version(last) && segments.next().is_some_and(is_named)
    }
}
