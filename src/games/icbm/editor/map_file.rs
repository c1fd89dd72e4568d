//! Reads the editor's options from the `EditSVG` or `EditPoints` of an ICBM map file.

use std::path::PathBuf;

use super::files::{label, read, usage};
use crate::diagnostic::Result;
use crate::files::{Folder, Source, Text, path};
use crate::games::editor::{Opening, Target};
use crate::games::icbm::syntax::{Document, Format, Item, Page};

/// The last part with any of these names. The three clauses name their parts differently.
fn part<'a>(item: Item<'a>, names: &[&str]) -> Option<Item<'a>> {
    item.parts().rfind(|part| names.contains(&part.name()))
}

/// If the options name a map file, completes them from its clause. Command-line flags take
/// precedence.
pub(super) fn follow(given: Opening) -> Result<Opening> {
    let file = &given.main.source;
    if !file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt")) {
        return Ok(given);
    }
    let text = Text::decode(read(file)?).map_err(|error| error.in_file(label(file)))?;
    let map = Document::new(Format::Map, Page::new(label(file), text));
    let root = map.root();
    if root.part("MAP").is_none() {
        return Ok(given);
    }
    let steps = root.part("ProcessBorders");
    let clause = (root.part("EditSVG"))
        .or_else(|| steps?.part("EditPoints"))
        .or_else(|| steps?.part("ReadSVG"))
        .ok_or_else(|| {
            usage("this map has no `EditSVG`, `EditPoints` or `ReadSVG`", "name the drawing itself")
                .in_file(label(file))
        })?;

    // The map may come from a stranger, so its paths must stay within its mod.
    let folder = Folder::open(&given.root, "")?;
    let place = |item: Item| -> Result<PathBuf> {
        let find = || -> Result<PathBuf> {
            let wanted = path::normalize(item.text(0).unwrap_or_default())?;
            let (parent, name) = path::split(&wanted);
            let spelt = match folder.find(&wanted)? {
                Some(found) => found.path,
                None => path::join(
                    &folder
                        .find(parent)?
                        .ok_or_else(|| {
                            usage(
                                format!("the mod has no folder `{parent}`"),
                                "make it, or correct the path",
                            )
                        })?
                        .path,
                    name,
                ),
            };
            Ok(folder.place(&spelt))
        };
        find().map_err(|error| item.locate(error))
    };
    let target = |item: Item| -> Result<Target> {
        let save = part(item, &["Save", "SaveEdited"]);
        Ok(Target { source: place(item)?, save: save.map(place).transpose()? })
    };
    let mask = part(clause, &["Mask"])
        .and_then(|mask| mask.text(0))
        .and_then(|wanted| root.parts().rfind(|entry| entry.name().eq_ignore_ascii_case(wanted)));
    let main = target(clause)?;
    Ok(Opening {
        main: Target { save: given.main.save.or(main.save), ..main },
        second: given
            .second
            .map(Ok)
            .or_else(|| part(clause, &["Second"]).map(target))
            .transpose()?,
        size: given.size.or(part(clause, &["Size"]).and_then(|size| Some(size.number(0)? as u32))),
        mask: given.mask.map(Ok).or_else(|| mask.map(place)).transpose()?,
        water_black: given.water_black,
        paints_pictures: given.paints_pictures,
        centres: given.centres,
        root: given.root.clone(),
    })
}
