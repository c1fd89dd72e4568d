//! Checks that names, slots, segments and shares agree across the map's files.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::games::icbm::map::{SHARE_SLACK, Side};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{BY_NUMBER, BY_STRING, Item, Value};
use crate::games::icbm::text::regions::{
    MAX_FACTIONS, MAX_REGIONS, SHARES, region_key, variant_blocks,
};

const MAX_TERRAINS: usize = 254;

pub(super) fn is_active(player: Item) -> bool {
    player.part("Active").and_then(|active| active.value(0)) != Some(&Value::Bool(false))
}

fn name_of(item: Item<'_>) -> &str {
    item.text(0).unwrap_or_default()
}

impl Checker<'_> {
    pub(super) fn names(&mut self) {
        self.factions();
        self.terrains();
        self.regions();
        self.owners();
        self.city_names();
    }

    /// Reports each item that has the same key as an earlier one.
    fn report_duplicates<'i, K: Ord>(
        &mut self,
        items: impl IntoIterator<Item = Item<'i>>,
        key: impl Fn(Item<'i>) -> Option<K>,
        finding: impl Fn(&str) -> Diagnostic,
    ) {
        let mut seen = BTreeSet::new();
        for item in items.into_iter().filter(|&item| key(item).is_some_and(|key| !seen.insert(key)))
        {
            self.report(item, finding(name_of(item)));
        }
    }

    fn limit(&mut self, items: &[Item], most: usize, what: &str, severity: Severity) {
        if let Some(&first_over) = items.get(most) {
            let message = format!("the map has {} {what}, but the game holds {most}", items.len());
            self.report(first_over, rules::TOO_MANY.say_as(severity, message));
        }
    }

    /// Checks that the entries have distinct names, and distinct colours if a picture is read by
    /// colour.
    fn distinct(&mut self, entry: Item, items: &[Item], what: &str) {
        let twin = |same: &'static str| {
            move |name: &str| {
                rules::DUPLICATE.say(format!("{what} `{name}` has the {same} of an earlier one"))
            }
        };
        self.report_duplicates(items.iter().copied(), |item| item.text(0), twin("name"));
        if entry.part("Generate from").is_some() {
            self.report_duplicates(items.iter().copied(), Item::colour, twin("colour"));
            for &item in items.iter().filter(|item| item.part("Color").is_none()) {
                self.report(
                    item,
                    rules::INCOMPLETE.say(format!(
                        "{what} `{}` has no `Color` to find it by in the picture",
                        name_of(item)
                    )),
                );
            }
        }
    }

    fn factions(&mut self) {
        let (map, names) = (self.map, self.map.factions());
        let Some(ownership) = map.entry("OwnershipMap") else { return };
        self.limit(&map.players(), MAX_FACTIONS as usize, "factions", Severity::Error);
        self.distinct(ownership, &map.players(), "faction");

        // If a faction was renamed only in its `Player` line, nothing mentions its new name.
        let mentions = map.faction_mentions();
        let mentioned: BTreeSet<_> =
            mentions.iter().filter_map(|(item, at)| item.text(*at)).collect();
        let unmentioned: Vec<_> =
            names.iter().filter(|name| !mentioned.contains(name.as_str())).collect();
        for &(item, at) in &mentions {
            let Some(name) = item.text(at).filter(|name| names.iter().all(|known| known != name))
            else {
                continue;
            };
            let mut finding = rules::UNKNOWN_FACTION
                .say(format!("there is no faction `{name}`"))
                .about("faction", name);
            finding = match unmentioned[..] {
                [only] => finding.remedy(format!("did you mean `{only}`?")),
                _ => finding
                    .remedy(format!("use one of `{}`", names.join("`, `")))
                    .suggest(name, names.iter().map(String::as_str)),
            };
            finding = finding.suggest(name, unmentioned.iter().map(|name| name.as_str()));
            let by_case = names.iter().filter(|known| {
                strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) < 2
            });
            self.findings
                .push(item.locate_argument(at, finding.suggest(name, by_case.map(String::as_str))));
        }
        self.total_populations(&names);
    }

    fn total_populations(&mut self, factions: &[String]) {
        let cities = self.map.entry("Cities");
        let Some(totals) = cities.and_then(|cities| cities.part("SetTotalInitialPopulation"))
        else {
            return;
        };
        let given: Vec<_> =
            totals.arguments().iter().filter_map(|argument| argument.value.text()).collect();
        let misplaced = given.iter().zip(factions).find(|(name, due)| {
            **name != due.as_str() && factions.iter().any(|known| known == **name)
        });
        let finding = if given.len() != factions.len() {
            let (name, given, due) = (totals.name(), given.len(), factions.len());
            rules::ARGUMENT.say(format!("`{name}` has {given} values for {due} factions"))
        } else if let Some((name, due)) = misplaced {
            rules::ORDER.say(format!("the population of `{name}` stands in the slot of `{due}`"))
        } else {
            return;
        };
        self.report(totals, finding.remedy("give one for each faction, in slot order"));
    }

    fn terrains(&mut self) {
        let Some(entry) = self.map.entry("TerrainTypeMap") else { return };
        let types: Vec<_> = entry.all("Terrain").collect();
        self.limit(&types, MAX_TERRAINS, "terrain types", Severity::Error);
        self.distinct(entry, &types, "terrain");
        for (at, group) in
            types.iter().enumerate().filter_map(|(at, terrain)| Some((at, terrain.part("Group")?)))
        {
            let (name, earlier) =
                (name_of(group), types[..at].iter().map(|&terrain| name_of(terrain)));
            if earlier.clone().all(|known| known != name) {
                self.report(
                    group,
                    rules::UNKNOWN_TERRAIN
                        .say(format!("no terrain `{name}` comes before this one"))
                        .about("terrain", name)
                        .suggest(name, earlier),
                );
            }
        }
    }

    fn regions(&mut self) {
        let (map, lines) = (self.map, self.map.region_lines());
        self.limit(&lines, MAX_REGIONS as usize, "regions", Severity::Warning);
        let twin = |name: &str| {
            rules::DUPLICATE
                .say(format!("there is a region `{name}` already; letter case does not count"))
                .about("region", name)
        };
        self.report_duplicates(lines.iter().copied(), |line| line.text(0).map(region_key), twin);

        let centres: Option<Vec<_>> =
            map.side(Side::Centres).map(|file| file.root().all("Point").collect());
        let mut holders = BTreeMap::new();
        for &line in &lines {
            let name = name_of(line);
            let numbers: Vec<_> = line
                .all(BY_NUMBER)
                .flat_map(Item::arguments)
                .filter_map(|n| Some((n.value.number()? as usize, n.span.start)))
                .collect();
            if numbers.is_empty() {
                self.report(
                    line,
                    rules::REGION_DROPPED
                        .say(format!("region `{name}` lists no segment, so the game drops it"))
                        .about("region", name),
                );
            } else if !numbers.is_sorted() {
                self.report(
                    line,
                    rules::SEGMENT_ORDER
                        .say(format!("the segments of `{name}` are not in rising order"))
                        .about("region", name),
                );
            }
            for (segment, at) in numbers {
                if let Some(first) = holders.insert(segment, name) {
                    self.findings.push(
                        line.page.locate(
                            at,
                            rules::SEGMENT_TWICE
                                .say(format!("segment {segment} is in `{first}` already"))
                                .about("region", name)
                                .involving("segment", segment as u32),
                        ),
                    );
                }
                if let Some(count) =
                    centres.as_ref().map(Vec::len).filter(|&count| segment >= count)
                {
                    self.findings.push(
                        line.page.locate(
                            at,
                            rules::SEGMENT_UNKNOWN
                                .say(format!(
                                    "there is no segment {segment}; the borders have {count}"
                                ))
                                .about("region", name)
                                .involving("segment", segment as u32),
                        ),
                    );
                }
            }
        }
        for (segment, &centre) in centres
            .iter()
            .flatten()
            .enumerate()
            .filter(|(segment, _)| !lines.is_empty() && !holders.contains_key(segment))
        {
            self.report(
                centre,
                rules::SEGMENT_UNUSED
                    .say(format!("segment {segment} is in no region"))
                    .about("segment", segment as u32),
            );
        }
    }

    fn owners(&mut self) {
        let (map, players, lines) = (self.map, self.map.players(), self.map.region_lines());
        let Some(file) = map.side(Side::Defaults) else { return };
        let known: BTreeSet<_> = lines.iter().map(|&line| region_key(name_of(line))).collect();
        self.report_duplicates(
            file.root().all("VARIANT"),
            |item| item.text(0),
            |name| {
                rules::DUPLICATE
                    .say(format!("there is a variant `{name}` already"))
                    .about("variant", name)
            },
        );
        for block in variant_blocks(file.root()) {
            let twice = |name: &str| {
                rules::REPEATED
                    .say(format!("region `{name}` is listed a second time"))
                    .about("region", name)
            };
            self.report_duplicates(
                block.iter().copied(),
                |item| Some((item.name(), region_key(item.text(0)?))),
                twice,
            );
            for item in block.into_iter().filter(|item| item.name() != "VARIANT") {
                let name = name_of(item);
                if map.side(Side::Regions).is_some() && !known.contains(&region_key(name)) {
                    let finding = rules::UNKNOWN_REGION
                        .say(format!("there is no region `{name}`"))
                        .about("region", name);
                    self.report(
                        item,
                        finding.suggest(name, lines.iter().map(|&line| name_of(line))),
                    );
                }
                let original =
                    (item.name() == BY_STRING).then(|| item.number_of("Original")).flatten();
                // Saved games write -1 or 10 for nobody.
                let is_nobody =
                    |slot: f64| map.is_saved() && (slot == -1.0 || slot == f64::from(MAX_FACTIONS));
                for slot in item.number(1).into_iter().chain(original).filter(|&slot| {
                    !(0.0..players.len() as f64).contains(&slot) && !is_nobody(slot)
                }) {
                    let message = format!(
                        "`{name}` is given to slot {slot}, but the map has {} factions",
                        players.len()
                    );
                    self.findings.push(
                        item.locate_argument(
                            1,
                            rules::UNKNOWN_FACTION
                                .say(message)
                                .about("region", name)
                                .remedy("count the `Player` blocks from 0"),
                        ),
                    );
                }
            }
        }
        if lines.is_empty() {
            return;
        }

        let regions = map.regions();
        let slots = map.assignment().owners.of(regions.iter().map(|region| &region.name));
        for (&line, _) in lines.iter().zip(&slots).filter(|(_, slot)| slot.is_none()) {
            self.report(
                line,
                rules::REGION_UNOWNED
                    .say(format!("nobody owns `{}` at the start", name_of(line)))
                    .about("region", name_of(line)),
            );
        }
        let totals = map.share_totals();
        for (slot, &player) in (0..).zip(&players).filter(|(_, player)| is_active(**player)) {
            let first = slots.iter().position(|&owner| owner == Some(slot));
            let Some((first, sums)) = first.zip(totals.get(&slot)) else {
                self.report(
                    player,
                    rules::FACTION_EMPTY
                        .say(format!("faction `{}` starts with no region", name_of(player))),
                );
                continue;
            };
            let wrong = SHARES.iter().zip(sums).filter(|(_, sum)| (*sum - 1.0).abs() > SHARE_SLACK);
            let wrong: Vec<_> = wrong.map(|(field, sum)| format!("{sum:.3} for {field}")).collect();
            // In a saved game the regions have changed hands, and their shares with them.
            if !wrong.is_empty() && !map.is_saved() {
                let message = format!(
                    "the shares of `{}` add up to {}, not 1",
                    name_of(player),
                    wrong.join(", ")
                );
                self.report(
                    lines[first],
                    rules::SHARES.say(message).about("faction", name_of(player)),
                );
            }
        }
    }

    fn city_names(&mut self) {
        let (map, mut names) = (self.map, BTreeSet::new());
        let Some(list) = map.city_list() else { return };
        for row in list.rows.iter().filter(|row| !names.insert(row.city.name.as_str())) {
            self.findings.push(
                list.page.locate(
                    row.name.start,
                    rules::CITY_TWICE
                        .say(format!("there is a city `{}` already", row.city.name))
                        .about("city", &row.city.name)
                        .at_lon_lat(row.city.point().lon_lat()),
                ),
            );
        }
        let say = |rule: Rule, item: Item, what: &str| {
            rule.say(format!("this `{}` names `{}`, {what}", item.name(), name_of(item)))
                .about("city", name_of(item))
        };
        for lines in [map.renames(), map.relocations()] {
            let mut seen = BTreeSet::new();
            for line in lines {
                let name = name_of(line);
                if !names.contains(name) {
                    self.report(
                        line,
                        say(rules::UNKNOWN_CITY, line, "which is not in the city list")
                            .suggest(name, names.iter().copied()),
                    );
                } else if !seen.insert(name) {
                    self.report(line, say(rules::REPEATED, line, "as an earlier one does"));
                }
                if [1, 2]
                    .iter()
                    .filter_map(|&at| line.number(at))
                    .any(|at| !(0.0..=1.0).contains(&at))
                {
                    self.report(
                        line,
                        say(rules::RANGE, line, "and moves it off the map")
                            .remedy("give map coordinates from 0 to 1"),
                    );
                }
            }
        }
    }
}
