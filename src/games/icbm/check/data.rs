//! Checks that the units, missiles, technologies and prefixes that a map names exist in the game's
//! data files.

use super::Checker;
use crate::diagnostic::Result;
use crate::games::icbm::data::{self, DataFiles};
use crate::games::icbm::layers::{Layers, Role};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::Item;

/// Where the game lists one kind of thing.
#[derive(PartialEq)]
struct Catalogue {
    what: &'static str,
    file: &'static str,
    /// The word before each name.
    opener: &'static str,
    is_case_sensitive: bool,
}

const UNITS: Catalogue =
    Catalogue { what: "unit", file: "Units/Units.txt", opener: "[UNIT]", is_case_sensitive: true };
const MISSILES: Catalogue = Catalogue {
    what: "missile",
    file: "Units/Missiles.txt",
    opener: "[MISSILE]",
    is_case_sensitive: true,
};
const TECHNOLOGIES: Catalogue = Catalogue {
    what: "technology",
    file: "Tech.txt",
    opener: "[TECHNOLOGY]",
    is_case_sensitive: false,
};
const PREFIXES: Catalogue = Catalogue {
    what: "prefix",
    file: "model_info.txt",
    opener: "PREFIX",
    is_case_sensitive: false,
};

impl Catalogue {
    /// The catalogue that a keyword's argument refers to.
    fn of(item: Item, at: usize) -> Option<Self> {
        match (item.name(), at) {
            ("ut" | "MTSwitchOverride", 0) => Some(UNITS),
            ("mt", 0)
            | ("MTSwitchOverride", 1)
            | ("LimitedEscalationDisabledMissiles" | "DisabledForAIMissiles", _) => Some(MISSILES),
            ("tech", 0) => Some(TECHNOLOGIES),
            ("ModelPrefix", 0) => Some(PREFIXES),
            _ => None,
        }
    }

    /// The catalogue's names, or `None` if one of its files was not found.
    fn names(&self, files: &DataFiles) -> Option<Vec<String>> {
        files.is_whole.then(|| files.names(self.opener).into_iter().map(str::to_owned).collect())
    }

    fn lacks(&self, names: Option<&[String]>, name: &str) -> bool {
        let is_it = |known: &String| {
            known == name || !self.is_case_sensitive && known.eq_ignore_ascii_case(name)
        };
        names.is_some_and(|names| !names.iter().any(is_it))
    }
}

impl Checker<'_> {
    pub(super) fn data(&mut self) -> Result<()> {
        let map = self.map;
        let items: Vec<_> = map.entries().into_iter().flat_map(Item::descendants).collect();
        // A mission's starting points are spent before its `MapSpecificMod` is loaded.
        let is_late = map.entry("ScenarioInfo").is_some()
            && map
                .entry("MapSpecificMod")
                .is_some_and(|entry| entry.part("ForceLoading").is_none());
        let early = is_late.then(|| self.layers.without(Role::MapMod));
        for catalogue in [UNITS, MISSILES, TECHNOLOGIES, PREFIXES] {
            let mentions: Vec<_> = (items.iter())
                .flat_map(|&item| (0..item.arguments().len()).map(move |at| (item, at)))
                .filter(|&(item, at)| Catalogue::of(item, at).as_ref() == Some(&catalogue))
                .collect();
            if !mentions.is_empty() {
                self.mentions(&catalogue, &mentions, early.as_ref())?;
            }
            self.replaced_by_map_mod(&catalogue)?;
        }
        Ok(())
    }

    /// `early` is the search order on the screen where starting points are spent, if that differs.
    fn mentions(
        &mut self,
        catalogue: &Catalogue,
        mentions: &[(Item, usize)],
        early: Option<&Layers>,
    ) -> Result<()> {
        let Catalogue { what, file, .. } = *catalogue;
        let files = DataFiles::read(self.layers, file)?;
        for (_, page) in files.pages.iter().filter(|(role, _)| *role != Role::Base) {
            self.repeated_mark(page);
        }
        let known = catalogue.names(&files);
        let early = match early.filter(|_| *catalogue != PREFIXES) {
            Some(layers) => catalogue.names(&DataFiles::read(layers, file)?),
            None => None,
        };
        for &(item, at) in mentions {
            let Some(name) = item.text(at) else { continue };
            let finding = if catalogue.lacks(known.as_deref(), name) {
                let rule =
                    if *catalogue == PREFIXES { rules::MODEL_PREFIX } else { rules::UNKNOWN_TYPE };
                rule.say(format!("`{file}` does not list the {what} `{name}`"))
                    .suggest(name, known.iter().flatten().map(String::as_str))
            } else if catalogue.lacks(early.as_deref(), name) {
                rules::FORCE_LOADING.say(format!("only the map's own mod has the {what} `{name}`"))
            } else {
                continue;
            };
            self.findings.push(item.locate_argument(at, finding.about(what, name)));
        }
        Ok(())
    }

    fn replaced_by_map_mod(&mut self, catalogue: &Catalogue) -> Result<()> {
        let file = catalogue.file;
        if let Some(copy) = self.layers.file(file)?.filter(|copy| copy.role == Role::MapMod) {
            let page = copy.page()?;
            if !data::tokens(&page).any(|token| token.is_word("PREVIOUS")) {
                let finding = rules::REPLACES_DATA
                    .say(format!("on this map, this file hides the `{file}` of every mode and mod"))
                    .remedy(format!("start it with `USE PREVIOUS \"{file}\"`"));
                self.findings.push(page.locate(0, finding));
            }
        }
        Ok(())
    }
}
