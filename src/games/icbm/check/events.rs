//! Faction names in event scripts. Their grammar is not known, so only near misses can be told.

use std::collections::BTreeSet;

use super::Checker;
use crate::diagnostic::Result;
use crate::games::icbm::layers::Role;
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{Page, lexer};

/// Whether `text` differs from a name only by letter case, or by one slip in a name of some length.
fn is_near(text: &str, name: &str) -> bool {
    let (text, name) = (text.trim().to_lowercase(), name.to_lowercase());
    text == name
        || name.len() >= 8
            && text.len().abs_diff(name.len()) <= 1
            && strsim::osa_distance(&text, &name) == 1
}

impl Checker<'_> {
    pub(super) fn events(&mut self) -> Result<()> {
        let (map, factions) = (self.map, self.map.factions());
        let regions = map.regions().into_iter().map(|region| region.name);
        let cities = map.cities().into_iter().map(|city| city.name);
        let known: BTreeSet<_> = factions.iter().cloned().chain(regions).chain(cities).collect();
        let mut search = |page: &Page, span: lexer::Span| {
            for (at, text) in
                lexer::strings(page.content(), span).filter(|(_, text)| !known.contains(*text))
            {
                if let Some(name) = factions.iter().find(|name| is_near(text, name)) {
                    let finding = rules::EVENT_NAME
                        .say(format!("`{text}` in this script is no faction's exact name"));
                    self.findings
                        .push(page.locate(at, finding.remedy(format!("did you mean `{name}`?"))));
                }
            }
        };
        for player in map.players() {
            if let Some(script) = player.part("Events") {
                search(script.page, script.span());
            }
            let file =
                player.text_of("Events FromFile").map(|path| self.layers.file(path)).transpose()?;
            if let Some(file) = file.flatten().filter(|file| file.role != Role::Base) {
                let page = file.page()?;
                search(&page, 0..page.content().len());
            }
        }
        Ok(())
    }
}
