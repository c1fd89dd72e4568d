//! State files and strategic region files.

use super::{Findings, top_blocks, written, written_text};
use crate::diagnostic::Rule;
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{Group, History, Levels, Region, State};
use crate::games::paradox::{Date, Document, Item, Script, Written, table};
use crate::order::{IntoMap, Order};

/// The game holds manpower in a signed 32-bit number.
const MAX_MANPOWER: f64 = i32::MAX as f64;

/// One `state` or `strategic_region` block.
struct Block<'a> {
    item: Item<'a>,
    /// The file's root, if its braces are unbalanced. Fields may then be anywhere in the file.
    strays: Option<Item<'a>>,
    file: &'a Document,
    findings: &'a mut Findings,
}

impl<'a> Block<'a> {
    fn all(&self, key: &str) -> Vec<Item<'a>> {
        let inside: Vec<_> = self.item.all(key).collect();
        match self.strays {
            Some(root) if inside.is_empty() => {
                root.descendants().filter(|item| item.is(key)).collect()
            }
            _ => inside,
        }
    }

    fn get(&self, key: &str) -> Option<Item<'a>> {
        self.all(key).pop()
    }

    fn report(&mut self, item: Item, rule: Rule, message: String) {
        self.findings.push(self.file.at(item.line(), rule.say(message)));
    }

    fn group(&mut self, [missing, invalid, member]: [Rule; 3]) -> Option<Group> {
        let Some(written_id) = self.get("id") else {
            self.report(self.item, missing, format!("this `{}` has no `id`", self.item.key()));
            return None;
        };
        let Some(id) = written_id.id().filter(|&id| id > 0) else {
            let text = written_id.text().unwrap_or_default();
            self.report(
                written_id,
                invalid,
                format!("the ID `{text}` is not a whole number from 1"),
            );
            return None;
        };
        let mut provinces = Vec::new();
        for value in self.all("provinces").into_iter().flat_map(Item::values) {
            match value.id() {
                Some(id) => provinces.push(written(value, id)),
                None => self.report(
                    value,
                    member,
                    format!("`{}` is not a province ID", value.text().unwrap_or_default()),
                ),
            }
        }
        let key = self.get("name").and_then(Item::text).unwrap_or_default().to_owned();
        Some(Group { id, key, provinces, place: self.item.place(), id_place: written_id.place() })
    }

    /// Reads a number of 0 or more. A script constant is replaced by its value in the file.
    fn amount(&mut self, item: Item<'a>) -> Option<f64> {
        let constant = item.text().filter(|text| text.starts_with('@'));
        let root = std::iter::successors(Some(item), |item| item.parent()).last()?;
        let value = constant.and_then(|name| root.get(name)).unwrap_or(item);
        let amount = value.number().filter(|&amount| amount >= 0.0);
        if amount.is_none() {
            let message =
                format!("`{}` is not a number of 0 or more", item.text().unwrap_or(item.key()));
            self.report(item, codes::STATE_VALUE_INVALID, message);
        }
        amount
    }

    /// Applies one block of history. Conditional blocks depend on the player's game, so they are
    /// skipped.
    fn apply_history(&mut self, block: Item<'a>, history: &mut History) {
        let remove = |tags: &mut Vec<Written<String>>, item: Item| {
            tags.retain(|tag| Some(tag.value.as_str()) != item.text());
        };
        let add = |tags: &mut Vec<_>, item| {
            remove(tags, item);
            tags.extend(written_text(item));
        };
        for item in block.items() {
            match item.key().to_ascii_lowercase().as_str() {
                "owner" | "set_state_owner_to" => history.owner = written_text(item),
                "controller" | "set_state_controller_to" => history.controller = written_text(item),
                "transfer_state_to" => {
                    (history.owner, history.controller) = (written_text(item), None)
                }
                "add_core_of" => add(&mut history.cores, item),
                "remove_core_of" => remove(&mut history.cores, item),
                "add_claim_by" => add(&mut history.claims, item),
                "remove_claim_by" => remove(&mut history.claims, item),
                "victory_points" => self.victory_points(item, history),
                "buildings" => self.buildings(item, history),
                _ => {}
            }
        }
    }

    fn victory_points(&mut self, block: Item<'a>, history: &mut History) {
        for pair in block.values().collect::<Vec<_>>().chunks(2) {
            match (pair[0].id(), pair.get(1).and_then(|value| value.number())) {
                (Some(province), Some(value)) => {
                    history.victory_points.insert(province, written(pair[0], value));
                }
                _ => {
                    let message = "`victory_points` needs a province ID and a number".to_owned();
                    self.report(pair[0], codes::STATE_VALUE_INVALID, message);
                }
            }
        }
    }

    fn buildings(&mut self, block: Item<'a>, history: &mut History) {
        for item in block.items() {
            let Some(province) = table::id(item.key()) else {
                self.level(item, &mut history.buildings);
                continue;
            };
            let levels = history
                .province_buildings
                .entry(province)
                .or_insert_with(|| written(item, Levels::new()));
            item.items().for_each(|building| self.level(building, &mut levels.value));
        }
    }

    fn level(&mut self, building: Item<'a>, levels: &mut Levels) {
        // After an unbalanced brace, the rest of the state's entries appear among its buildings.
        let is_stray = self.strays.is_some() && building.number().is_none();
        let level = if building.is_block() { building.get("level") } else { Some(building) };
        let level = level.filter(|_| !is_stray && !building.key().is_empty());
        if let Some(level) = level.and_then(|level| self.amount(level)) {
            levels.insert(building.key().to_owned(), written(building, level));
        }
    }

    /// The history before any date, and the dated blocks in order of time.
    fn undated_history(&mut self) -> (History, Vec<(Date, Item<'a>)>) {
        let (mut history, blocks) = (History::default(), self.all("history"));
        blocks.iter().for_each(|&block| self.apply_history(block, &mut history));
        let entries = blocks.into_iter().flat_map(Item::items);
        let mut dated: Vec<_> =
            entries.filter_map(|item| Some((Date::parse(item.key())?, item))).collect();
        dated.order_by_key(|block| block.0);
        (history, dated)
    }

    fn state(&mut self, start: Option<Date>) -> Option<State> {
        let group = self.group([
            codes::STATE_ID_MISSING,
            codes::STATE_ID_INVALID,
            codes::STATE_PROVINCE_INVALID,
        ])?;
        let mut manpower = 0.0;
        if let Some(item) = self.get("manpower") {
            manpower = self.amount(item).unwrap_or_default();
            if manpower > MAX_MANPOWER {
                let message = format!(
                    "the manpower is beyond {MAX_MANPOWER}, the most that the game can hold"
                );
                self.report(item, codes::STATE_VALUE_INVALID, message);
            }
        }
        let resources = self.all("resources").into_iter().flat_map(Item::items);
        let is_sound = self.strays.is_none();
        let resources = resources.filter(|item| is_sound || item.number().is_some());
        let resources = resources
            .filter_map(|item| Some((item.key().to_owned(), self.amount(item)?)))
            .into_map();

        let (mut history, dated) = self.undated_history();
        for &(_, block) in dated.iter().filter(|block| Some(block.0) <= start) {
            self.apply_history(block, &mut history);
        }
        Some(State {
            group,
            manpower: manpower as u64,
            category: self.get("state_category").and_then(written_text),
            is_impassable: self.get("impassable").is_some_and(Item::is_yes),
            capital: self.item.get("capital").and_then(|item| Some(written(item, item.id()?))),
            resources,
            history,
            dated: dated.into_iter().map(|(date, item)| written(item, date)).collect(),
        })
    }
}

fn blocks<T>(
    file: &Document,
    key: &str,
    findings: &mut Findings,
    mut read: impl FnMut(&mut Block) -> Option<T>,
) -> Vec<T> {
    let script: Script = file.script(findings);
    let items = top_blocks(&script, key);
    let strays = (items.len() == 1 && !script.warnings().is_empty()).then(|| script.root());
    items.into_iter().filter_map(|item| read(&mut Block { item, strays, file, findings })).collect()
}

pub(super) fn states(file: &Document, start: Option<Date>, findings: &mut Findings) -> Vec<State> {
    blocks(file, "state", findings, |block| block.state(start))
}

/// Visits a state's history before any date, and again after each dated block.
pub(super) fn replay(
    file: &Document,
    state: &State,
    visit: &mut dyn FnMut(Option<Date>, &History),
) {
    blocks(file, "state", &mut Findings::new(), |block| {
        if block.item.span() == state.group.place.span {
            let (mut history, dated) = block.undated_history();
            visit(None, &history);
            for (date, item) in dated {
                block.apply_history(item, &mut history);
                visit(Some(date), &history);
            }
        }
        None::<()>
    });
}

pub(super) fn regions(file: &Document, findings: &mut Findings) -> Vec<Region> {
    blocks(file, "strategic_region", findings, |block| {
        let group = block.group([
            codes::REGION_ID_MISSING,
            codes::REGION_ID_INVALID,
            codes::REGION_PROVINCE_INVALID,
        ])?;
        Some(Region { group, naval_terrain: block.get("naval_terrain").and_then(written_text) })
    })
}
