//! Checks that need the masks and the regions on the map: where cities stand, what can be reached.

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use super::names::is_active;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::path;
use crate::games::icbm::binary::{CellMap, LandingPairs, Territories};
use crate::games::icbm::borders::{Borders, Culprit, Graph, SNAP, Split, Territory, describe};
use crate::games::icbm::derive::land::LandPaths;
use crate::games::icbm::derive::pictures;
use crate::games::icbm::map::Side;
use crate::games::icbm::mask::{Coast, Outlines, Passable, globe};
use crate::games::icbm::rules;
use crate::games::icbm::sphere::{KM_PER_RADIAN, Vector};
use crate::games::icbm::syntax::Item;
use crate::games::icbm::text::regions::Owners;
use crate::order::{IntoMap, Order};
use crate::raster::{Color, Image, Labels, Surface};

/// Columns of the grid on which regions are laid out: the game's default.
const GRID_WIDTH: u32 = 4096;
/// The area in square kilometres from which a body of water counts as a sea, not a lake.
const SEA_AREA: f64 = 300_000.0;
/// The fraction of a generated file that may disagree with its sources before it counts as stale.
const STALE_SHARE: f64 = 0.1;
/// How many landing pairs are sampled to decide whether their file is stale.
const STALE_SAMPLES: usize = 500;

/// The names and colours of `Player` or `Terrain` entries.
fn palette<'a>(items: impl Iterator<Item = Item<'a>>) -> Vec<(String, Color)> {
    let named = |item: Item| Some((item.text(0)?.to_owned(), Color::from(item.colour()?)));
    items.filter_map(named).collect()
}

impl Checker<'_> {
    /// Loads the land and the regions, as [`Self::geography`] does before it checks them.
    pub(super) fn draw(&mut self) -> Result<()> {
        let land = self.mask("WaterMapLand", Passable::Land, self.options.land);
        self.drawing.land =
            land.or_else(|| self.mask("WaterMap", Passable::Water, self.options.ships));
        self.drawing.territory = self.territory()?;
        Ok(())
    }

    pub(super) fn geography(&mut self) -> Result<()> {
        let ships = self.mask("WaterMap", Passable::Water, self.options.ships);
        self.mask("WaterMapNoIce", Passable::Water, None);
        let land = self.mask("WaterMapLand", Passable::Land, self.options.land);
        self.terrain_picture();
        let territory = self.territory()?;
        (self.drawing.land, self.drawing.territory) =
            (land.clone().or(ships.clone()), territory.clone());
        let coast = land.as_ref().or(ships.as_ref()).map(Outlines::coast);
        self.cities(coast.as_ref(), territory.as_ref());
        let Some(ships) = ships else { return Ok(()) };
        self.seas(&ships)?;
        let (Some(land), Some(coast)) = (land, coast) else { return Ok(()) };
        let landings = self.landings(&ships, &land, &coast)?;
        if let Some((territory, owners)) = territory {
            self.reach(&LandPaths::new(&land, &territory)?, &territory, &owners, &landings);
        }
        Ok(())
    }

    /// Reads the file that an item names, with `suffix` added. A missing file is reported
    /// elsewhere.
    pub(super) fn read<T>(
        &mut self,
        item: Option<Item>,
        suffix: &str,
        parse: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Option<(T, String)> {
        let file = item?.text(0).filter(|file| !self.is_pending(file))?;
        let found = self.layers.file(&format!("{file}{suffix}")).ok()??;
        let soften = |error: Diagnostic| match error.code == rules::BINARY.code {
            true => Diagnostic { severity: Severity::Warning, ..error },
            false => error,
        };
        found
            .parse(parse)
            .map(|value| (value, found.label()))
            .map_err(|error| self.findings.push(soften(error)))
            .ok()
    }

    fn terrain_picture(&mut self) {
        let Some(entry) = self.map.entry("TerrainTypeMap") else { return };
        if let Some((picture, label)) = self.read(entry.part("Generate from"), "", Image::decode) {
            let faults = pictures::terrain_faults(&picture, &palette(entry.all("Terrain")));
            self.findings.extend(faults.into_iter().map(|fault| fault.in_file(&label)));
        }
    }

    /// The factions' territories in the picture that a build wrote for the game to make them from.
    fn painted_owners(&self, entry: Item, factions: &[(String, Color)]) -> Option<Labels> {
        let folder = path::split(entry.text(0)?).0;
        let picture = self.layers.file(&format!("{folder}/SRC/owners.png")).ok()??;
        let picture = picture.parse(Image::decode).ok()?;
        (factions.len() == self.map.players().len())
            .then(|| pictures::classify(&picture, factions, |_| true))
    }

    /// The regions on a grid and who owns them. In the simple form, each faction is a region.
    fn territory(&mut self) -> Result<Option<(Territory, Owners)>> {
        let (map, filed) = (self.map, self.border_files());
        let split = filed.as_ref().map(|borders| borders.split());
        split.iter().for_each(|split| self.border_faults(split));
        let Some(entry) = map.entry("OwnershipMap") else { return Ok(None) };
        if entry.part("MultiCountry").is_none() {
            let (names, factions) = (map.factions(), palette(entry.all("Player")));
            let owners = Owners(names.iter().cloned().zip(0..).into_map());
            let labels = match self.read(entry.part("Generate from"), "", Image::decode) {
                Some((picture, label)) => {
                    self.findings.extend(
                        pictures::ownership_faults(&picture, &factions)
                            .into_iter()
                            .map(|fault| fault.in_file(&label)),
                    );
                    (factions.len() == names.len())
                        .then(|| pictures::classify(&picture, &factions, |_| true))
                }
                None => self
                    .read(Some(entry), ".cmap", |cells| {
                        CellMap::read(cells)?.labels(|cell| cell.slot + 1)
                    })
                    .map(|read| read.0)
                    .or_else(|| self.painted_owners(entry, &factions)),
            };
            return Ok(labels.map(|labels| (Territory { names, labels }, owners)));
        }

        let regions: Vec<_> =
            map.regions().into_iter().filter(|region| !region.segments.is_empty()).collect();
        let names: Vec<_> = regions.iter().map(|region| region.name.clone()).collect();
        let given = self.options.borders.cloned().map(|borders| borders.named_by(&regions));
        let drawn = given.as_ref().or(filed.as_ref().filter(|_| map.side(Side::Centres).is_some()));
        let mut stored =
            self.read(entry.part("Ownership"), "", Territories::read).map(|read| read.0);
        if let (Some(file), Some(borders), Some(item)) =
            (&stored, drawn, entry.part("Ownership").filter(|_| !names.is_empty()))
        {
            let region_at = |point| names.get(file.region_at(point)? as usize);
            let mut centres = borders
                .centres
                .iter()
                .filter_map(|centre| Some((centre.point, centre.region.as_ref()?)));
            if let Some((place, name)) =
                centres.find(|&(point, name)| region_at(point) != Some(name))
            {
                let finding = self
                    .unpublishable(
                        rules::STALE,
                        format!(
                            "the generated territories do not have `{name}` at {}",
                            describe(place)
                        ),
                    )
                    .about("region", name)
                    .at_lon_lat(place.lon_lat());
                self.report(item, finding.remedy("run `GenerateSplit` and `GenerateOwnership` again, then all that follows them"));
                stored = None;
            }
        }
        // The game's file and our drawing differ along every border. So a comparison draws both
        // versions from their borders, although only one of them may have that file.
        if self.options.only_draws && drawn.is_some() {
            stored = None;
        }
        let territory = match (stored, drawn) {
            _ if names.is_empty() || map.side(Side::Defaults).is_none() => return Ok(None),
            (Some(file), _) => Territory { labels: file.labels()?, names },
            (None, Some(borders)) => {
                let split = split.filter(|_| drawn == filed.as_ref());
                split.unwrap_or_else(|| borders.split()).territory(names, globe(GRID_WIDTH)?)
            }
            (None, None) => return Ok(None),
        };
        Ok(Some((territory, map.assignment().owners)))
    }

    /// Checks the border drawing and the point-and-edge file, and returns that file's borders.
    fn border_files(&mut self) -> Option<Borders> {
        let map = self.map;
        let drawing = map.entry("ProcessBorders").and_then(|steps| steps.part("ReadSVG"));
        if let Some((graph, label)) = self.read(drawing, "", |svg| Graph::from_svg(svg, SNAP)) {
            let faults = Borders { graph, centres: Vec::new() }.split().faults();
            self.findings.extend(faults.into_iter().map(|(_, fault)| fault.in_file(&label)));
        }
        let (points, centres) = (map.side(Side::Points)?, map.side(Side::Centres));
        let (graph, faults) = Graph::read(points.root());
        self.findings.extend(faults);
        Some(Borders::numbered(graph, centres).ok()?.named_by(&map.regions()))
    }

    /// Reports faults that would break `GenerateSplit`, at their lines in the border files.
    fn border_faults(&mut self, split: &Split) {
        let Some(points) = self.map.side(Side::Points) else { return };
        let centres = self.map.side(Side::Centres);
        let point_lines: Vec<_> = points.root().all("P").collect();
        for (culprit, fault) in split.faults() {
            let item = match culprit {
                Culprit::Point(point) => point_lines.get(point as usize).copied(),
                Culprit::Centre(centre) => {
                    centres.and_then(|file| file.root().all("Point").nth(centre))
                }
                Culprit::Crossing(_) => None,
            };
            self.findings.push(item.map_or_else(
                || fault.clone().in_file(&points.page().label),
                |item| item.locate(fault.clone()),
            ));
        }
    }

    pub(super) fn cities(&mut self, land: Option<&Coast>, territory: Option<&(Territory, Owners)>) {
        let (map, cities) = (self.map, self.map.cities());
        let (Some(list), Some(entry)) = (map.city_list(), map.entry("Cities")) else { return };
        let will_move =
            entry.part("relocate").is_some_and(|relocate| relocate.part("generate").is_some());
        let slots = territory.map(|(territory, owners)| {
            territory.owners_at(owners, cities.iter().map(|city| city.point()))
        });
        for (nth, (city, row)) in cities.iter().zip(&list.rows).enumerate() {
            let (place, name) = (Vector::at(city.point()), &city.name);
            if let Some(land) = land.filter(|land| !will_move && !land.is_land(place)) {
                let km = land.nearest(place).map(|shore| {
                    format!(", {:.1} km from land", shore.angle(place) * KM_PER_RADIAN)
                });
                let finding = rules::CITY_ON_WATER
                    .say(format!("`{name}` stands on water{}", km.unwrap_or_default()))
                    .about("city", name)
                    .at_lon_lat(city.point().lon_lat());
                self.findings.push(list.page.locate(row.span.start, finding));
            }
            if let Some((territory, _)) =
                territory.filter(|_| slots.as_ref().is_some_and(|slots| slots[nth].is_none()))
            {
                let ground =
                    territory.region_near(city.point()).map_or("no region".to_owned(), |region| {
                        format!("`{}`, which nobody owns", territory.names[region])
                    });
                self.findings.push(
                    list.page.locate(
                        row.span.start,
                        rules::CITY_NEUTRAL
                            .say(format!("`{name}` is in {ground}, so the game removes it"))
                            .about("city", name)
                            .at_lon_lat(city.point().lon_lat()),
                    ),
                );
            }
        }
        let Some(slots) = slots else { return };
        for (slot, player) in (0..).zip(map.players()).filter(|(_, player)| !is_active(*player)) {
            if slots.contains(&Some(slot)) {
                let name = player.text(0).unwrap_or_default();
                let message = format!("`{name}` is not active, so the game removes its cities");
                let finding = rules::CITY_NEUTRAL.say_as(Severity::Info, message);
                self.report(
                    player,
                    finding.remedy("give its regions to another faction to keep them"),
                );
            }
        }
        for (slot, player) in (0..).zip(map.players()).filter(|(_, player)| is_active(*player)) {
            let (count, name) = (
                slots.iter().filter(|&&owner| owner == Some(slot)).count(),
                player.text(0).unwrap_or_default(),
            );
            if count == 0 {
                self.report(
                    player,
                    rules::FACTION_EMPTY.say(format!("faction `{name}` starts with no city")),
                );
            }
            if let Some(limit) = entry
                .part("MaxPerPlayer")
                .filter(|limit| limit.number(0).is_some_and(|most| count as f64 > most))
            {
                self.report(
                    limit,
                    rules::CITIES_THINNED
                        .say(format!("`{name}` has {count} cities, so the game removes some"))
                        .about("faction", name),
                );
            }
        }
    }

    fn seas(&mut self, ships: &Outlines) -> Result<()> {
        let size = globe(ships.width())?;
        let mut seas =
            ships.land(size).map(|land| u32::from(land == 0)).list_pieces(Surface::Globe);
        seas.order_by(|a, b| b.area.total_cmp(&a.area));
        for (sea, entry) in seas
            .iter()
            .skip(1)
            .filter(|sea| sea.area >= SEA_AREA)
            .zip(self.map.entry("WaterMap").iter().cycle())
        {
            let (lon, lat) = size.center(sea.x, sea.y).lon_lat();
            let place = format!(
                "{:.2}° {}, {:.2}° {}",
                lat.abs(),
                if lat < 0.0 { "south" } else { "north" },
                lon.abs(),
                if lon < 0.0 { "west" } else { "east" }
            );
            self.report(
                *entry,
                rules::SEA_CUT_OFF.say(format!(
                    "{:.0} square km of water have no way to the ocean; their northern end is at {place}",
                    sea.area
                )).about("sea", format!("{lon:.0},{lat:.0}")).at_lon_lat((lon, lat)),
            );
        }
        Ok(())
    }

    /// The map's landing pairs if they fit its masks. Otherwise they are computed.
    fn landings(
        &mut self,
        ships: &Outlines,
        land: &Outlines,
        coast: &Coast,
    ) -> Result<LandingPairs> {
        let entry = self.map.entry("LandingPairs").filter(|entry| entry.part("generate").is_none());
        if let (Some((stored, _)), Some(entry)) = (self.read(entry, "", LandingPairs::read), entry)
        {
            let sample: Vec<_> =
                stored.pairs().step_by(stored.pairs().count() / STALE_SAMPLES + 1).collect();
            let afloat =
                sample.iter().filter(|pair| !coast.is_land(Vector::at(pair.land.point()))).count();
            if afloat as f64 <= STALE_SHARE * sample.len() as f64 {
                return Ok(stored);
            }
            let finding = self.unpublishable(
                rules::STALE,
                format!("{}% of the landing pairs land on water", 100 * afloat / sample.len()),
            );
            self.report(entry, finding);
        }
        match self.options.landings {
            Some(known) => Ok(known.clone()),
            None => LandingPairs::build(ships, land, self.map.number("BOARD_TOLERANCE")),
        }
    }

    fn reach(
        &mut self,
        land: &LandPaths,
        territory: &Territory,
        owners: &Owners,
        landings: &LandingPairs,
    ) {
        let (ocean, slots) = (landings.ocean(), owners.of(&territory.names));
        let ashore = landings.pairs().filter(|pair| Some(pair.sea.body) == ocean);
        let beaches: BTreeSet<_> =
            ashore.filter_map(|pair| territory.region_at(pair.land.point())).collect();
        for (slot, player) in (0..)
            .zip(self.map.players())
            .filter(|&(slot, player)| is_active(player) && slots.contains(&Some(slot)))
        {
            if ocean.is_some() && beaches.iter().all(|&region| slots[region] != Some(slot)) {
                let message = format!(
                    "faction `{}` has no coast on the ocean",
                    player.text(0).unwrap_or_default()
                );
                self.report(player, rules::NO_SEA_ACCESS.say(message));
            }
        }

        // Armies can reach every beach and walk on from there. If there is no beach, start from the
        // largest region.
        let (mut reached, mut next): (BTreeSet<u32>, Vec<u32>) =
            (BTreeSet::new(), beaches.iter().map(|&region| region as u32 + 1).collect());
        let areas = land.0.labels.areas(Surface::Globe);
        next.extend(
            areas
                .iter()
                .filter(|area| *area.0 > 0)
                .max_by(|a, b| a.1.total_cmp(b.1))
                .map(|area| *area.0),
        );
        let mut neighbours = BTreeMap::<u32, Vec<u32>>::new();
        for (a, b) in land.0.labels.borders(Surface::Globe).into_keys().filter(|&(a, _)| a > 0) {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }
        while let Some(label) = next.pop() {
            next.extend(
                neighbours.get(&label).filter(|_| !reached.contains(&label)).into_iter().flatten(),
            );
            reached.insert(label);
        }
        let lines = [self.map.region_lines(), self.map.players()].concat();
        let lines =
            lines.into_iter().rev().filter_map(|line| Some((line.text(0)?, line))).into_map();
        for (label, name) in
            (1..).zip(&territory.names).filter(|(label, _)| !reached.contains(label))
        {
            let why = if areas.contains_key(&label) {
                "no landing place and no way in by land"
            } else {
                "no land"
            };
            if let Some(&line) = lines.get(name.as_str()) {
                self.report(
                    line,
                    rules::UNREACHABLE
                        .say(format!("no army can reach `{name}`: it has {why}"))
                        .about("region", name),
                );
            }
        }
    }
}
