//! No layer imports one above it. The compiler holds that between crates, and this test within them.

use std::{fs, path::Path};

/// Each crate's modules, from the bottom up. Those in one row may not use each other.
const LAYERS: [(&str, &[&[&str]]); 4] = [
    ("shared/core/src", &[&["domain"], &["input", "rules"]]),
    ("shared/src", &[&["wording"], &["runtime"], &["gate", "queue", "sheets", "store"], &["ops"]]),
    (
        "api/src",
        &[
            &["settings"],
            &["http"],
            &["export", "openapi", "stream", "views"],
            &["console", "pages", "v1"],
            &["routes"],
        ],
    ),
    ("worker/src", &[&["audit", "consumer", "delivery", "jobs"], &["settings"]]),
];

/// The name and text of every Rust file at or below this path, which has no extension.
fn sources(path: &Path) -> Vec<(String, String)> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension != "rs") => Vec::new(),
        Err(_) => vec![(path.display().to_string(), fs::read_to_string(path.with_extension("rs")).unwrap())],
    }
}

/// The first segment of each path that starts with `root`, also inside `root{…}`.
fn modules_named<'a>(text: &'a str, root: &str) -> Vec<&'a str> {
    let first_word =
        |text: &'a str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let mut named = Vec::new();
    for rest in text.split(root).skip(1) {
        named.push(first_word(rest));
        let mut depth = 0;
        for (at, character) in rest.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (..=0, _) => break,
                (1, '{' | ',') => named.push(first_word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    named
}

#[test]
fn no_module_imports_one_above_it_or_beside_it() {
    assert_eq!(modules_named("use crate::{a::{b, c}, d};", "crate::"), ["", "a", "d"]);
    for (root, rows) in LAYERS {
        for (level, row) in rows.iter().enumerate() {
            for module in *row {
                for (file, text) in sources(&Path::new(root).join(module)) {
                    for used in modules_named(&text, "crate::").into_iter().filter(|used| used != module) {
                        assert!(!rows[level..].concat().contains(&used), "{file} uses `{used}`");
                    }
                }
            }
        }
    }
}

#[test]
fn the_programs_reach_redis_only_through_operations() {
    for (file, text) in ["api/src", "worker/src"].into_iter().flat_map(|root| sources(root.as_ref())) {
        assert!(!modules_named(&text, "firstcome_shared::").contains(&"gate"), "{file}");
    }
}

#[test]
fn the_core_has_no_clock_no_chance_and_no_input_or_output() {
    for (file, text) in sources("shared/core/src".as_ref()) {
        for word in [
            "::now(",
            "SystemTime",
            "Instant",
            "Ulid::new",
            "Ulid::generate",
            "rand::",
            "std::fs",
            "std::env",
            "async ",
        ] {
            assert!(!text.contains(word), "{file} has `{word}`");
        }
    }
}
