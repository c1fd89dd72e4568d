//! A map made from a saved game, and a mod that belongs to one map.

use std::collections::BTreeMap;

use serde_json::{Value as Data, json};

use super::edit::Edits;
use super::{Faction, Map, Side};
use crate::diagnostic::Result;
use crate::files::path;
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{Format, quote, settings};

/// The placeholder that a scenario save puts in the paths of event scripts not yet written.
pub(crate) const SCRIPT_PLACEHOLDER: &str = "MY_SCENARIO_NAME";

/// How a saved game becomes a map.
pub(crate) struct FromSave {
    /// The new map file, such as `MAPS/Aftermath.txt`.
    pub path: String,
    /// Settings of the `Name` and `Description` lines.
    pub name: Data,
    pub description: Option<Data>,
    /// Event scripts for some factions, by name. The other placeholders are removed.
    pub events: BTreeMap<String, String>,
}

impl Map {
    /// Turns a saved game into a map that the list shows and that starts from the saved position.
    pub fn into_map_from_save(mut self, options: &FromSave) -> Result<Self> {
        let target = path::normalize(&options.path)?;
        path::check_portable(&target)?;
        let (root, mut edits) = (self.document().root(), Edits::default());
        let label = &root.page.label;
        let Some(start) = root.part("MAP") else {
            return Err(rules::NO_MAP
                .say("the file has no `MAP`")
                .remedy("name a save's world.txt")
                .in_file(label));
        };
        let needs_remap = self.has_remap();
        if needs_remap && self.side(Side::Defaults).is_none() {
            let error = rules::FILE_MISSING
                .say(format!("the save's owners are in `{}`, which is missing", self.remap_path()));
            return Err(error.remedy("copy it from the save's folder too").in_file(label));
        }

        // A normal save has the clock and the list of mods before `MAP`.
        let name = Format::Map.root().part("Name").expect("the table has `Name`");
        let header = format!("MAP\n{}", settings::write_keyword(name, &options.name)?.join("\n"));
        edits.add(&self, root.page, [(0..start.span().end, header)]);
        let replaced = |name| match name {
            "Name" | "Name ID" | "Time" => true,
            "Description ID" => options.description.is_some(),
            _ => false,
        };
        let old = root
            .parts()
            .filter(|item| item.span().start > start.span().start && replaced(item.name()));
        let scripts = self.players().into_iter().flat_map(|player| player.all("Events FromFile"));
        let placeholders = scripts
            .filter(|script| script.text(0).is_some_and(|path| path.contains(SCRIPT_PLACEHOLDER)));
        old.chain(placeholders).for_each(|item| edits.add(&self, item.page, [item.removal()]));
        self.apply(edits);

        if let Some(description) = &options.description {
            self.set(&json!({ "Description": description }))?;
        }
        for (faction, script) in &options.events {
            self.set_faction(
                &Faction::Name(faction.clone()),
                &json!({ "Events FromFile": script }),
            )?;
        }
        (self.files[0].path, self.files[0].edited) = (target, true);
        let remap = self.remap_path();
        if let Some(owners) = self.sides.get_mut(&Side::Defaults).filter(|_| needs_remap) {
            (owners.path, owners.edited) = (remap, true);
        }
        Ok(self)
    }

    /// Adds a `MapSpecificMod` in `folder`. Each of `extensions` is text that extends the data file
    /// at that path in the game or another mod. Each of `whole` replaces its file.
    pub fn add_mod(
        &mut self,
        folder: &str,
        name: &str,
        force_loading: bool,
        extensions: &BTreeMap<String, String>,
        whole: &BTreeMap<String, String>,
    ) -> Result<()> {
        let folder = path::normalize(folder)?;
        let mut files = BTreeMap::from([(
            "info.txt".to_owned(),
            settings::write_file(Format::Info, &json!({ "ICBM MOD": name }))?,
        )]);
        for (texts, extends) in [(extensions, true), (whole, false)] {
            for (file, text) in texts {
                let file = path::normalize(file)?;
                path::check_portable(&file)?;
                if files.keys().any(|other| path::fold(other) == path::fold(&file)) {
                    let error = rules::SETTING.say(format!("the map's mod has `{file}` already"));
                    return Err(error.remedy("give each file once, and no info.txt"));
                }
                let start = if extends {
                    format!("USE PREVIOUS {}\n", quote(&file)?)
                } else {
                    String::new()
                };
                files.insert(file, start + text);
            }
        }
        self.set(&json!({ "MapSpecificMod": { "value": folder, "ForceLoading": force_loading } }))?;
        self.added.extend(files.into_iter().map(|(file, text)| (path::join(&folder, &file), text)));
        Ok(())
    }
}
