//! The manifest, the lock and the ranges of versions of a recipe's libraries.

use std::sync::Arc;

use crate::engine::{Inputs, Stamps};
use crate::files::{Folder, Memory};

#[path = "../../src/libraries/content.rs"]
mod content;
#[path = "../../src/libraries/lock.rs"]
mod lock;
#[path = "../../src/libraries/manifest.rs"]
mod manifest;
#[path = "../../src/libraries/versions.rs"]
mod versions;

fn read_lock(bytes: &[u8]) -> Option<lock::Lock> {
    let mut inputs = Inputs::new(Folder::open(".".as_ref(), "").unwrap(), Stamps::default());
    inputs.embed("a", Arc::new(Memory::from_iter([(lock::LOCK, bytes)])));
    lock::Lock::read(&inputs, "@a").ok()
}

/// A range on the first line, and tags on the others. The chosen tag is the newest in the range.
fn ranges(text: &str) {
    let (range, tags) = text.split_once('\n').unwrap_or((text, ""));
    let Ok(parsed) = manifest::parse_range(range) else { return };
    let references = tags.lines().map(|tag| (format!("refs/tags/{tag}"), String::new())).collect();
    let chosen = versions::Releases::among(&references, "").require("a", range).ok();
    let fitting = tags.lines().filter_map(manifest::parse_version).filter(|it| parsed.matches(it));
    assert_eq!(chosen.and_then(|tag| versions::version_of(&tag)), fitting.max());
    _ = versions::Releases::among(&references, "lib/towns").require("a", range);
}

/// A lock reads back alike, and an edit of a manifest changes only what it names.
pub fn libraries(bytes: &[u8]) {
    ranges(&String::from_utf8_lossy(bytes));
    if let Some(lock) = read_lock(bytes) {
        assert!(lock.0.iter().all(|pin| pin.folder_name().chars().all(char::is_alphanumeric)));
        assert_eq!(read_lock(lock.to_text().as_bytes()).unwrap().0, lock.0);
    }
    let read = || manifest::Manifest::parse(bytes.to_vec(), "");
    let Ok(before) = read() else { return };
    let origins = |manifest: &manifest::Manifest, but: &str| {
        let others = manifest.libraries.iter().filter(|wanted| wanted.name != but);
        Vec::from_iter(others.map(|wanted| (wanted.name.clone(), wanted.origin.clone())))
    };
    for wanted in &before.libraries {
        if let Ok(after) = read().unwrap().without(&wanted.name) {
            assert_eq!(origins(&after, ""), origins(&before, &wanted.name));
        }
        let range = manifest::Revision::Range("2".to_owned());
        if let Ok(after) = read().unwrap().with_rev(&wanted.name, &range) {
            assert_eq!(origins(&after, &wanted.name), origins(&before, &wanted.name));
        }
        if let Ok(after) = read().unwrap().with_library("added", &wanted.origin) {
            assert_eq!(origins(&after, "added"), origins(&before, "added"));
            assert!(origins(&after, "").contains(&("added".to_owned(), wanted.origin.clone())));
        }
    }
}
