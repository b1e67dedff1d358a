use super::*;

/// The fields of `Root` in `api/v1`, each as its name and a sketch of its type.
fn fields(files: &[(&str, &str)]) -> Vec<String> {
    let file = |(name, text): &(&str, &str)| (PathBuf::from("/top").join(name), (*text).to_owned());
    let sources: std::collections::BTreeMap<_, _> = files.iter().map(file).collect();
    let mut reader = Reader::of(&sources, &["/top/api".into()]).unwrap();
    let Some(Type::Struct(id)) = reader.root("example.com", "v1", "Root").unwrap() else { panic!("no struct") };
    let sketch = |field: &Field| {
        let options =
            [(field.omits_empty, " empty"), (field.omits_zero, " zero"), (!field.behind.is_empty(), " behind")];
        let options: String = options.iter().filter(|(is_on, _)| *is_on).map(|(_, word)| *word).collect();
        format!("{} {:?}{options}", field.json_name, field.kind)
    };
    reader.finish()[id].fields.iter().map(sketch).collect()
}

#[test]
fn follows_tags_and_embedding() {
    let text = r#"package v1
type Root struct {
	A, b    bool
	C       string `protobuf:"bytes,1,name=json:" json:"c,omitempty,omitzero"`
	D       string "json:\"d\""
	Skipped string `json:"-"`
	Dash    []byte `json:"-,"`
	left    `json:",inline"`
	*Right
	Named   `json:"named"`
}
type (
	left struct { C2 bool `json:"c"`; Tie bool; Won bool }
	Right struct { Tie string; Other string `json:"Won"`; *Root }
	Named = Text
	Text string
)"#;
    assert_eq!(
        fields(&[("api/v1/types.go", text)]),
        ["A Bool", "c String empty zero", "d String", "- Bytes", "Won String behind", "named String"]
    );
}

#[test]
fn finds_imports_in_the_module_its_vendor_folder_and_its_replacements() {
    let text = r#"package v1
import (
	"example.com/m/odd-name"
	"example.com/vendored/v2"
	near "example.com/near"
	. "example.com/m/dot"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"example.com/absent"
)
type Root struct { A even.T; B vendored.T; C []near.T; D Dotted; E *metav1.Time; F metav1.ConditionStatus; G absent.T }"#;
    let found = fields(&[
        ("go.mod", "module example.com/m\nreplace (\n\texample.com/near v1.0.0 => ./other // why\n)\n"),
        ("api/v1/types.go", text),
        ("api/v2/types.go", "package v2\ntype Root struct{}"),
        ("api/w/v1/types.go", "// +groupName=other.example.com\npackage v1\ntype Root struct{}"),
        ("odd-name/t.go", "package even\ntype T bool"),
        ("odd-name/a.go", "//go:build ignore\n\npackage main\ntype T string"),
        ("vendor/example.com/vendored/v2/t.go", "package vendored\ntype T map[string]any"),
        ("other/t.go", "package near\ntype T float32"),
        ("dot/t.go", "package dot\ntype Dotted string"),
    ]);
    assert_eq!(
        found[..6],
        ["A Bool", "B Map(Any)", "C Slice(Float32)", "D String", "E Pointer(Codec(Time))", "F String"]
    );
    assert!(found[6].contains("example.com/absent.T is not found"), "{}", found[6]);
}

#[test]
fn says_what_it_cannot_know() {
    let text = r#"package v1
import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
type Root struct { A Own; B Heir; C Zeroed `json:",omitzero"`; D Loop; E Broken; F List[int]; G Stamp; H Zeroed }
type Own string
func (o *Own) UnmarshalJSON(data []byte) error { return nil }
type Heir struct { Own; X int }
type Zeroed bool
func (Zeroed) IsZero() bool { return true }
type Loop []Loop
type Stamp struct { metav1.Time }
type Broken struct { X int,, }
"#;
    let found = fields(&[("api/v1/types.go", text)]);
    let reasons =
        ["marshals", "marshals", "when it is zero", "of itself", ":11 does not parse", "generic", "Time", "Bool"];
    for (field, reason) in found.iter().zip(reasons) {
        assert!(field.contains(reason), "{reason} in {field}");
    }
}
