use std::collections::BTreeMap;

use super::*;

type Tree = BTreeMap<String, Option<Vec<u8>>>;

fn changes() -> Vec<Change> {
    let change = |path: &str, before: Option<&str>, after: Option<&str>| Change {
        path: path.to_owned(),
        before: before.map(Into::into),
        after: after.map(Into::into),
    };
    vec![
        change("map/a.txt", Some("old a"), Some("new a")),
        change("new/deep/b.txt", None, Some("new b")),
        change("map/c.txt", Some("old c"), None),
        change("d.txt", Some("old d"), Some("")),
    ]
}

fn old_mod() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for change in changes() {
        if let Some(bytes) = change.before {
            crate::files::write_atomic(&root.path().join(change.path), &bytes).unwrap();
        }
    }
    root
}

fn new_mod() -> tempfile::TempDir {
    let root = old_mod();
    Committer::lock(root.path()).unwrap().commit(&changes(), Note::default()).unwrap();
    root
}

/// Lists the folders and files under `root`, with the files' bytes.
fn tree(root: &Path) -> Tree {
    let items = walkdir::WalkDir::new(root)
        .into_iter()
        .filter_entry(|item| item.file_name() != ".icbm-run");
    let name = |place: &Path| place.strip_prefix(root).unwrap().display().to_string();
    items.flatten().map(|item| (name(item.path()), std::fs::read(item.path()).ok())).collect()
}

/// A committer whose write number `at` fails. With `is_killed`, every later write fails too.
fn failing(root: &Path, at: usize, is_killed: bool) -> Committer {
    let committer = Committer::lock(root).unwrap();
    *committer.disk.faults.lock().unwrap() =
        Box::new((0..).map(move |n| n == at || is_killed && n > at));
    committer
}

#[test]
fn a_fault_at_any_write_of_a_commit_or_of_its_recovery_leaves_old_or_new() {
    let (old, new, mut failures) = (tree(old_mod().path()), tree(new_mod().path()), 0);
    for (at, is_killed) in (0..22).flat_map(|at| [(at, false), (at, true)]) {
        for again in 0..if is_killed { 8 } else { 1 } {
            let root = old_mod();
            let done =
                failing(root.path(), at, is_killed).commit(&changes(), Note::default()).is_ok();
            if is_killed {
                drop(failing(root.path(), again, true).recover());
                recover(root.path()).unwrap();
            }
            assert_eq!(
                &tree(root.path()),
                if done { &new } else { &old },
                "write {at}, then {again}"
            );
            assert_eq!(history(root.path()).unwrap().len(), usize::from(done));
            failures += usize::from(!done && !is_killed);
        }
    }
    assert!(
        (15..22).contains(&failures),
        "the faults must reach past the last of {failures} writes"
    );
}

#[test]
fn a_fault_at_any_write_of_an_undo_leaves_it_done_or_still_possible() {
    let (old, new) = (tree(old_mod().path()), tree(new_mod().path()));
    for (at, is_killed) in (0..22).flat_map(|at| [(at, false), (at, true)]) {
        let root = new_mod();
        let done = failing(root.path(), at, is_killed).undo().is_ok();
        recover(root.path()).unwrap();
        assert_eq!(&tree(root.path()), if done { &old } else { &new }, "write {at}");
        assert_eq!(Committer::lock(root.path()).unwrap().undo().unwrap().is_none(), done);
        assert_eq!(tree(root.path()), old);
    }
}

#[test]
fn edits_by_others_stop_a_commit_and_an_undo_and_survive_a_recovery() {
    let edited = |root: &Path, path: &str| {
        std::fs::write(root.join(path), "mine").unwrap();
        tree(root)
    };
    let root = old_mod();
    let mine = edited(root.path(), "d.txt");
    let error =
        Committer::lock(root.path()).unwrap().commit(&changes(), Note::default()).unwrap_err();
    assert_eq!((&*error.code, tree(root.path())), ("COMMIT_FILE_CHANGED", mine));

    let root = new_mod();
    let mine = edited(root.path(), "d.txt");
    let error = Committer::lock(root.path()).unwrap().undo().unwrap_err();
    assert_eq!((&*error.code, tree(root.path())), ("UNDO_FILE_CHANGED", mine));

    let root = old_mod();
    failing(root.path(), 12, true).commit(&changes(), Note::default()).unwrap_err();
    edited(root.path(), "map/a.txt");
    assert_eq!(recover(root.path()).unwrap()[0].code, "COMMIT_EDIT_KEPT");
    assert_eq!(tree(root.path()), tree(old_mod().path()));
    assert!(
        tree(&root.path().join(RECORDS)).values().any(|bytes| bytes.as_deref() == Some(b"mine"))
    );
}

#[test]
fn a_journal_that_is_newer_damaged_or_leads_outside_is_refused() {
    let outside = r#"{"version":1,"note":{"title":"","data":null},"new_folders":[],"steps":[{"path":"../x","before":null,"after":"0"}]}"#;
    for (text, code) in
        [(r#"{"version":2}"#, "COMMIT_JOURNAL"), ("{", "COMMIT_JOURNAL"), (outside, "PATH_OUTSIDE")]
    {
        let root = old_mod();
        let place = root.path().join(RECORDS).join(PENDING).join(JOURNAL);
        crate::files::write_atomic(&place, text.as_bytes()).unwrap();
        assert_eq!(recover(root.path()).unwrap_err().code, code);
        assert!(place.exists());
    }
}
