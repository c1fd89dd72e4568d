//! Checks faction and region names in event scripts. The scripts' grammar is unknown, so only near
//! misses are reported.

use std::collections::BTreeSet;

use super::Checker;
use crate::diagnostic::Result;
use crate::games::icbm::data::DataFiles;
use crate::games::icbm::layers::Role;
use crate::games::icbm::rules;
use crate::games::icbm::syntax::Page;
use crate::games::icbm::syntax::lexer::{self, Token};

/// Whether `text` is one typo away from `name`, ignoring case. Short names never match.
fn is_typo(text: &str, name: &str) -> bool {
    name.len() >= 8
        && text.len().abs_diff(name.len()) <= 1
        && strsim::osa_distance(&text.to_lowercase(), &name.to_lowercase()) == 1
}

impl Checker<'_> {
    pub(super) fn events(&mut self) -> Result<()> {
        let (map, factions) = (self.map, self.map.factions());
        let regions: Vec<_> = map.regions().into_iter().map(|region| region.name).collect();
        let cities = map.cities().into_iter().map(|city| city.name);
        let known: BTreeSet<_> = factions.iter().chain(&regions).cloned().chain(cities).collect();
        let mut search = |page: &Page, span: lexer::Span| {
            let strings = lexer::tokens(page.content(), span).filter(Token::is_string);
            for Token { text, span, .. } in strings.filter(|token| !known.contains(token.text)) {
                let is_other_case =
                    |name: &&String| text.trim().to_lowercase() == name.to_lowercase();
                let is_region = regions.iter().any(|name| is_other_case(&name));
                let slip = || {
                    let mut names = factions.iter().chain(&regions);
                    names.find(|name| !is_region && is_typo(text.trim(), name))
                };
                if let Some(name) = factions.iter().find(is_other_case).or_else(slip) {
                    let finding = rules::EVENT_NAME
                        .say(format!(
                            "`{text}` in this script is no faction's or region's exact name"
                        ))
                        .about("name", text)
                        .remedy(format!("did you mean `{name}`?"));
                    self.findings.push(page.locate(span.start, finding));
                }
            }
        };
        for player in map.players() {
            if let Some(script) = player.part("Events") {
                search(script.page, script.span());
            }
            if let Some(file) = player.text_of("Events FromFile") {
                let scripts = DataFiles::read(self.layers, file)?.pages;
                for (_, page) in scripts.iter().filter(|(role, _)| *role != Role::Base) {
                    search(page, 0..page.content().len());
                }
            }
        }
        Ok(())
    }
}
