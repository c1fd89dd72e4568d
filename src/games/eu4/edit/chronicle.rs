//! Sets values in a province's history with the smallest edit.

use super::Editor;
use super::development::insert;
use crate::diagnostic::Result;
use crate::games::eu4::generate::conversion::DEVELOPMENT;
use crate::games::eu4::history::{CLAIMS, CORES, Entry, History, NOBODY, entries};
use crate::games::eu4::stock::FORTS;
use crate::games::paradox::edit::amount;
use crate::games::paradox::{Date, Item, Script, Span};

/// When a change takes effect.
#[derive(Clone, Copy)]
pub(super) enum When {
    /// At the start date. The entry that decides the value then is edited, also in a dated block.
    Start(Option<Date>),
    /// From this date on. Only the block of this date is edited.
    From(Date),
}

impl When {
    pub fn date(self) -> Option<Date> {
        match self {
            Self::Start(date) => date,
            Self::From(date) => Some(date),
        }
    }

    /// The date of the block that gets new entries.
    fn block(self) -> Option<Date> {
        self.date().filter(|_| matches!(self, Self::From(_)))
    }
}

/// Edits the history files of one province, which must exist.
pub(super) struct Chronicler<'e, 'a> {
    pub editor: &'e mut Editor<'a>,
    pub paths: Vec<String>,
    pub when: When,
}

impl Chronicler<'_, '_> {
    fn read(&self) -> Result<History> {
        Ok(History::at(&self.editor.scripts_at(&self.paths)?, self.when.date()))
    }

    /// The chosen entries that may be edited, in the order in which the game applies them.
    fn editable<'s>(
        &self,
        files: &'s [Script],
        is_chosen: &dyn Fn(Item) -> bool,
    ) -> Vec<Entry<'s>> {
        let (mut found, block) = (entries(files, self.when.date()), self.when.block());
        found.retain(|entry| block.is_none_or(|date| entry.date == Some(date)));
        found.retain(|entry| is_chosen(entry.item));
        found
    }

    fn add(&mut self, key: &str, value: &str) -> Result<()> {
        let date = self.when.block();
        self.editor.files.edit(&self.paths[self.paths.len() - 1], |root, splices| {
            insert(root, splices, date, &format!("{key} = {value}"));
            Ok(())
        })
    }

    fn replace(&mut self, file: usize, span: Span, value: &str) -> Result<()> {
        self.editor.files.edit(&self.paths[file], |_, splices| {
            splices.replace_word(span, value);
            Ok(())
        })
    }

    fn remove(&mut self, is_chosen: &dyn Fn(Item) -> bool) -> Result<()> {
        let files = self.editor.scripts_at(&self.paths)?;
        let found = self.editable(&files, is_chosen);
        for (file, path) in self.paths.iter().enumerate() {
            self.editor.files.edit(path, |_, splices| {
                let in_file = found.iter().filter(|entry| entry.file == file);
                in_file.for_each(|entry| splices.remove(entry.item.span()));
                Ok(())
            })?;
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let files = self.editor.scripts_at(&self.paths)?;
        match self.editable(&files, &|item| item.is(key)).pop() {
            Some(entry) => self.replace(entry.file, entry.item.value_span(), value),
            None => self.add(key, value),
        }
    }

    /// Removes a value. A dated block cannot remove the earlier entries, so it gets `blank`.
    fn clear(&mut self, key: &str, blank: &str) -> Result<()> {
        match self.when {
            When::Start(_) => self.remove(&|item| item.is(key)),
            When::From(_) => self.set(key, blank),
        }
    }

    fn set_amount(&mut self, key: &str, old: f64, new: f64) -> Result<()> {
        let (files, adding) = (self.editor.scripts_at(&self.paths)?, format!("add_{key}"));
        match self.editable(&files, &|item| item.is(key) || item.is(&adding)).pop() {
            Some(Entry { file, item, .. }) => {
                let added = item.number().filter(|_| item.is(&adding));
                let value = added.map_or(new, |added| added + new - old);
                self.replace(file, item.value_span(), &amount(value))
            }
            None => self.add(key, &amount(new)),
        }
    }

    /// Sets the cores or the claims, which `of` picks from a history.
    fn set_tags(
        &mut self,
        (adding, removing): ([&str; 2], &str),
        of: fn(&History) -> &Vec<String>,
        [old, new]: [&History; 2],
    ) -> Result<()> {
        for tag in of(new).iter().chain(of(old)) {
            let is_wanted = of(new).contains(tag);
            if is_wanted == of(old).contains(tag) {
                continue;
            }
            self.remove(&|item| {
                let is_contrary = match is_wanted {
                    true => item.is(removing),
                    false => adding.iter().any(|key| item.is(key)),
                };
                is_contrary && item.text() == Some(tag.as_str())
            })?;
            if of(&self.read()?).contains(tag) != is_wanted {
                self.add(if is_wanted { adding[0] } else { removing }, tag)?;
            }
        }
        Ok(())
    }

    /// Changes the values from `old` to `new`, and describes each change.
    pub fn write(&mut self, old: &History, new: &History) -> Result<Vec<String>> {
        let mut told = Vec::new();
        let mut differs = |what: &str, [old, new]: [String; 2]| {
            let shown = |text: &str| if text.is_empty() { "none" } else { text }.to_owned();
            told.extend((old != new).then(|| format!("{what} {} -> {}", shown(&old), shown(&new))));
            old != new
        };
        let word = |word: &Option<String>| word.clone().unwrap_or_default();
        let level = |history: &History| {
            Some(history.center_of_trade).filter(|&level| level > 0).map(|level| level.to_string())
        };
        let flag = |is_set: bool| Some(if is_set { "yes" } else { "no" }.to_owned());
        for (key, before, after, blank) in [
            ("owner", &old.owner, &new.owner, NOBODY),
            ("controller", &old.controller, &new.controller, NOBODY),
            ("culture", &old.culture, &new.culture, "no_culture"),
            ("religion", &old.religion, &new.religion, "no_religion"),
            ("center_of_trade", &level(old), &level(new), "0"),
            ("hre", &flag(old.hre), &flag(new.hre), "no"),
            ("is_city", &flag(old.is_city), &flag(new.is_city), "no"),
        ] {
            if differs(key, [before, after].map(word)) {
                match after {
                    Some(value) => self.set(key, value)?,
                    None => self.clear(key, blank)?,
                }
            }
        }
        if differs("trade_goods", [&old.trade_goods, &new.trade_goods].map(word)) {
            self.set("trade_goods", new.trade_goods.as_deref().unwrap_or("unknown"))?;
        }
        if differs("cores", [old.cores.join(" "), new.cores.join(" ")]) {
            self.set_tags(CORES, |history| &history.cores, [old, new])?;
        }
        if differs("claims", [old.claims.join(" "), new.claims.join(" ")]) {
            self.set_tags(CLAIMS, |history| &history.claims, [old, new])?;
        }
        for (nth, key) in DEVELOPMENT.into_iter().enumerate() {
            let (before, after) = (old.amounts()[nth], new.amounts()[nth]);
            if differs(key, [before, after].map(amount)) {
                self.set_amount(key, before, after)?;
            }
        }
        if differs("fort", [&old.fort, &new.fort].map(word)) {
            self.remove(&|item| FORTS.iter().any(|key| item.is(key)))?;
            let standing = self.read()?.fort;
            if standing != new.fort {
                for (fort, value) in [(&standing, "no"), (&new.fort, "yes")] {
                    fort.iter().try_for_each(|fort| self.add(fort, value))?;
                }
            }
        }
        Ok(told)
    }
}
