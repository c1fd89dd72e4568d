//! The edits that each gesture on a world means.

use serde_json::Value;

use super::edit::{CityChange, Edit, Pixel, Planned};
use super::map::{Place, WorldMap};
use super::tools::{listed_city, place_of};
use crate::diagnostic::Result;
use crate::games::map_editor::{CARD, Gesture, refusal};
use crate::games::source_editor::{city_name, city_population, land_stroke, named_or_counted};
use crate::geo::Point;
use crate::world::Cover;

/// A stroke is written with as few points as keep it within this many pixels of the mouse's path.
const STROKE_SLACK: f64 = 0.75;

fn set(map: &WorldMap, place: Place, column: &str, text: &str) -> Edit {
    let (is_state, at) = (matches!(place, Place::State(_)), map.pixel(place));
    Edit::Set { is_state, at, column: column.to_owned(), text: text.to_owned() }
}

fn named(map: &WorldMap, places: &[Place]) -> String {
    let plural = if matches!(places, [Place::State(_), ..]) { "states" } else { "provinces" };
    named_or_counted(&Vec::from_iter(places.iter().map(|&place| map.name(place))), plural)
}

fn provinces(ids: &[u32]) -> Vec<Place> {
    ids.iter().copied().map(Place::Province).collect()
}

/// The ends of a path, and those of its other pixels that it needs.
fn simplified(path: &[Pixel]) -> Vec<Pixel> {
    let point = |index: usize| Point::new(path[index].0.into(), path[index].1.into());
    let (mut kept, mut start) = (Vec::from_iter(path.first().copied()), 0);
    for end in 2..path.len() {
        let strays =
            |index: usize| point(index).segment_distance(point(start), point(end)) > STROKE_SLACK;
        if (start + 1..end).any(strays) {
            start = end - 1;
            kept.push(path[start]);
        }
    }
    kept.extend(path.last());
    kept.dedup();
    kept
}

/// A gesture on a world.
struct Planner<'a> {
    map: &'a WorldMap,
    gesture: &'a Gesture,
}

impl Planner<'_> {
    fn is_on(&self, key: &str) -> bool {
        self.gesture.values.get(key) == Some(&Value::Bool(true))
    }

    /// The land provinces of the gesture. There is at least one.
    fn land(&self) -> Result<Vec<u32>> {
        let mut ids = self.gesture.cells.clone();
        ids.retain(|id| self.map.state_of.contains_key(id));
        if ids.is_empty() { Err(refusal("there is no land here")) } else { Ok(ids) }
    }

    /// The states of those provinces.
    fn states(&self) -> Result<Vec<usize>> {
        let mut states = Vec::new();
        for state in self.land()?.iter().map(|id| self.map.state_of[id]) {
            if !states.contains(&state) {
                states.push(state);
            }
        }
        Ok(states)
    }

    fn target_state(&self) -> Result<usize> {
        let state = self.gesture.target.and_then(|id| self.map.state_of.get(&id));
        state.copied().ok_or_else(|| refusal("there is no state here").remedy("click on land"))
    }

    /// The chosen country, or else the owner of the land where the drag starts.
    fn country(&self) -> Result<Option<usize>> {
        let (countries, tag) = (&self.map.world.names.countries, self.gesture.text("country"));
        match countries.iter().position(|country| country.tag == tag) {
            None if tag.is_empty() => Ok(self.map.owner(Place::Province(self.land()?[0]))),
            None if tag != "none" => Err(refusal(format!("the world has no country `{tag}`"))),
            found => Ok(found),
        }
    }

    fn give(&self, mut places: Vec<Place>, country: Option<usize>) -> Result<Planned> {
        let (map, mut edits) = (self.map, Vec::new());
        let members = |place: Place| match place {
            Place::State(state) => provinces(&map.world.politics.states[state].provinces),
            Place::Province(_) => vec![place],
        };
        places.retain(|&place| members(place).iter().any(|&member| map.owner(member) != country));
        for &place in &places {
            for member in members(place) {
                if let Place::Province(id) = member
                    && let Some(loser) = map.seated_in(id).filter(|&seated| Some(seated) != country)
                {
                    let loser = &map.world.names.countries[loser].name;
                    let error = refusal(format!("{} is the capital of {loser}", map.name(member)));
                    return Err(error
                        .remedy("first select another of its provinces, and press Make capital"));
                }
            }
            edits.push(set(map, place, "owner", map.tag(country)));
            // A province's cell would win over its state's.
            for member in members(place).into_iter().filter(|&member| member != place) {
                if map.cell(member, "owner").is_some() {
                    edits.push(set(map, member, "owner", map.tag(country)));
                }
            }
        }
        let owner = country.map_or("nobody", |country| &map.world.names.countries[country].name);
        Ok((format!("Give {} to {owner}", named(map, &places)), edits))
    }

    fn cores(&self) -> Result<Planned> {
        let (map, is_removed) = (self.map, self.is_on("remove"));
        let country = self.country()?.ok_or_else(|| refusal("nobody owns this land"))?;
        let (tag, mut places, mut edits) = (map.tag(Some(country)), Vec::new(), Vec::new());
        for state in self.states()? {
            // A province with its own owner or cores does not follow its state.
            let mut members = provinces(&map.world.politics.states[state].provinces);
            members.retain(|&member| {
                map.cell(member, "cores").or(map.cell(member, "owner")).is_some()
            });
            let count = edits.len();
            for place in std::iter::once(Place::State(state)).chain(members) {
                let mut tags = map.cores(place);
                if tags.iter().any(|other| other == tag) == is_removed {
                    tags.retain(|other| other != tag);
                    tags.extend((!is_removed).then(|| tag.to_owned()));
                    let text = if tags.is_empty() { "none".to_owned() } else { tags.join(" ") };
                    edits.push(set(map, place, "cores", &text));
                }
            }
            places.extend((edits.len() > count).then_some(Place::State(state)));
        }
        let verb = if is_removed { "Remove" } else { "Add" };
        Ok((format!("{verb} the core of {tag} in {}", named(map, &places)), edits))
    }

    /// Paints the chosen value of a column, or else that of the province where the drag starts.
    fn spread(&self, column: &str) -> Result<Planned> {
        let (map, mut ids) = (self.map, self.land()?);
        let chosen = Some(self.gesture.text("value")).filter(|text| !text.is_empty());
        let text = chosen.or_else(|| map.value(ids[0], column));
        let text =
            text.ok_or_else(|| refusal("there is nothing to spread where the drag starts"))?;
        ids.retain(|&id| map.value(id, column) != Some(text));
        let places = provinces(&ids);
        let edits = places.iter().map(|&place| set(map, place, column, text));
        Ok((format!("Paint {text} on {}", named(map, &places)), edits.collect()))
    }

    fn join(&self, state: usize) -> Result<Planned> {
        let (map, mut ids, target) = (self.map, self.land()?, Place::State(state));
        ids.retain(|id| map.state_of[id] != state);
        let (places, into) = (provinces(&ids), map.pixel(target));
        let edits = places.iter().map(|&place| Edit::MoveProvince { at: map.pixel(place), into });
        Ok((format!("Move {} to {}", named(map, &places), map.name(target)), edits.collect()))
    }

    fn capital(&self) -> Result<Planned> {
        let (map, mut edits) = (self.map, Vec::new());
        let &[id] = &self.land()?[..] else { return Err(refusal("select only one province")) };
        let (place, table) = (Place::Province(id), &map.world.places);
        let states = table.states.keys().copied().map(Place::State);
        for other in states.chain(table.provinces.keys().copied().map(Place::Province)) {
            if map.owner(other) == map.owner(place) && map.cell(other, "capital").is_some() {
                edits.push(set(map, other, "capital", ""));
            }
        }
        edits.push(set(map, place, "capital", "yes"));
        Ok((
            format!("Make {} the capital of {}", map.name(place), map.tag(map.owner(place))),
            edits,
        ))
    }

    fn new_state(&self) -> Result<Planned> {
        let (map, mut ids) = (self.map, self.land()?);
        // The first province leaves its made-up state, which must stay in one piece without it.
        let difficulty = |id: u32| {
            let state = map.made_up_state_of[&id];
            let mut rest = map.world.made_up_politics.states[state].provinces.clone();
            rest.retain(|&other| other != id);
            let is_cut = rest.is_empty() || map.reached(&rest[..1], &rest).len() + 1 < rest.len();
            (is_cut, map.seat(state) == id)
        };
        let easiest = (0..ids.len()).min_by_key(|&at| difficulty(ids[at])).unwrap_or(0);
        ids.swap(0, easiest);
        let mut name = self.gesture.text("name").to_owned();
        if name.is_empty() {
            map.name(Place::Province(ids[0])).clone_into(&mut name);
            while map.world.names.states.contains(&name) {
                name.insert_str(0, "New ");
            }
        }
        let provinces = ids.iter().map(|&id| map.pixel(Place::Province(id))).collect();
        Ok((format!("Make the state {name}"), vec![Edit::NewState { provinces, name }]))
    }

    fn merge(&self) -> Result<Planned> {
        let (map, mut ids) = (self.map, self.gesture.cells.clone());
        let target = self.gesture.target.filter(|&id| map.has_province(id));
        let target = target.ok_or_else(|| refusal("there is no province here"))?;
        ids.retain(|&id| id != target && map.has_province(id));
        // Each must touch the target when its turn comes.
        let (places, heir) = (provinces(&map.reached(&[target], &ids)), Place::Province(target));
        if places.len() < ids.len() {
            let error = refusal(format!("not all of them touch {}", map.name(heir)));
            return Err(error.remedy("select the provinces between them too"));
        }
        let into = map.pixel(heir);
        let edits =
            places.iter().map(|&place| Edit::Merge { is_state: false, at: map.pixel(place), into });
        Ok((format!("Merge {} into {}", named(map, &places), map.name(heir)), edits.collect()))
    }

    fn brush(&self) -> Result<Planned> {
        let (map, frame) = (self.map, self.map.world.frame.size);
        let id = self.gesture.cells.first().copied().filter(|&id| map.has_province(id));
        let place = Place::Province(id.ok_or_else(|| refusal("there is no province here"))?);
        // No province crosses the map's edge, so the stroke stops there.
        let pixel = |&[x, y]: &[f64; 2]| {
            ((x as u32).min(frame.width - 1), (y as u32).min(frame.height - 1))
        };
        let along = simplified(&Vec::from_iter(self.gesture.points.iter().map(pixel)));
        let size = self.gesture.number("size").unwrap_or(1.0) as u32;
        let edit = Edit::Brush { at: map.pixel(place), along, size };
        Ok((format!("Paint {}", map.name(place)), vec![edit]))
    }

    /// Merges the selected states into the target's, or moves them to its region.
    fn regroup(&self, is_merged: bool) -> Result<Planned> {
        let (map, target, mut states) = (self.map, self.target_state()?, self.states()?);
        let all = &map.world.politics.states;
        let is_there =
            |state: usize| state == target || !is_merged && all[state].region == all[target].region;
        states.retain(|&state| !is_there(state));
        // Each must touch the target when its turn comes. Islands need not, and come last.
        let land = |wanted: &dyn Fn(usize) -> bool| -> Vec<u32> {
            map.state_of.iter().filter(|entry| wanted(*entry.1)).map(|entry| *entry.0).collect()
        };
        let order = map.reached(&land(&is_there), &land(&|state| states.contains(&state)));
        let mut places = Vec::new();
        for state in order.iter().map(|id| map.state_of[id]).chain(states.iter().copied()) {
            if !places.contains(&Place::State(state)) {
                places.push(Place::State(state));
            }
        }
        let (into, mut edits) = (map.pixel(Place::State(target)), Vec::new());
        for at in places.iter().map(|&place| map.pixel(place)) {
            edits.push(match is_merged {
                true => Edit::Merge { is_state: true, at, into },
                false => Edit::MoveState { at, into },
            });
        }
        let (moved, names) = (named(map, &places), &map.world.names);
        let title = match is_merged {
            true => format!("Merge {moved} into {}", names.states[target]),
            false => format!("Move {moved} to the region {}", names.regions[all[target].region]),
        };
        Ok((title, edits))
    }

    /// The pixel of land at which the gesture puts a city. `moved` is the province that it has now.
    fn site(&self, moved: Option<u32>) -> Result<Pixel> {
        let (map, pixel) = (self.map, self.map.end_of(self.gesture));
        let id =
            map.province_at(pixel).filter(|&id| map.world.provinces.get(id).cover == Cover::Land);
        let id =
            id.ok_or_else(|| refusal("a city cannot stand on water").remedy("put it on land"))?;
        if moved != Some(id) && listed_city(map, Place::Province(id)).is_some() {
            let name = map.name(Place::Province(id));
            let error = refusal(format!("this province has your city {name} already"));
            return Err(error.remedy("split the province first, or choose another"));
        }
        Ok(pixel)
    }

    fn free_city_name(&self) -> Result<String> {
        let name = city_name(self.gesture)?;
        if self.map.world.names.provinces.contains(&name) {
            return Err(
                refusal(format!("a province is called {name} already")).remedy("type another name")
            );
        }
        Ok(name)
    }

    fn change_city(&self, id: u32, title: String, change: CityChange) -> Planned {
        let name = self.map.world.made_up_names.provinces[id as usize - 1].clone();
        (title, vec![Edit::ChangeCity { name, change }])
    }

    fn card(&self) -> Result<Planned> {
        let (map, gesture) = (self.map, self.gesture);
        let place = place_of(map, &gesture.kind, &gesture.id);
        let Some((place, (column, value))) = place.zip(gesture.values.iter().next()) else {
            return Err(refusal("there is no such place"));
        };
        let name = map.name(place);
        let text = match value {
            Value::Bool(is_on) => (if *is_on { "yes" } else { "no" }).to_owned(),
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        let city = listed_city(map, place).map(|city| city.province);
        Ok(match (column.as_str(), city) {
            ("population", Some(id)) => {
                let people = city_population(gesture)?;
                self.change_city(
                    id,
                    format!("Give {name} {people} people"),
                    CityChange::Population(people),
                )
            }
            ("name", _) if text == name => (String::new(), Vec::new()),
            ("name", Some(id)) if map.cell(place, "name").is_none() => {
                let change = CityChange::Name(self.free_city_name()?);
                self.change_city(id, format!("Rename {name} to {text}"), change)
            }
            ("owner", _) => {
                let countries = &map.world.names.countries;
                self.give(vec![place], countries.iter().position(|country| country.tag == text))?
            }
            _ => {
                let title = match column.as_str() {
                    _ if text.is_empty() => format!("Clear {column} of {name}"),
                    "name" => format!("Rename {name} to {text}"),
                    _ => format!("Set {column} of {name} to {text}"),
                };
                (title, vec![set(map, place, column, &text)])
            }
        })
    }

    fn plan(&self) -> Result<Planned> {
        let (map, gesture) = (self.map, self.gesture);
        Ok(match gesture.tool.as_str() {
            CARD => self.card()?,
            "owner" if self.is_on("states") => {
                self.give(self.states()?.into_iter().map(Place::State).collect(), self.country()?)?
            }
            "owner" => self.give(provinces(&self.land()?), self.country()?)?,
            "core" => self.cores()?,
            "state" => self.join(self.states()?[0])?,
            "join" => self.join(self.target_state()?)?,
            "capital" => self.capital()?,
            "new_state" => self.new_state()?,
            "merge" => self.merge()?,
            "brush" => self.brush()?,
            "merge_states" => self.regroup(true)?,
            "region" => self.regroup(false)?,
            "terrain" => {
                let (mut places, terrain) = (provinces(&self.land()?), gesture.text("terrain"));
                places.retain(|&place| map.cell(place, "terrain").as_deref() != Some(terrain));
                let edits = places.iter().map(|&place| set(map, place, "terrain", terrain));
                (format!("Paint {terrain} on {}", named(map, &places)), edits.collect())
            }
            "strait" => {
                let &[from, .., to] = &provinces(&self.land()?)[..] else {
                    return Err(refusal("a strait joins two provinces")
                        .remedy("drag from one to the other"));
                };
                let is_this =
                    |ends: [u32; 2]| [[from, to], [to, from]].contains(&ends.map(Place::Province));
                let has_row = map.world.places.strait_rows.iter().any(|row| is_this(row.0));
                let verb = if has_row { "Remove the" } else { "Add a" };
                let title =
                    format!("{verb} strait between {} and {}", map.name(from), map.name(to));
                (title, vec![Edit::Strait { at: map.pixel(from), to: map.pixel(to) }])
            }
            "split" => {
                let id = gesture.cells.first().copied().filter(|&id| map.has_province(id));
                let place =
                    Place::Province(id.ok_or_else(|| refusal("there is no province here"))?);
                let parts = gesture.number("parts").unwrap_or(2.0) as u32;
                let title = format!("Split {} in {parts}", map.name(place));
                (title, vec![Edit::Split { at: map.pixel(place), parts }])
            }
            "city" => {
                let (name, population) = (self.free_city_name()?, city_population(gesture)?);
                let at = self.site(None)?;
                (format!("Add the city {name}"), vec![Edit::AddCity { at, name, population }])
            }
            "move_city" => {
                let place = place_of(map, "City", &gesture.handle);
                let city = place.and_then(|place| listed_city(map, place));
                let id = city.ok_or_else(|| refusal("there is no such city"))?.province;
                let title = format!("Move {}", map.name(Place::Province(id)));
                self.change_city(id, title, CityChange::Place(self.site(Some(id))?))
            }
            "remove_city" => {
                let place = Place::Province(self.land()?[0]);
                let city = listed_city(map, place).ok_or_else(|| {
                    let remedy = "a made-up city stays, until you place a city in its province";
                    refusal("none of your cities is in this province").remedy(remedy)
                })?;
                let title = format!("Remove {}", map.name(place));
                self.change_city(city.province, title, CityChange::Removed)
            }
            "land" => {
                let frame = map.world.frame;
                let (title, stroke, is_land) =
                    land_stroke(gesture, frame.size, frame.surface().wraps());
                (title, vec![Edit::Paint { stroke, is_land }])
            }
            column if map.painted_columns().iter().any(|entry| entry[0] == column) => {
                self.spread(column)?
            }
            _ => return Err(refusal("this map has no such tool")),
        })
    }
}

pub(super) fn plan(map: &WorldMap, gesture: &Gesture) -> Result<Planned> {
    Planner { map, gesture }.plan()
}
