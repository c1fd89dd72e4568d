//! What scripts, history, trade nodes, colonial regions and trade companies expect of the map.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::path;
use crate::games::eu4::references::{self, LOADED_WITH_MAP, Named};
use crate::games::eu4::{Level, Map, Part, codes, read, stock};
use crate::games::paradox::Document;
use crate::games::paradox::check::ReferenceCounts;

/// The names at each level whose file was read.
type Names<'a> = BTreeMap<Level, BTreeSet<&'a str>>;

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    let read = Level::ALL.into_iter().filter(|level| map.has(level.part()));
    let names: Names =
        read.map(|level| (level, map.group_names(level).into_iter().collect())).collect();
    checker.scripts(&references::FOLDERS, |file| script(map, &names, file))
}

fn script(map: &Map, names: &Names, file: &Document) -> (Vec<Diagnostic>, ReferenceCounts) {
    let (mut findings, mut counts) = (Vec::new(), ReferenceCounts::default());
    let folded = path::fold(&file.path);
    let folder = path::split(&folded).0;
    let severity =
        if LOADED_WITH_MAP.contains(&folder) { Severity::Error } else { Severity::Warning };
    let script = file.script(&mut Vec::new());
    // A blank file only hides one of a base.
    let is_history = folder == stock::HISTORY_FOLDER && script.root().items().next().is_some();
    let own = read::province_of_file(&folded).filter(|_| is_history);
    let found = references::find(&script, &folded).map(|found| (found.named, Some(found.item)));
    for (named, item) in own.map(|id| (Named::Province(id), None)).into_iter().chain(found) {
        let lacking = |what: String| {
            codes::REFERENCE_MISSING.say_as(severity, format!("the map has no {what}"))
        };
        let unknown = |what: &str, name: &str, known: Vec<&String>| {
            let known = known.into_iter().map(String::as_str);
            let is_lacking = known.clone().all(|known| known != name);
            is_lacking.then(|| lacking(format!("{what} `{name}`")).suggest(name, known))
        };
        let finding = match named {
            Named::Province(id) if !map.provinces.is_empty() => {
                map.lacks(id).then(|| lacking(format!("province {id}")))
            }
            Named::Group(level, name) if names.contains_key(&level) => {
                // `region` and its like also take the names of the other levels.
                let is_known = names.values().any(|known| known.contains(name));
                (!is_known).then(|| {
                    lacking(format!("{} `{name}`", level.name()))
                        .suggest(name, names[&level].iter().copied())
                })
            }
            Named::Terrain(name) if map.has(Part::Terrain) => unknown(
                "terrain",
                name,
                map.terrain.categories.iter().map(|own| &own.name).collect(),
            ),
            Named::Object(name) if map.has(Part::Ambient) => {
                let objects = map.ambient.iter().flat_map(|model| &model.objects);
                unknown("ambient object", name, objects.map(|own| &own.name).collect())
            }
            Named::Canal(name) if map.default_map.is_some() => {
                unknown("canal", name, map.settings.canals.iter().map(|own| &own.name).collect())
            }
            _ => continue,
        };
        counts.checked += 1;
        counts.missing += usize::from(finding.is_some());
        findings
            .extend(finding.map(|finding| file.at(item.map_or(1, |item| item.line()), finding)));
    }
    (findings, counts)
}
