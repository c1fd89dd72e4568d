//! Finds the house rules that apply to a mod, and runs them.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::built::recipe_of;
use super::recipe::folder_of;
use crate::diagnostic::{Diagnostic, Severity, regressions};
use crate::engine::Built;
use crate::files::{Edits, Folder, Policy, path};
use crate::games::Game;
pub(super) use crate::host::house_rules::Verdict;
use crate::host::house_rules::{CheckedMod, check};
use crate::libraries::is_network_path;

/// The folder that holds a mod's rules and names its libraries: that of its recipe if it was built,
/// and otherwise the mod's. An installed copy has none, since its libraries stayed behind.
fn project_of(root: &Path) -> Option<PathBuf> {
    let Ok(Some(built)) = Built::holding(root) else { return Some(root.to_owned()) };
    // A stranger's mod can claim any recipe, so that must not lead to another computer.
    if let Some(recipe) = built.origin.as_ref().map(|origin| origin.recipe(&built.out))
        && is_network_path(&recipe.to_string_lossy())
        && recipe.components().next() != path::for_people(&built.out).components().next()
    {
        return None;
    }
    recipe_of(&built).map(|recipe| folder_of(&recipe))
}

/// Loads the rules of a mod, a recipe's folder or a library, and runs none.
pub(super) fn declared(folder: &Path) -> Verdict {
    project_of(folder).map(|project| check(&project, None)).unwrap_or_default()
}

/// A function that runs the rules on a mod with some unsaved edits.
pub(super) fn runner(
    game: &dyn Game,
    root: &Path,
    file: Option<&str>,
    bases: &[Folder],
) -> Box<dyn Fn(&Edits) -> Verdict + Send + Sync> {
    let bases: Vec<_> = bases.iter().map(|base| base.place("")).collect();
    let (game, project) = (game.title().key, project_of(root));
    let (root, file) = (root.to_owned(), file.map(str::to_owned));
    Box::new(move |edits: &Edits| {
        let checked = CheckedMod { game, root: &root, file: file.as_deref(), bases: &bases, edits };
        project.as_ref().map(|project| check(project, Some(&checked))).unwrap_or_default()
    })
}

/// The findings that a change adds to a mod. `versions` has the changed files before and after, and
/// `report` the IDs that moved. Errors become warnings, since a house rule stops no change.
pub(super) fn gained(
    run: &dyn Fn(&Edits) -> Verdict,
    top: &Folder,
    [before, after]: &[Edits; 2],
    report: &Map<String, Value>,
) -> Vec<Diagnostic> {
    if before.differences(after).is_empty() {
        return Vec::new();
    }
    let Verdict { mut findings, notes, .. } = run(after);
    let policy = Policy::of_mod(top, &[], false).unwrap_or_default();
    policy.apply(&mut findings);
    if !findings.is_empty() {
        let origin = |kind: &str, id: u32| -> Option<u32> {
            let key = format!("{}s", kind.rsplit([' ', '_']).next().unwrap_or(kind));
            let Some(ids) = report.get("changedIds").map(|all| &all[&key]) else { return Some(id) };
            let listed = |name: &str| ids[name].as_array().cloned().unwrap_or_default();
            match listed("moved").iter().find(|moved| moved["to"] == id) {
                Some(moved) => u32::try_from(moved["from"].as_u64()?).ok(),
                None => Some(id).filter(|&id| !listed("created").contains(&Value::from(id))),
            }
        };
        findings = regressions(&run(before).findings, &findings, &origin);
    }
    findings.extend(notes);
    for finding in &mut findings {
        finding.severity = finding.severity.max(Severity::Warning);
    }
    findings
}
