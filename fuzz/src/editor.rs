//! What the map editor stores, and the recipes that it adds settings to.

use std::sync::{LazyLock, Mutex};

use crate::files::Folder;
use crate::games;
use crate::games::map_editor::{Change, Gesture, MapBackend, ModPlace};

#[path = "../../src/lua/amend.rs"]
mod amend;
#[path = "../../src/lua/locate.rs"]
mod locate;
#[path = "../../src/live/editing/pending.rs"]
mod pending;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// The editors of the mods that `FUZZ_MODS` lists. They save nothing.
static EDITORS: LazyLock<Mutex<Vec<Box<dyn MapBackend>>>> = LazyLock::new(|| {
    let mods = std::env::var_os("FUZZ_MODS").expect("FUZZ_MODS lists small mods, as PATH would");
    let open = |root: std::path::PathBuf| {
        let game = games::detect(&Folder::open(&root, "").unwrap()).unwrap().unwrap();
        let place = ModPlace { root, file: None, bases: Vec::new() };
        let mut editor = game.map_editor().unwrap()(place).unwrap();
        editor.load().unwrap();
        editor
    };
    Mutex::new(std::env::split_paths(&mods).map(open).collect())
});

/// A setting is added once, and all that the user wrote stays.
fn recipe(text: &str) {
    if let Some(amended) = amend::add_items(text, &["declare"], "operations", &["new".to_owned()]) {
        let mut letters = amended.chars();
        let mut written = text.chars().filter(|letter| !letter.is_whitespace());
        assert!(written.all(|letter| letters.any(|kept| kept == letter)));
        assert_eq!(amend::add_setting(&amended, &["declare"], "operations", "{}"), None);
    }
}

/// How many of the changes fit a mod that has none yet.
fn apply(editor: &mut dyn MapBackend, changes: &[Change]) -> usize {
    editor.rewind(&[]).unwrap();
    changes.iter().take_while(|change| editor.apply(change).is_ok()).count()
}

/// A byte for the mod, then a file of pending changes, a list of gestures, or a recipe.
pub fn edits(bytes: &[u8]) {
    let Some((&kind, bytes)) = bytes.split_first() else { return };
    if !matches!(bytes.first(), Some(b'{' | b'[')) {
        return recipe(&String::from_utf8_lossy(bytes));
    }
    let mut editors = EDITORS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let index = usize::from(kind) % editors.len();
    let (editor, root) = (&mut *editors[index], FOLDER.path());
    let store = pending::Store::lock(root, "map").unwrap();
    let file = root.join(".icbm-run/unsaved/map.changes.json");
    if let Ok(gestures) = serde_json::from_slice::<Vec<Gesture>>(bytes) {
        let mut made = pending::Pending::default();
        editor.rewind(&[]).unwrap();
        for gesture in &gestures {
            let change = editor.plan(gesture).ok();
            made.changes.extend(change.filter(|change| editor.apply(change).is_ok()));
        }
        if !made.changes.is_empty() {
            store.write(&mut made).unwrap();
            crate::sample(&[&[kind], &std::fs::read(&file).unwrap()[..]].concat());
            let back = store.read(root).unwrap().changes;
            assert_eq!(apply(editor, &back), made.changes.len(), "a stored change no longer fits");
        }
        return;
    }
    std::fs::write(&file, bytes).unwrap();
    let Ok(mut read) = store.read(root) else { return };
    let fitting = apply(editor, &read.changes);
    if fitting > 0 {
        _ = editor.export("submod.lua", &read.changes[..fitting]);
    }
    store.write(&mut read).unwrap();
    let again = store.read(root).unwrap();
    assert_eq!(serde_json::json!(again.changes), serde_json::json!(read.changes));
}
