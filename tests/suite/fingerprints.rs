//! Which changes to the package discard cached work, and which discard trained models.

#[path = "../../build/fingerprint.rs"]
mod fingerprint;

use std::path::PathBuf;

use fingerprint::Package;

const TRAINING: &str = "dair/src/adapt/training/mod.rs";
const CODE: &str = "fn f(x: f32) -> f32 { match x { 0.0 => g(|y| y * 2.0), _ => x } }";

/// A small package in `dair/`, whose target folder belongs to another package in `user/`.
struct Checkout(tempfile::TempDir);

/// Which fingerprints an edit changed.
#[derive(Debug, PartialEq)]
enum Changed {
    Neither,
    Whole,
    Both,
}

fn lock(gemm: &str, zip: &str) -> String {
    let package = |name, version| format!("[[package]]\nname = {name:?}\nversion = {version:?}\n");
    package("dair", "1") + &package("gemm", gemm) + &package("zip", zip)
}

impl Checkout {
    fn new() -> Self {
        let checkout = Self(tempfile::tempdir().unwrap());
        for name in ["Cargo.toml", "data/a", "rules/a", "sources/a"] {
            checkout.write(&format!("dair/{name}"), "");
        }
        checkout.write("dair/Cargo.lock", &lock("1", "1"));
        checkout.write(TRAINING, CODE);
        checkout
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn package(&self) -> Package {
        Package::find(&self.path("dair"), &self.path("user/target/debug")).unwrap()
    }

    fn edit(&self, name: &str, content: &str) -> Changed {
        let whole = self.package().whole().unwrap();
        let training = self.package().training().unwrap();
        self.write(name, content);
        if self.package().whole().unwrap() == whole {
            assert_eq!(self.package().training().unwrap(), training);
            Changed::Neither
        } else if self.package().training().unwrap() == training {
            Changed::Whole
        } else {
            Changed::Both
        }
    }
}

#[test]
fn models_outlive_comments_layout_tests_and_other_files() {
    let broken_lines = "fn f(\nx: f32,\n) -> f32 {\nmatch x {\n0.0 => {\ng(|y| {\ny * 2.0\n},)\n}\n\
                        _ => x,\n}\n}\n";
    for (name, content) in [
        (TRAINING, format!("//! One\n/// Two\n{CODE} // three")),
        (TRAINING, broken_lines.to_owned()),
        (TRAINING, format!("#[cfg(test)] mod tests; {CODE}")),
        (TRAINING, format!("{CODE} #[cfg(test)] mod tests {{ }}")),
        ("dair/src/adapt/training/tests.rs", CODE.to_owned()),
        ("dair/src/adapt/plan.rs", CODE.to_owned()),
        ("dair/Cargo.toml", "[package]".to_owned()),
        ("dair/Cargo.lock", lock("1", "2")),
    ] {
        let changed = Checkout::new().edit(name, &content);
        assert_eq!(changed, Changed::Whole, "{name}: {content}");
    }
}

#[test]
fn models_do_not_outlive_their_code_or_a_numerical_crate() {
    for (name, content) in [
        (TRAINING, CODE.replace("2.0", "3.0")),
        (TRAINING, CODE.replace('*', "+")),
        (TRAINING, format!("#[cfg(test)] mod tests; {CODE} {CODE}")),
        ("dair/src/adapt/training/lstm/new.rs", CODE.to_owned()),
        ("dair/Cargo.lock", lock("2", "1")),
    ] {
        let changed = Checkout::new().edit(name, &content);
        assert_eq!(changed, Changed::Both, "{name}: {content}");
    }
}

#[test]
fn the_lock_file_of_a_package_that_uses_dair_counts() {
    let checkout = Checkout::new();
    let theirs = "user/Cargo.lock";
    assert_eq!(checkout.edit(theirs, "version = 4"), Changed::Neither);
    assert_eq!(checkout.edit(theirs, &lock("1", "2")), Changed::Whole);
    assert_eq!(checkout.edit(theirs, &lock("2", "2")), Changed::Both);
    assert!(checkout.package().inputs().contains(&checkout.path(theirs)));
}

#[test]
fn without_a_lock_file_the_manifest_stands_in() {
    let checkout = Checkout::new();
    std::fs::remove_file(checkout.path("dair/Cargo.lock")).unwrap();
    assert_eq!(checkout.edit("dair/Cargo.toml", "[package]"), Changed::Both);
    // Cargo would build afresh every time if it watched a file that is not there.
    assert!(checkout.package().inputs().iter().all(|path| path.exists()));
}
