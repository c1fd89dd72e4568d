//! Updates every file that names a province when IDs are added, removed or changed.

use std::collections::{BTreeMap, BTreeSet};

use super::Editor;
use crate::diagnostic::Result;
use crate::files::{Text, path};
use crate::games::eu4::data::Slot;
use crate::games::eu4::generate::{Provinces, places};
use crate::games::eu4::references::{self, LOADED_WITH_MAP};
use crate::games::eu4::{Part, check, codes, stock, write};
use crate::games::paradox::edit::{Splices, fields, names};
use crate::games::paradox::mentions::{Form, Kind, Scanned};
use crate::games::paradox::{Item, table};
use crate::order::IntoMap;

const NAME_KEYS: [&str; 2] = ["PROV", "PROV_ADJ"];

/// What becomes of an ID.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// The province has another ID now.
    Renumbered(u32),
    /// The province was merged into this one, which scripts should name instead.
    Absorbed(u32),
    /// The ID has only leftover entries, which a province that takes the ID must not inherit.
    Cleared,
}

pub(super) struct Fates(pub BTreeMap<u32, Fate>);

impl Fates {
    /// The new ID of a province's entries, or `None` if they are removed.
    fn survivor(&self, id: u32) -> Option<u32> {
        match self.0.get(&id) {
            None => Some(id),
            Some(Fate::Renumbered(new)) => Some(*new),
            Some(_) => None,
        }
    }

    /// The ID that a mention of a province should have.
    fn successor(&self, id: u32) -> u32 {
        match self.0.get(&id) {
            Some(Fate::Renumbered(new) | Fate::Absorbed(new)) => *new,
            _ => id,
        }
    }

    /// Updates the IDs in a list without creating duplicates.
    fn mentions(&self, list: Item, splices: &mut Splices) {
        let mut listed: BTreeSet<_> =
            list.listed_ids().filter_map(|id| self.survivor(id)).collect();
        splices.change_ids(list, |id| {
            self.survivor(id)
                .or(Some(self.successor(id)).filter(|&new| new != id && listed.insert(new)))
        });
    }

    /// Changes or removes an entry whose key is an ID.
    fn keyed(&self, item: Item, splices: &mut Splices) {
        match table::id(item.key()).map(|id| (id, self.survivor(id))) {
            Some((_, None)) => splices.remove(item.span()),
            Some((old, Some(new))) if old != new => splices.replace_word(item.key_span(), new),
            _ => {}
        }
    }
}

fn is_membership(list: Item, folded: &str) -> bool {
    (list.is("members") || list.is("provinces")) && LOADED_WITH_MAP.contains(&path::split(folded).0)
}

impl Editor<'_> {
    /// Edits a part of the map, if some layer has it.
    pub(super) fn edit_part(
        &mut self,
        part: Part,
        edit: impl FnOnce(Item, &mut Splices) -> Result<()>,
    ) -> Result<()> {
        if self.map.has(part) { self.files.edit(&self.map.path(part), edit) } else { Ok(()) }
    }

    /// Visits each list that says what a province is or where it belongs.
    fn memberships(&mut self, visit: impl Fn(Item, &mut Splices)) -> Result<()> {
        let mut each =
            |path: &str, wanted: &dyn Fn(Item) -> bool| match self.files.document(path)? {
                Some(_) => self.files.edit(path, |root, splices| {
                    root.descendants()
                        .filter(|&item| item.is_block() && wanted(item))
                        .for_each(|list| visit(list, splices));
                    Ok(())
                }),
                None => Ok(()),
            };
        each(Part::DEFAULT_MAP, &|item| stock::KIND_LISTS.iter().any(|key| item.is(key)))?;
        for part in [Part::Areas, Part::Continents, Part::Climate] {
            each(&self.map.path(part), &|item| !item.is("color"))?;
        }
        each(&self.map.path(Part::Terrain), &|item| item.is("terrain_override"))?;
        for folder in LOADED_WITH_MAP {
            for file in self.draft()?.folder(folder)? {
                self.files.edit(&file.path, |root, splices| {
                    root.descendants()
                        .filter(|&item| is_membership(item, &path::fold(&file.path)))
                        .for_each(|list| visit(list, splices));
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Adds each new province to every list that the second province of its pair is in.
    pub(super) fn add_to_lists(&mut self, pairs: &[(u32, u32)]) -> Result<()> {
        let join = |list: Item, splices: &mut Splices| {
            if !list.is("only_used_for_random") {
                let listed: Vec<_> = list.listed_ids().collect();
                let joining = pairs.iter().filter(|pair| listed.contains(&pair.1));
                splices.add_ids(list, joining.map(|pair| pair.0));
            }
        };
        self.memberships(join)?;
        self.edit_part(Part::ProvinceGroups, |root, splices| {
            root.items().for_each(|list| join(list, splices));
            Ok(())
        })
    }

    /// Carries a change of IDs through the map, history, trade, scripts and localisation.
    pub(super) fn follow(&mut self, fates: &Fates) -> Result<()> {
        let is_clearing = fates.0.values().all(|&fate| fate == Fate::Cleared);
        // An ID that a new province takes seldom has leftovers, and the model tells of most.
        let map = self.map()?;
        let has_any =
            |test: &dyn Fn(u32) -> bool| !is_clearing || fates.0.keys().any(|&id| test(id));
        let is_defined = has_any(&|id| map.provinces.find(id).is_some());
        let has_position = has_any(&|id| map.positions.find(id).is_some());
        let is_named = has_any(&|id| {
            NAME_KEYS.iter().any(|stem| !map.names.all(&format!("{stem}{id}")).is_empty())
        });
        drop(map);
        if is_defined && let Some(file) = self.files.document(&self.map.path(Part::Definitions))? {
            self.files.splice(&file, |splices| {
                for row in table::rows(&file) {
                    match table::id(row.fields::<1>().0[0]).map(|id| fates.survivor(id)) {
                        Some(None) => splices.remove(row.place.span),
                        _ => splices.renumber_fields(
                            fields(splices.content(), row.place.span, ';').into_iter().take(1),
                            |id| fates.successor(id),
                        ),
                    }
                }
                Ok(())
            })?;
        }
        self.memberships(|list, splices| splices.change_ids(list, |id| fates.survivor(id)))?;
        let positions = has_position.then_some(Part::Positions);
        for part in positions.into_iter().chain([Part::Winds, Part::ProvinceGroups]) {
            self.edit_part(part, |root, splices| {
                let change =
                    if part == Part::ProvinceGroups { Fates::mentions } else { Fates::keyed };
                root.items().for_each(|item| change(fates, item, splices));
                Ok(())
            })?;
        }
        self.move_histories(fates)?;
        if is_named {
            let ids = fates.0.keys().map(|&id| (id, fates.survivor(id))).into_map();
            names::renumber(&mut self.files, &NAME_KEYS, &ids)?;
        }
        if !is_clearing {
            if let Some(file) = self.files.document(&self.map.path(Part::Adjacencies))? {
                self.files.splice(&file, |splices| {
                    splices.renumber_adjacencies(&file, |id| fates.successor(id));
                    Ok(())
                })?;
            }
            self.scripts(fates)?;
            let successors = fates.0.keys().map(|&id| (id, fates.successor(id))).into_map();
            let facts = &references::FACTS;
            let doubts =
                names::renumber_commands(&mut self.files, facts, Kind::Province, &successors)?;
            self.log.notes.extend(doubts);
        }
        self.reload()
    }

    fn move_histories(&mut self, fates: &Fates) -> Result<()> {
        let (mut moved, histories) = (Vec::new(), &self.map.histories);
        for (&id, path) in fates
            .0
            .keys()
            .flat_map(|id| histories.get(id).into_iter().flatten().map(move |path| (id, path)))
        {
            let (folder, name) = path::split(path);
            if let Some((new, bytes)) = fates.survivor(id).zip(self.files.read(path)?) {
                moved.push((
                    format!(
                        "{folder}/{new}{}",
                        name.trim_start_matches(|c: char| c.is_ascii_digit())
                    ),
                    bytes,
                ));
            }
            self.files.remove(path)?;
        }
        moved.into_iter().for_each(|(path, bytes)| self.files.write(&path, bytes));
        Ok(())
    }

    /// The scripts that name or may name one of some provinces.
    fn scripts_naming(&self, is_sought: &(dyn Fn(u32) -> bool + Sync)) -> Result<Vec<Scanned>> {
        let scanner = self.files.scanner(&references::FACTS)?;
        self.files.with_layers(|layers| scanner.search(layers, Kind::Province, is_sought))
    }

    /// Edits the certain mentions of provinces, and warns of the uncertain ones.
    fn scripts(&mut self, fates: &Fates) -> Result<()> {
        let is_sought = |id| fates.successor(id) != id;
        let fate = |id| is_sought(id).then(|| format!("is now {}", fates.successor(id)));
        let scanner = self.files.scanner(&references::FACTS)?;
        for scanned in self.scripts_naming(&is_sought)? {
            let text = rewritten(&scanned, fates);
            if text != *scanned.file.text {
                self.files.save(&scanned.file.path, &text)?;
            }
            self.log.notes.extend(scanner.doubts_after(&scanned, &text, Kind::Province, &fate));
        }
        Ok(())
    }

    /// Fails if a script names a province that was removed with no replacement.
    pub(super) fn require_unnamed(&mut self, id: u32) -> Result<()> {
        for scanned in self.scripts_naming(&|found| found == id)? {
            if let Some((_, mention)) = scanned.certain(Kind::Province).next() {
                let message =
                    format!("this names province {id}, which has no neighbour to take its place");
                let error = codes::EDIT_INVALID.say(message).remedy("give intoProvinceId");
                return Err(scanned.file.at(scanned.line(mention), error));
            }
            let doubts = scanned.doubts(Kind::Province, &|_| Some("was removed".to_owned()));
            self.log.notes.extend(doubts);
        }
        Ok(())
    }

    /// Adds missing positions for the chosen provinces, and moves their misplaced points. Returns
    /// how many provinces changed.
    pub(super) fn reposition(&mut self, is_chosen: impl Fn(u32) -> bool) -> Result<usize> {
        self.reload()?;
        // The game's file cannot serve a map of another size, so it is safe to hide it with a new
        // one.
        let is_lacking = !self.map.has(Part::Positions)
            && self.map.has_custom_size()
            && self.map.geometry.is_some();
        if is_lacking {
            let path = self.map.path(Part::Positions);
            self.draft()?.append(&path, "")?;
            self.reload()?;
        }
        let is_chosen = |id| is_lacking || is_chosen(id);
        let Some(provinces) = Provinces::of(&self.map).filter(|_| self.map.has(Part::Positions))
        else {
            return Ok(0);
        };
        let (map, mut count) = (&self.map, 0);
        self.files.edit(&map.path(Part::Positions), |root, splices| {
            let blocks = root.items().map(|block| (block.span(), block)).into_map();
            for (at, province) in
                provinces.list.iter().enumerate().filter(|province| is_chosen(province.1.id))
            {
                let Some(old) = map.positions.find(province.id) else {
                    write::position(&places::position(&provinces, at))?
                        .lines()
                        .for_each(|line| splices.append_line(line));
                    count += 1;
                    continue;
                };
                let slots = check::positions::misplaced(map, old);
                if slots.is_empty() {
                    continue;
                }
                let (fresh, block) = (places::position(&provinces, at), blocks[&old.place.span]);
                let list = |key: &str, length: usize| {
                    Some(block.get(key)?.values().collect::<Vec<_>>())
                        .filter(|values| values.len() == length)
                };
                count += 1;
                let Some((points, rotations)) = list("position", 2 * old.points.len())
                    .zip(list("rotation", old.rotations.len()))
                else {
                    splices.replace(
                        block.span(),
                        write::position(&fresh)?.trim_end().replace('\n', " ").replace('\t', ""),
                    );
                    continue;
                };
                for slot in slots.into_iter().map(|slot| slot as usize) {
                    (0..2).for_each(|axis| {
                        splices.set(
                            points[2 * slot + axis],
                            format!("{:.3}", fresh.points[slot][axis]),
                        )
                    });
                    if slot == Slot::Port as usize {
                        splices.set(rotations[slot], format!("{:.3}", fresh.rotations[slot]));
                    }
                }
            }
            Ok(())
        })?;
        Ok(count)
    }

    /// Keeps max_provinces above an ID.
    pub(super) fn make_room(&mut self, id: u32) -> Result<bool> {
        let is_low = self.map.settings.max_provinces.as_ref().is_none_or(|limit| limit.value <= id);
        if is_low {
            self.files.edit(Part::DEFAULT_MAP, |root, splices| {
                splices.put(root, "max_provinces", &(u64::from(id) + 1).to_string());
                Ok(())
            })?;
        }
        Ok(is_low)
    }
}

/// A script with the new IDs in its certain mentions.
fn rewritten(scanned: &Scanned, fates: &Fates) -> Text {
    let folded = path::fold(&scanned.file.path);
    let (mut splices, mut lists) = (Splices::new(&scanned.file.text), BTreeSet::new());
    for (id, mention) in scanned.certain(Kind::Province) {
        let item = scanned.item(mention);
        match item.parent().filter(|_| mention.form == Form::Listed) {
            Some(list) if is_membership(list, &folded) || !lists.insert(list.span()) => {}
            Some(list) => fates.mentions(list, &mut splices),
            None if mention.form == Form::Key && folded.starts_with(references::NAMES_FOLDER) => {
                fates.keyed(item, &mut splices)
            }
            None => splices.replace(mention.span, fates.successor(id)),
        }
    }
    splices.finish()
}
