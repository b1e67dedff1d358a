use kratchet_workspace::outside::Renderer;

use crate::yard::{Yard, assert_fails, assert_renders, config_map};

#[test]
#[ignore = "needs kustomize or kubectl"]
fn a_post_renderer_patches_in_place_and_names_no_file() {
    let yard = Yard::with(&[]);
    let (host, output) = (yard.host(), config_map("plain"));
    let rename =
        "patches: [{target: {kind: ConfigMap}, patch: '- {op: replace, path: /metadata/name, value: patched}'}]";
    assert_renders(host.post_render(&output, rename), "patched");
    for kustomization in ["patches: [{path: ../token}]", "patches: [{Path: a}]", "resources: [../outside]", "[]"] {
        assert_fails(host.post_render(&output, kustomization), "may only patch in place");
    }
}
