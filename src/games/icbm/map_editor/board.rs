//! The map as the editor shows it, its tools, and what each gesture means.

use super::edit::Edit;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::icbm::borders::Territory;
use crate::games::icbm::check::Drawing;
use crate::games::icbm::map::{Map, Side};
use crate::games::icbm::mask::{Coast, Outlines};
use crate::games::icbm::sphere::{Vector, wrapped};
use crate::games::icbm::text::cities::check_name;
use crate::games::icbm::text::regions::Owners;
use crate::games::icbm::{navigator, rules};
use crate::games::map_editor::{CARD, Change, Field, Gesture, Handle, Input, Offer, Tool, refusal};
use crate::games::source_editor::{
    change_of, choice, city_name, city_population, city_tool, land_stroke, land_tool,
    listed_city_tools, named_or_counted, same_as_start,
};
use crate::geo::Point;
use crate::view::navigator::{Atlas, PageData};

const LAYER: &str = "Factions";
/// How far a click may be from its city: a marker's radius while the whole globe is shown.
const CLICK_KM: f64 = 200.0;

/// Which edits the files behind the map can take.
#[derive(Clone, Copy, Default)]
pub(super) struct Abilities {
    pub owners: bool,
    pub variants: bool,
    pub cities: bool,
    pub populations: bool,
    pub land: bool,
}

pub(super) struct Board {
    pub map: Map,
    pub regions: (Territory, Owners),
    pub coast: Option<Coast>,
    pub findings: Vec<Diagnostic>,
    pub abilities: Abilities,
    atlas: Atlas,
}

impl Board {
    /// A board whose edits go into the map's files.
    pub fn new(drawing: Option<Drawing>) -> Result<Self> {
        let drawing = drawing.filter(|found| found.land.is_some() || found.territory.is_some());
        let drawing = drawing.ok_or_else(|| {
            rules::FILE_MISSING
                .say("there is nothing to edit: no map with a readable mask or regions")
                .remedy("add --base with the game's folder, if the map uses the game's files")
        })?;
        let (regions, atlas) = navigator::laid_out(&drawing)?;
        let (coast, map) = (drawing.land.as_ref().map(Outlines::coast), drawing.map);
        let owners = map.side(Side::Defaults).is_some() && !regions.0.names.is_empty();
        let cities = map.city_list().is_some();
        let abilities = Abilities { owners, variants: owners, cities, ..Abilities::default() };
        Ok(Self { map, regions, coast, findings: Vec::new(), abilities, atlas })
    }

    /// Shows an edited version of the map.
    pub fn show(&mut self, map: &Map) {
        if self.abilities.owners {
            self.regions.1 = map.assignment().owners;
        }
        self.map = map.clone();
    }

    fn faction_choices(&self) -> Vec<[String; 2]> {
        self.map.factions().iter().map(|name| choice(name, name)).collect()
    }

    pub fn offer(&self) -> Offer {
        let mut tools = Vec::new();
        if self.abilities.owners {
            let mut factions = vec![same_as_start()];
            factions.extend(self.faction_choices());
            let hint = "Choose a faction, then click or drag over the regions that it gets.";
            let mut tool = Tool::new("owner", "Faction", Input::Paint, hint)
                .showing(LAYER, &[])
                .with(Field::new("faction", "Give to", "").among(factions));
            let mut starts = vec![choice("", "Default")];
            for variant in self.map.assignment().variants {
                starts.extend(variant.name.map(|name| choice(&name, &name)));
            }
            if self.abilities.variants && starts.len() > 1 {
                tool = tool.with(Field::new("variant", "Variant", "").among(starts));
            }
            tools.push(tool);
        }
        if self.abilities.cities {
            tools.push(city_tool(LAYER));
            tools.extend(listed_city_tools(LAYER));
        }
        if self.abilities.land {
            tools.push(land_tool(40, 128));
        }
        Offer { cell: ["region", "regions"], tools, ..Offer::default() }
    }

    pub fn view(&self) -> PageData {
        let mut navigator =
            navigator::navigator(&self.map, &self.regions, &self.atlas, &self.findings);
        // A card's form is asked for by the record's ID, and regions and cities have none.
        for kind in &mut navigator.kinds {
            for (index, record) in kind.records.iter_mut().enumerate() {
                if record.id.is_empty() {
                    record.id = (index + 1).to_string();
                }
            }
        }
        PageData::new(navigator)
    }

    /// The faction that owns each region, by default or in a variant.
    fn owners(&self, variant: &str) -> Vec<Option<String>> {
        let (mut owners, factions) =
            (self.regions.1.of(&self.regions.0.names), self.map.factions());
        let variants = self.map.assignment().variants;
        if let Some(found) = variants.iter().find(|found| found.name.as_deref() == Some(variant)) {
            for (owner, other) in owners.iter_mut().zip(found.owners.of(&self.regions.0.names)) {
                *owner = other.or(*owner);
            }
        }
        owners.into_iter().map(|slot| factions.get(slot? as usize).cloned()).collect()
    }

    /// The name that the game shows for a city of the list.
    fn shown(&self, name: &str) -> String {
        self.map.shown_names().get(name).copied().unwrap_or(name).to_owned()
    }

    pub fn form(&self, kind: &str, id: &str) -> Vec<Field> {
        let (index, mut fields) = (index_of(id), Vec::new());
        if kind == "Region" && self.abilities.owners {
            if let Some(owner) = self.owners("").get(index) {
                let mut factions = self.faction_choices();
                factions.extend(owner.is_none().then(|| choice("", "Nobody")));
                let owner = owner.clone().unwrap_or_default();
                fields.push(Field::new("faction", "Faction", owner).among(factions));
            }
        } else if kind == "City"
            && self.abilities.cities
            && let Some(city) = self.map.cities().get(index)
        {
            fields.push(Field::new("name", "Name", self.shown(&city.name)));
            if self.abilities.populations {
                fields.push(Field::new("population", "People", city.population));
            }
        }
        fields
    }

    pub fn handles(&self, gesture: &Gesture) -> Vec<Handle> {
        let (territory, size) = (&self.regions.0, self.atlas.cells.size());
        let mut handles = Vec::new();
        for city in self.map.cities() {
            let (point, region) = (city.point(), territory.labels.at(city.point()));
            if gesture.cells.iter().any(|cell| cell / 2 == region) {
                let at = [point.x * f64::from(size.width), point.y * f64::from(size.height)];
                handles.push(Handle { label: self.shown(&city.name), key: city.name, at });
            }
        }
        handles
    }

    fn give(&self, regions: &[usize], faction: &str, variant: &str) -> Change {
        let (owners, mut names, mut edits) = (self.owners(variant), Vec::new(), Vec::new());
        for &region in regions {
            let name = self.regions.0.names[region].as_str();
            if owners[region].as_deref() != Some(faction) && !names.contains(&name) {
                names.push(name);
                edits.push(Edit::GiveRegion {
                    region: name.to_owned(),
                    faction: faction.to_owned(),
                    variant: Some(variant.to_owned()).filter(|variant| !variant.is_empty()),
                });
            }
        }
        let within = if variant.is_empty() { String::new() } else { format!(" in {variant}") };
        change_of(
            format!("Give {} to {faction}{within}", named_or_counted(&names, "regions")),
            &edits,
        )
    }

    fn paint_owner(&self, gesture: &Gesture) -> Result<Change> {
        // A region's waters are not coloured, so a drag across them must not take it.
        let on_land = gesture.cells.iter().filter(|&&cell| cell % 2 == 0);
        let regions = Vec::from_iter(on_land.filter_map(|cell| self.regions.0.region_of(cell / 2)));
        let Some(&first) = regions.first() else {
            return Err(refusal("there is no region here").remedy("click the land of a region"));
        };
        let variant = gesture.text("variant");
        let faction = match gesture.text("faction") {
            "" => self.owners(variant).swap_remove(first).ok_or_else(|| {
                refusal("nobody owns the region where the drag starts").remedy("choose a faction")
            })?,
            name => name.to_owned(),
        };
        Ok(self.give(&regions, &faction, variant))
    }

    /// The longitude and the latitude at which a gesture puts a city.
    fn site(&self, gesture: &Gesture, name: &str) -> Result<(f64, f64)> {
        let (size, (territory, owners)) = (self.atlas.cells.size(), &self.regions);
        let [x, y] = *gesture.points.last().ok_or_else(|| refusal("the city has no place"))?;
        let (x, y) = (x / f64::from(size.width), y / f64::from(size.height));
        let (lon, lat) = wrapped(Point::new(x, y.clamp(0.0, 1.0))).lon_lat();
        // Check the place as it will be written.
        let [lon, lat] = [lon, lat].map(|degrees| (degrees * 100.0).round() / 100.0);
        let point = wrapped(Point::from_lon_lat(lon, lat));
        if self.coast.as_ref().is_some_and(|coast| !coast.is_land(Vector::at(point))) {
            let error = refusal(format!("{name} would stand on water, where no army can reach it"));
            return Err(error.remedy("put it on land"));
        } else if !territory.names.is_empty() && territory.owners_at(owners, [point])[0].is_none() {
            let error =
                refusal(format!("no faction owns this land, so the game would remove {name}"));
            return Err(error.remedy("give the region to a faction first"));
        }
        Ok((lon, lat))
    }

    /// The name of the city that was clicked.
    fn city_near(&self, gesture: &Gesture) -> Result<String> {
        let (size, [x, y]) =
            (self.atlas.cells.size(), gesture.points.last().copied().unwrap_or_default());
        let click = wrapped(Point::new(x / f64::from(size.width), y / f64::from(size.height)));
        let (mut nearest, mut reach) = (None, CLICK_KM);
        for city in self.map.cities() {
            let distance = city.point().km_to(click);
            if distance < reach {
                (nearest, reach) = (Some(city.name), distance);
            }
        }
        nearest.ok_or_else(|| refusal("there is no city here").remedy("click a city's marker"))
    }

    fn free_name(&self, gesture: &Gesture) -> Result<String> {
        let (name, shown) = (city_name(gesture)?, self.map.shown_names());
        check_name(&name)?;
        let cities = self.map.cities();
        if cities.iter().any(|city| shown.get(&*city.name).copied().unwrap_or(&city.name) == name) {
            let error = refusal(format!("there is a city `{name}` already"));
            return Err(error.remedy("type another name"));
        }
        Ok(name)
    }

    fn city_card(&self, gesture: &Gesture) -> Result<Change> {
        let city = self.map.cities().into_iter().nth(index_of(&gesture.id));
        let name = city.ok_or_else(|| refusal("there is no such city"))?.name;
        let old = self.shown(&name);
        let (title, edit) = if gesture.values.contains_key("population") {
            let population = city_population(gesture)?;
            (format!("Give {old} {population} people"), Edit::SetPopulation { name, population })
        } else if gesture.text("name") == old {
            return Ok(Change::default());
        } else {
            let shown = self.free_name(gesture)?;
            (format!("Rename {old} to {shown}"), Edit::RenameCity { name, shown })
        };
        Ok(change_of(title, &[edit]))
    }

    pub fn plan(&self, gesture: &Gesture) -> Result<Change> {
        let (title, edit) = match gesture.tool.as_str() {
            "owner" => return self.paint_owner(gesture),
            CARD if gesture.kind == "City" => return self.city_card(gesture),
            CARD if index_of(&gesture.id) < self.regions.0.names.len() => {
                return Ok(self.give(&[index_of(&gesture.id)], gesture.text("faction"), ""));
            }
            "city" => {
                let (name, population) = (self.free_name(gesture)?, city_population(gesture)?);
                let (lon, lat) = self.site(gesture, &name)?;
                (format!("Add the city {name}"), Edit::AddCity { name, population, lon, lat })
            }
            "move_city" => {
                let (name, shown) = (gesture.handle.clone(), self.shown(&gesture.handle));
                let (lon, lat) = self.site(gesture, &shown)?;
                (format!("Move {shown}"), Edit::MoveCity { name, lon, lat })
            }
            "remove_city" => {
                let name = self.city_near(gesture)?;
                (format!("Remove {}", self.shown(&name)), Edit::RemoveCity { name })
            }
            "land" => {
                let (title, stroke, is_land) = land_stroke(gesture, self.atlas.cells.size(), true);
                (title, Edit::Paint { stroke, is_land })
            }
            _ => return Err(refusal("this map has no such tool")),
        };
        Ok(change_of(title, &[edit]))
    }
}

/// The index of a record with one of the IDs that [`Board::view`] gives. No record has the index
/// of any other text.
fn index_of(id: &str) -> usize {
    id.parse::<usize>().unwrap_or(0).wrapping_sub(1)
}
