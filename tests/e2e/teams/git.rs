//! Revisions, and merges that git has begun.

use super::*;
use crate::hoi4::world::state;

/// A repository with the mod in `mod`. The branches `main` and `anna` each add a state and a province.
fn two_branches() -> Project {
    let project = World::new().project();
    project.write("../gitconfig", "[core]\nautocrlf = true\n");
    project.write("mod/notes.txt", "plan\n");
    git(&project, &["init", "-q", "-b", "main"]).unwrap();
    commit(&project);
    git(&project, &["checkout", "-qb", "anna"]).unwrap();
    rewrite(&project, "mod", json!([new_province(189, 178, 106), new_state(&[189, 265], "Port")]))
        .ok();
    project.write("mod/events/anna.txt", "country_event = { trigger = { owns_state = 9 } }\n");
    commit(&project);
    git(&project, &["checkout", "-q", "main"]).unwrap();
    rewrite(&project, "mod", json!([new_province(73, 66, 98), new_state(&[77, 78], "South")])).ok();
    commit(&project);
    assert!(!git(&project, &["ls-files"]).unwrap().contains(".icbm-run"));
    project
}

#[test]
fn revisions_are_compared_and_merged_like_folders() {
    let project = two_branches();
    assert_eq!(project.run(&["diff", "HEAD", "mod"]).ok().json["files"], json!([]));
    let run = project.run(&["diff", "main~1:mod", "anna:mod"]).ok();
    assert_eq!(run.json["changedIds"]["states"]["created"], json!([9]));
    assert_eq!(project.run(&["diff", "nobody", "mod"]).code, 2);
    assert_eq!(project.run(&["merge", "mod"]).code, 2);
    project.run(&["merge", "main~1", "mod", "anna"]).ok();
    assert_has(&project, "mod/events/anna.txt", &["owns_state = 10 } }\r\n"]);
    assert_sound(&project, "mod");
}

#[test]
fn a_merge_that_git_has_begun_is_resolved_and_can_be_undone() {
    let project = two_branches();
    project.edit(&format!("mod/{}", state(4)), "4000", "4444");
    project.write("mod/draft.txt", "not committed");
    assert_eq!(git(&project, &["merge", "anna"]), None);
    let unmerged = || git(&project, &["ls-files", "--unmerged"]).unwrap();
    let (conflicted, stages) = (project.tree("mod"), unmerged());
    project.run(&["merge", "mod"]).ok();
    let resolved = project.tree("mod");
    assert_eq!(unmerged(), "");
    assert_eq!(project.run(&["merge", "mod"]).ok().json["outcome"], "unchanged");

    project.run(&["undo", "mod"]).ok();
    assert!(project.tree("mod") == conflicted && unmerged() == stages);
    project.run(&["merge", "main~1", "mod", "anna"]).ok();
    assert!(project.tree("mod") == resolved);
    git(&project, &["commit", "-qm", "merged"]).unwrap();
    let left = git(&project, &["status", "--porcelain", "mod"]).unwrap();
    assert_eq!(left, format!(" M mod/{}\n?? mod/draft.txt\n", state(4)));
    assert_has(&project, "mod/events/anna.txt", &["owns_state = 10"]);
    assert_has(&project, &format!("mod/{}", state(4)), &["4444"]);
    assert_sound(&project, "mod");
}

#[test]
fn a_merge_that_was_stopped_before_git_was_told_is_made_again() {
    let project = two_branches();
    assert_eq!(git(&project, &["merge", "anna"]), None);
    let index = std::fs::read(project.path(".git/index")).unwrap();
    project.run(&["merge", "mod"]).ok();
    let state = || (project.tree("mod"), git(&project, &["ls-files", "--stage"]));
    let resolved = state();
    project.write(".git/index", index).run(&["merge", "mod"]).ok();
    assert!(state() == resolved);
}

#[test]
fn a_file_that_was_merged_by_hand_is_kept() {
    let project = two_branches();
    for branch in ["anna", "main"] {
        git(&project, &["checkout", "-q", branch]).unwrap();
        commit(project.write("mod/notes.txt", format!("plan of {branch}\n")));
    }
    assert_eq!(git(&project, &["merge", "anna"]), None);
    let before = project.tree("mod");
    assert_eq!(project.run(&["merge", "mod"]).finding("MERGE_CONFLICT")["file"], "notes.txt");
    assert!(project.tree("mod") == before);
    project.write("mod/notes.txt", "our common plan\n");
    assert_eq!(project.run(&["merge", "mod"]).ok().finding("MERGE_EDIT_KEPT")["file"], "notes.txt");
    git(&project, &["commit", "-qm", "merged"]).unwrap();
    assert_eq!(project.read("mod/notes.txt"), "our common plan\n");
    assert_sound(&project, "mod");
}
