//! What reads a mod's texts without its map: the three-way merge, the scanner of IDs, and the logs.

use std::sync::LazyLock;

use crate::files::{Edits, Memory, Source, Text};
use crate::games::paradox::Script;
use crate::games::{self, ModFolders, Rewriter, log};
use crate::versions::merge::{Merger, OURS, THEIRS};
use crate::world::lock::following::{Renumbering, WrittenFor};
use crate::world::lock::ids::{Fate, Fates, PlaceKind};

/// One file for each way to merge. The first byte of an input chooses among them.
const MERGED: [(&str, &str); 10] = [
    ("hoi4", "history/states/1.txt"),
    ("hoi4", "events/a.txt"),
    ("eu4", "history/provinces/1.txt"),
    ("eu4", "map/area.txt"),
    ("hoi4", "map/definition.csv"),
    ("eu4", "map/adjacencies.csv"),
    ("hoi4", "map/buildings.txt"),
    ("hoi4", "map/railways.txt"),
    ("hoi4", "localisation/a.yml"),
    ("hoi4", "notes.md"),
];
/// How many of those are scripts.
const SCRIPTS: usize = 4;

/// Swaps each ID below 200 with the one that is 1000 higher, so that it undoes itself.
pub static SWAP: LazyLock<Renumbering> = LazyLock::new(|| {
    let mut fates = Fates::new();
    for kind in [PlaceKind::Province, PlaceKind::State, PlaceKind::Region] {
        for id in 1..200 {
            fates.extend([
                ((kind, id), Fate::Moved(id + 1000)),
                ((kind, id + 1000), Fate::Moved(id)),
            ]);
        }
    }
    Renumbering { records: Vec::new(), written_for: WrittenFor::ThisWorld, fates }
});

fn rewriter(game: &str) -> &'static dyn Rewriter {
    games::named(game).and_then(|game| game.rewriter()).unwrap()
}

fn is_sound(script: &[u8]) -> bool {
    Script::parse(Text::from_bytes(script.to_vec())).warnings().is_empty()
}

/// Three versions of a file, parted by the byte 1.
pub fn merges(bytes: &[u8]) {
    let Some((&kind, bytes)) = bytes.split_first() else { return };
    let kind = usize::from(kind) % MERGED.len();
    let ((game, path), mut parts) = (MERGED[kind], bytes.splitn(3, |&byte| byte == 1));
    let versions @ [base, ours, theirs] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let merge = |preferred, sides| {
        let mut merger = Merger::new(preferred);
        let merged = rewriter(game).merge_file(&mut merger, path, Some(base), sides).unwrap();
        merger.conflicts.is_empty().then_some(merged)
    };
    if let Some(merged) = merge(OURS, [ours, theirs]) {
        assert_eq!(
            merge(THEIRS, [ours, theirs]).as_ref(),
            Some(&merged),
            "no conflict, yet a choice"
        );
        if kind < SCRIPTS && versions.into_iter().all(is_sound) {
            assert!(is_sound(&merged), "the merged script is broken");
        }
    }
    let is_text = |bytes: &[u8]| bytes.is_ascii() && !bytes.contains(&0);
    if !is_text(base) || !is_text(ours) || base.starts_with(b"BM") || base.starts_with(b"DDS ") {
        return;
    }
    // The rows of a table may be sorted, and any file may get other blank space.
    let letters = |text: &[u8]| {
        let mut letters = Vec::from_iter(text.iter().copied().filter(|&byte| byte > b' '));
        if path.ends_with("definition.csv") {
            letters.sort_unstable();
        }
        String::from_utf8_lossy(&letters).into_owned()
    };
    let wanted = Some(letters(ours));
    assert_eq!(merge(OURS, [ours, base]).map(|merged| letters(&merged)), wanted);
    assert_eq!(merge(OURS, [ours, ours]).map(|merged| letters(&merged)), wanted);
    assert_eq!(merge(OURS, [base, ours]).map(|merged| letters(&merged)), wanted);
}

/// Whether a text may have a number such as `1.2e1`, which is replaced whole.
fn has_exponent(bytes: &[u8]) -> bool {
    let text = Text::from_bytes(bytes.to_vec()).content;
    text.as_bytes().array_windows().any(|window: &[u8; 3]| {
        matches!(window, [b'0'..=b'9' | b'.', b'e' | b'E', b'0'..=b'9' | b'+' | b'-'])
    })
}

/// The files with the IDs of [`SWAP`]. `None` if one cannot be read.
fn renumbered(game: &str, files: &Memory) -> Option<Memory> {
    let (following, mut edits) = (rewriter(game).follow_ids(files, &SWAP).ok()?, Edits::default());
    for change in following.changes {
        if let (Some(old), Some(new)) = (&change.before, &change.after)
            && !change.path.contains(|letter: char| letter.is_ascii_digit())
            && !has_exponent(old)
        {
            let others = |text: &[u8]| {
                Vec::from_iter(
                    text.iter().copied().filter(|byte| !byte.is_ascii_digit() && *byte != 0),
                )
            };
            assert_eq!(others(old), others(new), "more than digits changed");
        }
        edits.set(&change.path, change.after);
    }
    let (edited, mut after) = (edits.over(files), Memory::default());
    for entry in edited.walk("").unwrap() {
        after.insert(&entry.path, edited.require(&entry.path).unwrap());
    }
    Some(after)
}

/// Some files of a mod. Renumbering changes only digits, and renumbering back restores them.
pub fn mentions(bytes: &[u8]) {
    let game = if bytes.first() == Some(&b'e') { "eu4" } else { "hoi4" };
    let files = crate::unbundle(bytes);
    let Some(after) = renumbered(game, &files) else { return };
    let back = renumbered(game, &after).expect("the renumbered files can be read");
    // An ID loses its leading zeros.
    if !bytes
        .array_windows()
        .any(|[a, b, c]: &[u8; 3]| !a.is_ascii_digit() && *b == b'0' && c.is_ascii_digit())
    {
        for entry in files.walk("").unwrap() {
            let text = |files: &Memory| files.read(&entry.path).unwrap().map(Text::from_bytes);
            assert!(
                has_exponent(&files.require(&entry.path).unwrap()) || text(&back) == text(&files)
            );
        }
    }
}

/// A game's log, and perhaps the files of the mod that it is about. The first byte names the game.
pub fn logs(bytes: &[u8]) {
    let Some((&kind, bytes)) = bytes.split_first() else { return };
    let game = games::all()[usize::from(kind) % 3];
    let end = memchr::memmem::find(bytes, b"\n@@@ ");
    let text = Text::from_bytes(bytes[..end.unwrap_or(bytes.len())].to_vec()).content;
    let files = end.map(|_| crate::paradox::striped_mod(bytes));
    let folders = files.as_ref().map(|top| ModFolders {
        top,
        bases: Vec::new(),
        documents: None,
        file: None,
    });
    let (findings, tally) =
        log::read(game, folders.as_ref(), ("the log", &text), &mut Vec::new(), false);
    let (messages, lines) = (tally.known + tally.noise + tally.unknown, text.lines().count());
    assert!(messages <= lines);
    assert_eq!(messages == 0, text.trim().is_empty());
    assert_eq!(findings.is_empty(), messages == 0, "a message was dropped");
    assert!(findings.iter().all(|finding| finding.file.is_some()));
}
