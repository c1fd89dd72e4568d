//! Edits to any keyword of the map file, given as settings.

use serde_json::Value as Data;

use super::edit::Edits;
use super::{Faction, Map};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::settings::{self, ARGUMENTS};
use crate::games::icbm::syntax::{Item, Keyword, Kind, Splice, Trait, lexer};

/// What happens to the existing lines of a repeatable keyword.
#[derive(Clone, Copy, PartialEq)]
enum Repeats {
    Replace,
    Keep,
}

impl Map {
    /// Sets keywords, and keeps the parts that the settings leave out. `false` removes a keyword,
    /// unless it takes a boolean.
    pub fn set(&mut self, settings: &Data) -> Result<()> {
        self.merge(None, settings, Repeats::Replace)
    }

    /// Like [`Self::set`], but keeps the existing lines of repeatable keywords.
    pub fn add(&mut self, settings: &Data) -> Result<()> {
        self.merge(None, settings, Repeats::Keep)
    }

    /// Sets keywords of one `Player` block.
    pub fn set_faction(&mut self, faction: &Faction, settings: &Data) -> Result<()> {
        self.merge(Some(self.slot(faction)?), settings, Repeats::Replace)
    }

    fn merge(&mut self, slot: Option<usize>, settings: &Data, repeats: Repeats) -> Result<()> {
        let mut edits = Edits::default();
        match slot.map(|slot| self.players()[slot]) {
            Some(player) => self.merge_parts(
                player,
                &player.parts().collect::<Vec<_>>(),
                settings,
                repeats,
                &mut edits,
            )?,
            None => self.merge_parts(
                self.document().root(),
                &self.entries(),
                settings,
                repeats,
                &mut edits,
            )?,
        }
        let mut edited = self.clone();
        edited.apply(edits);
        let faults = edited.faults();
        if faults.iter().any(Diagnostic::is_error)
            && let Some(fault) = Diagnostic::first_new_error(&self.faults(), faults)
        {
            return Err(rules::SETTING.say(format!("with these settings, {}", fault.message)));
        }
        *self = edited;
        Ok(())
    }

    /// `present` holds the parts that `parent` has now.
    fn merge_parts(
        &self,
        parent: Item,
        present: &[Item],
        settings: &Data,
        repeats: Repeats,
        edits: &mut Edits,
    ) -> Result<()> {
        let table = settings::table(parent.keyword(), settings)?;
        for (keyword, setting) in settings::parts(parent.keyword(), &table)? {
            let old: Vec<_> = present.iter().filter(|item| item.name() == keyword.name).collect();
            let removes = *setting == Data::Bool(false) && !keyword.takes(Kind::Bool);
            let many = keyword.is(Trait::Many);
            if removes || many && repeats == Repeats::Replace && !old.is_empty() {
                // The new lines replace the first old line.
                let lines =
                    if removes { Vec::new() } else { settings::write_keyword(keyword, setting)? };
                let mut old = old.into_iter();
                if let Some(first) = old.by_ref().take(lines.len().min(1)).next() {
                    edits.add(
                        self,
                        first.page,
                        [(first.span(), lines.join(&format!("\n{}", indent(*first))))],
                    );
                }
                old.for_each(|item| edits.add(self, item.page, [item.removal()]));
            } else if let Some(&&item) = old.last().filter(|_| !many) {
                let arguments = if setting.is_object() && !keyword.takes(Kind::Pairs) {
                    setting.get(ARGUMENTS)
                } else {
                    Some(setting)
                };
                if let Some(arguments) = arguments {
                    let head = settings::write_keyword(keyword, arguments)?.concat();
                    edits.add(
                        self,
                        item.page,
                        [match item.arguments().first() {
                            Some(first) => (
                                first.span.start..item.node.head_end,
                                head[keyword.name.len()..].trim_start().to_owned(),
                            ),
                            None => (
                                item.node.head_end..item.node.head_end,
                                head[keyword.name.len()..].to_owned(),
                            ),
                        }],
                    );
                }
                if arguments != Some(setting) {
                    self.merge_parts(
                        item,
                        &item.parts().collect::<Vec<_>>(),
                        setting,
                        repeats,
                        edits,
                    )?;
                }
            } else {
                let lines = settings::write_keyword(keyword, setting)?;
                edits.add(
                    self,
                    parent.page,
                    (!lines.is_empty()).then(|| insertion(parent, keyword, &lines)),
                );
            }
        }
        Ok(())
    }
}

fn indent(item: Item<'_>) -> &str {
    let line = &item.page.content()[lexer::line_start(item.page.content(), item.span().start)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The edit that inserts a part after the last part that should precede it and is outside any `IF`.
fn insertion(parent: Item, keyword: &Keyword, lines: &[String]) -> Splice {
    let rank = |name| parent.keyword().rank(name);
    let (mut depth, mut anchor) = (0, None);
    for part in parent.parts() {
        depth += i32::from(part.name() == "IF") - i32::from(part.name() == "ENDIF");
        if depth <= 0 && rank(part.name()) <= rank(keyword.name) {
            anchor = Some(part);
        }
    }
    let is_nested = !parent.keyword().section.is_empty();
    let margin = match anchor.filter(|anchor| anchor.name() == keyword.name) {
        Some(sibling) => indent(sibling).to_owned(),
        None if is_nested => format!("{}  ", indent(parent)),
        None => String::new(),
    };
    let list = parent.node.city_list.as_ref().filter(|_| rank(keyword.name) > rank("FromFile"));
    let after = anchor
        .map_or(parent.node.head_end, |anchor| anchor.span().end)
        .max(list.map_or(0, |list| list.end));
    let lines: Vec<_> = lines.iter().map(|line| format!("{margin}{line}")).collect();
    parent.page.lines_after(after, &lines.join("\n"))
}
