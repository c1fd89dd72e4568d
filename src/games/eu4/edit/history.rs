//! The development and the history of provinces that are made, split and merged.

use super::Editor;
use crate::diagnostic::Result;
use crate::games::eu4::generate::conversion::{DEVELOPMENT, history_path};
use crate::games::eu4::write;
use crate::games::paradox::edit::{Splices, amount};
use crate::games::paradox::{Date, Item};

/// What a new province takes from the history of another. Forts, trade centres and the like stay where they are.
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

impl Editor<'_> {
    /// The three kinds of development before any dated entry, where the history gives them.
    pub(super) fn development(&self, id: u32) -> Result<[Option<f64>; 3]> {
        let scripts: Vec<_> =
            self.histories(id)?.iter().map(|file| file.script(&mut Vec::new())).collect();
        Ok(DEVELOPMENT
            .map(|key| scripts.iter().rev().find_map(|script| script.root().get(key)?.number())))
    }

    pub(super) fn set_development(&mut self, id: u32, amounts: [Option<f64>; 3]) -> Result<()> {
        let (files, old) = (self.histories(id)?, self.development(id)?);
        for (nth, file) in files.iter().enumerate() {
            self.files.edit(&file.path, |root, splices| {
                for ((key, new), old) in
                    DEVELOPMENT.into_iter().zip(amounts).zip(old).filter(|(new, old)| new.1 != *old)
                {
                    if let Some(new) =
                        new.filter(|_| root.get(key).is_some() || old.is_none() && nth == 0)
                    {
                        splices.put(root, key, &amount(new));
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// A history in which the new province has the owners and the people of another, at every date.
    pub(super) fn write_history(
        &mut self,
        id: u32,
        like: Option<u32>,
        development: [Option<f64>; 3],
    ) -> Result<()> {
        let mut text: String = DEVELOPMENT
            .into_iter()
            .zip(development)
            .filter_map(|(key, value)| Some(format!("{key} = {}\n", amount(value?))))
            .collect();
        let is_inherited = |item: &Item| INHERITED.iter().any(|key| item.is(key));
        for file in like.map_or(Ok(Vec::new()), |like| self.histories(like))? {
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
        self.files.write(&history_path(id), write::bytes(text)?);
        Ok(())
    }
}
