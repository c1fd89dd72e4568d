//! Writes the history of provinces that are created, split and merged, and warns of dropped
//! entries.

use std::collections::BTreeSet;

use super::Editor;
use super::development::{Development, blocks, is_development};
use crate::diagnostic::Result;
use crate::games::eu4::generate::conversion::{DEVELOPMENT, history_path};
use crate::games::eu4::{codes, write};
use crate::games::paradox::edit::{Splices, amount};
use crate::games::paradox::{Date, Item, Script};

/// What a new province takes from the history of another. Forts, trade centres and the like stay
/// where they are.
const INHERITED: [&str; 13] = [
    "owner",
    "controller",
    "add_core",
    "remove_core",
    "culture",
    "religion",
    "hre",
    "trade_goods",
    "is_city",
    "discovered_by",
    "native_size",
    "native_ferocity",
    "native_hostileness",
];

fn is_inherited(item: &Item) -> bool {
    INHERITED.iter().any(|key| item.is(key))
}

impl Editor<'_> {
    /// The paths of a province's history files.
    pub(super) fn history_paths(&self, id: u32) -> Vec<String> {
        self.map.history_paths(id).to_vec()
    }

    pub(super) fn scripts_at(&self, paths: &[String]) -> Result<Vec<Script>> {
        let files = paths.iter().filter_map(|path| self.files.document(path).transpose());
        files.map(|file| Ok(file?.script(&mut Vec::new()))).collect()
    }

    pub(super) fn development_of(&self, id: u32) -> Result<Development> {
        self.development(&self.history_paths(id))
    }

    /// Gives a province a development, and a history file if it needs one for that.
    pub(super) fn develop(&mut self, id: u32, development: &Development) -> Result<()> {
        let mut paths = self.history_paths(id);
        if paths.is_empty() && !development.is_empty() {
            paths.push(history_path(id));
            self.draft()?.append(&paths[0], "")?;
        }
        self.set_development(&paths, development)
    }

    /// Writes a history that gives the new province the same owners and people as the province
    /// `like`, at every date.
    pub(super) fn write_history(
        &mut self,
        id: u32,
        like: Option<u32>,
        development: &Development,
    ) -> Result<()> {
        let mut text: String = DEVELOPMENT
            .into_iter()
            .zip(development.at(None))
            .filter_map(|(key, value)| Some(format!("{key} = {}\n", amount(value?))))
            .collect();
        for path in like.map(|like| self.history_paths(like)).unwrap_or_default() {
            let Some(file) = self.files.document(&path)? else { continue };
            let (script, source) = (file.script(&mut Vec::new()), Splices::new(&file.text));
            for item in script.root().items() {
                let dated: Vec<_> =
                    item.items().filter(is_inherited).map(|inner| source.snippet(inner)).collect();
                if is_inherited(&item) {
                    text += &format!("{}\n", source.snippet(item));
                } else if !dated.is_empty() && Date::parse(item.key()).is_some() {
                    text += &format!("{} = {{ {} }}\n", item.key(), dated.join(" "));
                }
            }
        }
        let path = history_path(id);
        self.files.write(&path, write::bytes(text)?);
        self.set_development(&[path], development)
    }

    /// Warns of the history entries that are dropped with an ID, except those that `is_expected`
    /// accepts.
    fn warn_of_history(&mut self, id: u32, why: &str, is_expected: fn(Item) -> bool) -> Result<()> {
        let paths = self.history_paths(id);
        for (path, script) in paths.iter().zip(self.scripts_at(&paths)?) {
            let entries = blocks(script.root()).flat_map(|block| block.1.items());
            let keys: BTreeSet<_> = entries
                .filter(|&item| Date::parse(item.key()).is_none() && !is_expected(item))
                .map(|item| format!("`{}`", item.key()))
                .collect();
            if !keys.is_empty() {
                let message =
                    format!("{why}; dropped from its history: {}", Vec::from_iter(keys).join(", "));
                self.note(codes::HISTORY_DROPPED.say(message).in_file(path));
            }
        }
        Ok(())
    }

    /// Warns of the forts, trade centres and similar entries of a province that is removed.
    pub(super) fn warn_of_end(&mut self, id: u32) -> Result<()> {
        self.warn_of_history(id, &format!("province {id} is no more"), |item| {
            is_inherited(&item) || is_development(item) || item.is("capital")
        })
    }

    /// Warns of a history that was written for an ID before any province had it.
    pub(super) fn warn_of_leftovers(&mut self, id: u32) -> Result<()> {
        self.warn_of_history(id, &format!("the unused ID {id} is taken over"), |_| false)
    }
}
