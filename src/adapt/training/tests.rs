use std::path::Path;

/// The folder's fingerprint stands for what training computes only while this holds.
#[test]
fn training_calls_no_code_that_its_fingerprint_leaves_out() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/adapt/training");
    let allowed = [
        "adapt::training::",
        "adapt::Settings;",
        "adapt::Skipgram;",
        "adapt::Softmax;",
        "adapt::{Settings, Skipgram};",
        "adapt::{Settings, Softmax};",
        "memory::prefetch;",
        "model::corpus::ByPart;",
    ];
    for entry in walkdir::WalkDir::new(&folder) {
        let path = entry.unwrap().into_path();
        if path.is_dir() || path.ends_with("tests.rs") {
            continue;
        }
        let code = std::fs::read_to_string(&path).unwrap();
        for rest in code.split("crate::").skip(1) {
            let is_allowed = allowed.iter().any(|item| rest.starts_with(item));
            assert!(is_allowed, "{path:?} uses {:?}", rest.lines().next());
        }
        assert!(!code.contains("super::super"), "{path:?}");
        assert!(path != folder.join("mod.rs") || !code.contains("super::"));
    }
}
