//! Reads a table of places against a world.

use std::collections::BTreeMap;

use super::columns::{self, Kind, OTHER_END, OTHER_VALUES, Terrains, WHERE};
use super::features::{Feature, TOP_LEVEL, WrittenRow, not_applied};
use super::locate::{Locator, cover_word};
use super::model::{Cells, Given, Parts, Places};
use super::positions::Footing;
use super::straits;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::sheet::{self, Column, Form, Setting};
use crate::files::{Cell, Table};
use crate::world::{Cover, Frame, check_name};

/// An exported table shows the IDs in this column, which is ignored when the table is read.
pub(super) const ID_NOTE: &str = "#id";

fn wrong_value(message: String, remedy: impl Into<String>) -> Diagnostic {
    Diagnostic::error("TABLE_VALUE", message).remedy(remedy)
}

/// For each row with a position, by its kind and that position: the serial of the place that it is
/// about, after those of earlier places that are gone. If one of those returns, so does the row.
pub(crate) type RowSerials = BTreeMap<String, Vec<u32>>;

struct Reader<'a> {
    /// As the last build found them, and as this one has.
    serials: (RowSerials, &'a mut RowSerials),
    locator: Locator<'a>,
    columns: Vec<Column>,
    places: Places,
    findings: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn kind(&self, row: usize) -> Result<Kind> {
        let (words, table) = (Kind::ALL.map(Kind::word), self.locator.table);
        let remedy = format!("write one of: {}", words.join(", "));
        let Some(column) = self.locator.filled(row, "kind") else {
            return Err(wrong_value("the row has no `kind`".into(), remedy));
        };
        let text = table.rows[row][column].to_string();
        Kind::ALL.into_iter().find(|kind| kind.word().eq_ignore_ascii_case(&text)).ok_or_else(
            || {
                table
                    .problem(row, column, "is not a kind of place")
                    .remedy(remedy)
                    .suggest(&text, words)
            },
        )
    }

    /// The tag of the country with this tag or name.
    fn tag(&self, text: &str) -> Result<String> {
        let (countries, lower) = (&self.locator.world.names.countries, text.to_lowercase());
        let by_tag = countries.iter().find(|country| country.tag.eq_ignore_ascii_case(text));
        let by_name = || countries.iter().find(|country| country.name.to_lowercase() == lower);
        if let Some(country) = by_tag.or_else(by_name) {
            return Ok(country.tag.clone());
        }
        let tags: Vec<_> = countries.iter().map(|country| country.tag.as_str()).collect();
        let remedy =
            format!("write `none`, or a tag such as {}", tags[..tags.len().min(20)].join(", "));
        let names = countries.iter().map(|country| country.name.as_str());
        let error = wrong_value(format!("the world has no country `{text}`"), remedy);
        Err(error.suggest(text, tags.iter().copied().chain(names)))
    }

    /// The index of the state with this ID or name. Its made-up name counts too.
    fn state(&self, text: &str) -> Result<usize> {
        let (made_up, mut names) = (&self.locator.world.names.states, Vec::new());
        for (&index, cells) in &self.places.states {
            names.extend(cells.get("name").and_then(|name| Some((name.setting.word()?, index))));
        }
        names.extend(made_up.iter().map(String::as_str).zip(0..));
        let by_id = text.parse::<usize>().ok().filter(|id| (1..=made_up.len()).contains(id));
        let exact = names.iter().find(|name| name.0 == text).map(|name| name.1);
        let alike = || names.iter().find(|name| name.0.to_lowercase() == text.to_lowercase());
        exact.or(by_id.map(|id| id - 1)).or_else(|| Some(alike()?.1)).ok_or_else(|| {
            let remedy = format!("write a state's name, or its ID from 1 to {}", made_up.len());
            wrong_value(format!("the world has no state `{text}`"), remedy)
                .suggest(text, names.iter().map(|name| name.0))
        })
    }

    fn cells(&self, row: usize, kind: Kind) -> Result<Cells> {
        let Locator { table, headings, .. } = self.locator;
        let mut settings = table.settings(row, headings, &self.columns)?;
        for (column, heading) in headings.iter().enumerate() {
            if heading.starts_with('#') && heading != ID_NOTE {
                let note = table.setting(row, column, Form::Text)?;
                settings.extend(note.map(|note| (heading.clone(), note)));
            }
        }
        let mut cells = Cells::new();
        for (heading, mut setting) in settings {
            if !kind.has(&heading) {
                let remedy = match kind {
                    _ if sheet::column_of(&OTHER_VALUES, &heading).is_some() => "clear the cell",
                    Kind::Province => "put it in a row whose `kind` is state",
                    Kind::State => "put it in a row whose `kind` is province",
                    _ => "clear the cell",
                };
                return Err(wrong_value(format!("a {} has no `{heading}`", kind.word()), remedy));
            }
            match (heading.as_str(), &mut setting) {
                ("name" | "adjective", Setting::Text(name)) => check_name(name)?,
                ("owner" | "controller", Setting::Words(tags)) if !tags.is_empty() => {
                    tags[0] = self.tag(&tags[0])?;
                }
                ("cores" | "claims", Setting::Words(tags)) => {
                    tags.iter_mut().for_each(|tag| tag.make_ascii_uppercase());
                }
                _ => {}
            }
            cells.insert(heading, Given { setting, line: table.lines[row] });
        }
        Ok(cells)
    }

    fn strait(&mut self, row: usize, cells: Cells) -> Result<()> {
        let find = |columns| self.locator.find(row, columns, Kind::Strait, Some(Cover::Land));
        let (ends @ [from, to], world) = ([find(WHERE)?, find(OTHER_END)?], self.locator.world);
        let places = &mut self.places;
        if places.strait_rows.iter().any(|other| [ends, [to, from]].contains(&other.0)) {
            let [from, to] = ends.map(|id| world.province(id));
            let message = format!("an earlier row is about the strait of {from} and {to} too");
            return Err(wrong_value(message, "keep one of the rows"));
        }
        if cells.get("impassable").is_some_and(|given| given.setting.is_yes()) {
            places.straits.forbidden.push(straits::forbidden(world, ends)?);
        } else {
            places.straits.added.push(straits::added(world, ends)?);
        }
        places.strait_rows.push((ends, cells));
        Ok(())
    }

    /// The province that some columns of a feature's row name, unless it is under water now, or was
    /// water and is land.
    fn anchor(&mut self, row: usize, kind: Kind, columns: [&str; 5]) -> Result<Option<u32>> {
        let (found, world) = (self.locator.find(row, columns, kind, None)?, self.locator.world);
        let first = self.serials.0.get(&self.key(row, kind, columns)).and_then(|all| all.first());
        let gone = world.provinces.retired.iter().find(|retired| Some(&retired.0) == first);
        let wanted = match kind.is_supply() || kind == Kind::Building {
            true => Some(Cover::Land),
            false => gone.map(|retired| retired.1),
        };
        let id = self.stay(row, kind, columns, found, wanted);
        let cover = world.provinces.get(id).cover;
        if wanted.is_none_or(|wanted| wanted == cover) {
            return Ok(Some(id));
        }
        let cause = format!("its place is {}, in {}", cover_word(cover), world.province(id));
        let warning = not_applied(&cause, "move the row, or delete it");
        self.findings.push(self.places.at(self.locator.table.lines[row], warning));
        Ok(None)
    }

    /// The name and the number of the model that a row moves.
    fn model(kind: Kind, cells: &Cells) -> Result<(String, u32)> {
        let text = cells.get("type").and_then(|given| given.setting.word()).unwrap_or_default();
        let (name, number) = text.split_once(' ').unwrap_or((text, "1"));
        match number.trim().parse::<u32>() {
            Ok(number @ 1..) if !name.is_empty() => {
                Ok((name.to_lowercase().trim_end_matches("_spawn").to_owned(), number))
            }
            _ => Err(wrong_value(
                format!("the `type` of a {} cannot be `{text}`", kind.word()),
                "write one word, and perhaps a number from 1, as in `arms_factory 2`",
            )),
        }
    }

    /// Keeps a row as it is, for the command `places`.
    fn keep_written(&mut self, row: usize, kind: Kind) {
        let Locator { table, headings, .. } = self.locator;
        let mut written = WrittenRow::new();
        for (heading, cell) in headings.iter().zip(&table.rows[row]) {
            if *cell != Cell::Empty && heading != "kind" && heading != ID_NOTE {
                written.insert(heading.clone(), cell.to_string());
            }
        }
        self.places.written_rows.push((kind, written));
    }

    /// Reads a row that names a region or a country.
    fn group(&mut self, row: usize, kind: Kind, cells: Cells) -> Result<()> {
        let world = self.locator.world;
        let refused = if kind == Kind::Region { &WHERE[..1] } else { &WHERE[..] };
        if let Some(name) = refused.iter().find(|name| self.locator.filled(row, name).is_some()) {
            return Err(wrong_value(
                format!("a {} has no `{name}`", kind.word()),
                "clear the cell",
            ));
        }
        let earlier = if kind == Kind::Region {
            let province = self.locator.find(row, WHERE, kind, None)?;
            let id = self.stay(row, kind, WHERE, Footing::Region.holder(world, province), None);
            self.places.regions.insert(id as usize - 1, cells)
        } else {
            let tag = cells.get("owner").and_then(|given| given.setting.word());
            let index = world.names.countries.iter().position(|known| Some(&*known.tag) == tag);
            let index = index.ok_or_else(|| {
                wrong_value(
                    "the row does not say which country".into(),
                    "put its tag under `owner`",
                )
            })?;
            self.places.countries.insert(index, cells)
        };
        match earlier.and_then(|cells| cells.into_values().next()) {
            Some(Given { line, .. }) => {
                let message = format!("line {line} is about this {} too", kind.word());
                Err(wrong_value(message, "keep one of the rows"))
            }
            None => Ok(()),
        }
    }

    fn feature(&mut self, row: usize, kind: Kind, cells: &Cells) -> Result<()> {
        let table = self.locator.table;
        let levels = (0, if kind == Kind::Railway { TOP_LEVEL } else { 1 });
        let level = match cells.get("level") {
            Some(given) => self.places.amount("level", given, levels, self.findings),
            None => 1,
        };
        let (mut name, mut number, mut at) = (String::new(), 1, (0, 0));
        if kind.is_model() {
            (name, number) = Self::model(kind, cells)?;
            let pixel = self.locator.pixel(row, OTHER_END)?.or(self.locator.pixel(row, WHERE)?);
            at = pixel.ok_or_else(|| {
                let message = "the row does not say where its model stands".to_owned();
                wrong_value(message, "fill in `to_x` and `to_y`")
            })?;
        }
        let from = self.anchor(row, kind, WHERE)?;
        let to = if kind == Kind::Railway { self.anchor(row, kind, OTHER_END)? } else { from };
        if let Some((from, to)) = from.zip(to) {
            let (line, provinces) = (table.lines[row], [from, to]);
            self.places.features.push(Feature { kind, line, provinces, level, name, number, at });
        }
        Ok(())
    }

    /// What the lock knows the position in some columns of a row by.
    fn key(&self, row: usize, kind: Kind, columns: [&str; 5]) -> String {
        let (table, mut key) = (self.locator.table, kind.word().to_owned());
        for (name, heading) in WHERE[1..].iter().zip(&columns[1..]) {
            let number = self.locator.filled(row, heading).map(|column| table.number(row, column));
            key.extend(number.and_then(Result::ok).map(|number| format!(" {name}={number}")));
        }
        key
    }

    /// The ID of the place that some columns of a row were about in the last build, if that is still
    /// on the map. Otherwise it is the place `found` at their position.
    fn stay(
        &mut self,
        row: usize,
        kind: Kind,
        columns: [&str; 5],
        found: u32,
        wanted: Option<Cover>,
    ) -> u32 {
        let Locator { table, world, .. } = self.locator;
        if self.locator.filled(row, columns[0]).is_some() {
            return found;
        }
        let key = self.key(row, kind, columns);
        let (states, provinces) = (&world.politics.states, &world.provinces.list);
        let serial = |id: u32| match kind {
            Kind::State => states[id as usize - 1].serial,
            Kind::Region => world.politics.regions[id as usize - 1].serial,
            _ => provinces[id as usize - 1].serial,
        };
        let fits = |id: u32| {
            kind == Kind::State || wanted.is_none_or(|cover| world.provinces.get(id).cover == cover)
        };
        let count = match kind {
            Kind::State => states.len(),
            Kind::Region => world.politics.regions.len(),
            _ => provinces.len(),
        };
        let (mut id, mut known) = (found, Vec::new());
        for &old in self.serials.0.get(&key).into_iter().flatten() {
            let mut ids = std::iter::once(found).chain(1..=count as u32);
            if let Some(present) = ids.find(|&id| serial(id) == old && fits(id)) {
                id = present;
                break;
            }
            known.push(old);
        }
        if id != found {
            let [old, found] = [id, found].map(|id| match kind {
                Kind::State => world.state(id as usize - 1),
                Kind::Region => Footing::Region.holder_name(world, id),
                _ => world.province(id),
            });
            let message =
                format!("this row stays with {old}, though its position is now in {found}");
            let note = Diagnostic::info("PLACE_LEFT_PIXEL", message)
                .remedy("give the row another position, in the place that you mean");
            self.findings.push(self.places.at(table.lines[row], note));
        }
        known.extend(fits(id).then(|| serial(id)));
        self.serials.1.insert(key, known);
        id
    }

    fn row(&mut self, row: usize) -> Result<()> {
        let (kind, world) = (self.kind(row)?, self.locator.world);
        let cells = self.cells(row, kind)?;
        if kind == Kind::Strait {
            return self.strait(row, cells);
        }
        let refused = match kind {
            Kind::Railway => &OTHER_END[..0],
            _ if kind.is_model() => &OTHER_END[..1],
            _ => &OTHER_END[..],
        };
        if let Some(end) = refused.iter().find(|end| self.locator.filled(row, end).is_some()) {
            return Err(wrong_value(format!("a {} has no `{end}`", kind.word()), "clear the cell"));
        } else if kind.is_supply() || kind.is_model() {
            self.keep_written(row, kind);
            return self.feature(row, kind, &cells);
        } else if matches!(kind, Kind::Region | Kind::Country) {
            self.keep_written(row, kind);
            return self.group(row, kind, cells);
        }
        let wanted = match kind {
            Kind::Sea => Some(Cover::Sea),
            Kind::Lake => Some(Cover::Lake),
            Kind::Province if cells.keys().all(|heading| Kind::Sea.has(heading)) => None,
            _ => Some(Cover::Land),
        };
        let found = self.locator.find(row, WHERE, kind, wanted)?;
        let id = self.stay(row, kind, WHERE, found, wanted);
        if wanted.is_none()
            && let cover @ (Cover::Sea | Cover::Lake) = world.provinces.get(id).cover
        {
            // New water may have covered the pixel since the row was written.
            let message = format!("{} is {}", world.province(id), cover_word(cover));
            let warning = Diagnostic::warning("PLACE_ON_WATER", message)
                .remedy("move the row to land, or make its `kind` sea or lake");
            self.findings.push(self.places.at(self.locator.table.lines[row], warning));
        }
        let (known, name) = match kind {
            Kind::State => {
                let index = id as usize - 1;
                (self.places.states.entry(index).or_default(), world.state(index))
            }
            _ => (self.places.provinces.entry(id).or_default(), world.province(id)),
        };
        for (heading, given) in cells {
            let earlier = known.entry(heading.clone()).or_insert_with(|| given.clone());
            if earlier.setting != given.setting && !heading.starts_with('#') {
                let message = format!(
                    "line {} is about {name} too, and its `{heading}` is `{}`",
                    earlier.line, earlier.setting
                );
                return Err(wrong_value(message, "keep one of the two values, or move one row"));
            }
        }
        Ok(())
    }

    /// Works out what depends on several rows: the provinces of each state, and so their terrain.
    fn connect(&mut self) {
        let (world, terrains) = (self.locator.world, Terrains::new());
        let mut state_of = self.locator.state_of.clone();
        for (&id, cells) in &self.places.provinces {
            let Some(given) = cells.get("state") else { continue };
            match self.state(given.setting.word().unwrap_or_default()) {
                Ok(index) => _ = state_of.insert(id, index),
                Err(error) => self.findings.push(self.places.at(given.line, error)),
            }
        }
        let places = &mut self.places;
        places.state_of = state_of;
        for (id, province) in world.provinces.iter() {
            let name = places.of_province(id, "name").and_then(|name| name.setting.word());
            if name.is_some_and(|name| name != world.names.provinces[id as usize - 1]) {
                places.renamed.insert(id);
            }
            let Some(given) = places.inherited(id, "terrain") else { continue };
            match terrains.ground(&given.setting.to_string(), province) {
                Ok(ground) => places.terrains.extend(ground.map(|ground| (id, ground))),
                Err(error) => self.findings.push(places.at(given.line, error)),
            }
        }
        for id in places.straits.added.iter().flat_map(|strait| [strait.from, strait.to]) {
            if let Some(given) = places.closing(id) {
                let cause =
                    format!("{} is impassable, but a row adds a strait to it", world.province(id));
                self.findings.push(places.refusal(given.line, cause, "take out one of the two"));
            }
        }
    }
}

/// The names of the columns, which tell a table's header row from title rows above it.
pub(crate) fn headings() -> Vec<&'static str> {
    columns::all().into_iter().map(|column| column.0).collect()
}

/// Finds the place of each row, and adds the rows' errors to `findings`. `serials` has the places
/// of the last build, and gets the present ones.
pub(crate) fn read(
    table: &Table,
    file: &str,
    frame: &Frame,
    world: Parts,
    serials: &mut RowSerials,
    findings: &mut Vec<Diagnostic>,
) -> Places {
    let (headings, known, earlier) = (table.headings(), columns::all(), findings.len());
    let places = Places { file: file.to_owned(), ..Places::default() };
    for (column, heading) in headings.iter().enumerate() {
        if let Some(row) = table.rows.iter().position(|row| row[column] != Cell::Empty)
            && let Some(mut error) = sheet::unknown_column(&known, heading, "a place")
        {
            error.severity = Severity::Error;
            findings.push(places.at(table.lines[row], error));
        }
    }
    if !table.rows.is_empty() && !headings.iter().any(|heading| heading == "kind") {
        let error = Diagnostic::error("TABLE_COLUMN", "there is no column `kind`");
        findings.push(error.remedy("add it, with province or state in each row").in_file(file));
    }
    if findings.len() > earlier {
        return places;
    }
    let state_of = world.states_by_province();
    let locator = Locator { table, headings: &headings, frame, world, state_of: &state_of };
    let serials = (std::mem::take(serials), serials);
    let mut reader = Reader { serials, locator, columns: columns::values(), places, findings };
    for (row, &line) in table.lines.iter().enumerate() {
        // A row that starts with `#` is switched off.
        let is_off =
            !headings[0].starts_with('#') && table.rows[row][0].to_string().starts_with('#');
        if !is_off && let Err(error) = reader.row(row) {
            reader.findings.push(reader.places.at(line, error));
        }
    }
    reader.connect();
    reader.places
}
