//! A table of places over a world, in each game.

mod refusals;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Project, Run, number, numbers};

/// Two lands with a narrow channel between them, and an island further off.
const WORLD: &str = r#"
local export = require "export"
local function box(left, top, right, bottom)
  return { { left, top }, { right, top }, { right, bottom }, { left, bottom } }
end
local world = require("world").declare {
  width = 256, height = 256, seed = 3, rivers = { count = 4 },
  crop = { north = 55, south = 20 },
  land = { polygons = { box(20, 30, 130, 170), box(138, 30, 230, 170), box(40, 195, 90, 230) } },
  countries = { { tag = "AUR", name = "Aurelia" }, { tag = "BOR", name = "Borea" }, { tag = "CAL" } },
  places = "SRC/places.csv",
}
step("facts", { world.made_up }, function(parts)
  local politics = parts.politics
  out.write("facts.json", require("json").encode {
    provinces = parts.provinces:list(), states = politics:states(), cities = politics:cities(),
    countries = politics:countries(), names = parts.names:lists(),
  })
end)
export.hoi4 { world = world, name = "N", folder = "hoi4" }
export.eu4 { world = world, name = "N", folder = "eu4" }
export.icbm { world = world, name = "N", folder = "icbm" }
"#;
const TAGS: [&str; 3] = ["AUR", "BOR", "CAL"];

type Tree = BTreeMap<String, Vec<u8>>;

/// The made-up world, from which the tests choose their places. Everything counts from 1.
struct World {
    project: Project,
    facts: Value,
}

impl World {
    fn new(recipe: &str) -> Self {
        let project = Project::new();
        project.write("build.lua", recipe).write("SRC/places.csv", "");
        project.run(&["build.lua", "facts", "--out", "facts"]).ok();
        let facts = serde_json::from_str(&project.read("facts/facts.json")).unwrap();
        Self { project, facts }
    }

    fn states(&self) -> impl Iterator<Item = usize> {
        1..=self.facts["states"].as_array().unwrap().len()
    }

    fn members(&self, state: usize) -> Vec<usize> {
        numbers(&self.facts["states"][state - 1]["provinces"])
    }

    fn neighbors(&self, id: usize) -> Vec<usize> {
        numbers(&self.facts["provinces"][id - 1]["neighbors"])
    }

    fn owner(&self, state: usize) -> &'static str {
        TAGS[number(&self.facts["states"][state - 1]["country"]) - 1]
    }

    fn seat(&self, state: usize) -> usize {
        let city = number(&self.facts["states"][state - 1]["capital"]);
        number(&self.facts["cities"][city - 1]["province"])
    }

    fn capital(&self, tag: &str) -> usize {
        number(
            &self.facts["countries"][TAGS.iter().position(|&known| known == tag).unwrap()]["capital"],
        )
    }

    /// The states of several provinces that are no capitals.
    fn ordinary(&self) -> Vec<usize> {
        let is_ordinary = |&state: &usize| self.capital(self.owner(state)) != state;
        self.states().filter(is_ordinary).filter(|&state| self.members(state).len() > 2).collect()
    }

    fn pixel(&self, id: usize) -> String {
        let province = &self.facts["provinces"][id - 1];
        format!("{},{}", province["x"], province["y"])
    }

    /// Whether a state's other provinces stay joined without this one.
    fn can_spare(&self, state: usize, id: usize) -> bool {
        let mut rest = self.members(state);
        rest.retain(|&other| other != id);
        let mut pending = Vec::from_iter(rest.pop());
        while let Some(next) = pending.pop() {
            pending.extend(rest.extract_if(.., |other| self.neighbors(next).contains(other)));
        }
        rest.is_empty()
    }

    /// An ordinary state, a province that it can spare, and a foreign state that touches this.
    fn border(&self, taken: &[usize]) -> (usize, usize, usize) {
        for state in self.ordinary().into_iter().filter(|state| !taken.contains(state)) {
            for id in self.members(state).into_iter().filter(|&id| self.can_spare(state, id)) {
                let touches = |other: usize| {
                    self.neighbors(id).iter().any(|id| self.members(other).contains(id))
                };
                let mut others = self.states().filter(|other| !taken.contains(other));
                if let Some(other) =
                    others.find(|&other| self.owner(other) != self.owner(state) && touches(other))
                {
                    return (state, id, other);
                }
            }
        }
        panic!("the world has no such border");
    }

    fn build(&self, table: &str, steps: &[&str]) -> Run {
        self.project.write("SRC/places.csv", table);
        self.project.run(&[&["build.lua", "--out", "out"], steps].concat())
    }

    fn lock(&self) -> String {
        let mut files = self.project.tree("world-lock").into_iter();
        String::from_utf8(files.find(|file| !file.0.ends_with(".ids.txt")).unwrap().1).unwrap()
    }

    fn state_file(&self, state: usize) -> String {
        self.project.read(&format!("out/hoi4/history/states/{state}-State.txt"))
    }

    fn history(&self, id: usize) -> String {
        self.project.read(&format!("out/eu4/history/provinces/{id} - Province.txt"))
    }

    /// Checks that the written table builds the present mods, byte for byte.
    fn expect_round_trip(&self) {
        let before = self.project.tree("out");
        self.project.run(&["places", "build.lua", "--force"]).ok();
        self.project.run(&["build.lua", "--out", "out"]).ok();
        assert_eq!(changed(&before, &self.project.tree("out")), [""; 0]);
    }
}

fn changed<'a>(old: &'a Tree, new: &Tree) -> Vec<&'a str> {
    assert!(old.keys().eq(new.keys()));
    old.iter().filter(|(path, bytes)| new[*path] != **bytes).map(|file| file.0.as_str()).collect()
}

#[track_caller]
fn expect_all(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// A table from rows that are written as `heading=cell|heading=cell`. `at` stands for `x` and `y`.
fn table(rows: &[String]) -> String {
    let cells = |row: &String| -> BTreeMap<String, String> {
        let pairs = row.split('|').map(|cell| cell.split_once('=').unwrap());
        pairs.map(|(heading, cell)| (heading.to_owned(), cell.to_owned())).collect()
    };
    let mut rows: Vec<_> = rows.iter().map(cells).collect();
    for row in &mut rows {
        if let Some(pixel) = row.remove("at") {
            row.extend(
                ["x", "y"].map(String::from).into_iter().zip(pixel.split(',').map(String::from)),
            );
        }
    }
    let mut headings = vec!["kind"];
    for heading in rows.iter().flat_map(BTreeMap::keys) {
        if !headings.contains(&heading.as_str()) {
            headings.push(heading);
        }
    }
    let mut text = headings.join(",") + "\n";
    for row in &rows {
        let cells: Vec<_> =
            headings.iter().map(|&name| row.get(name).map_or("", String::as_str)).collect();
        text += &(cells.join(",") + "\n");
    }
    text
}

#[test]
fn rows_reach_every_game_and_the_written_table_changes_nothing() {
    let world = World::new(WORLD);
    let project = &world.project;
    assert_eq!(world.build("", &[]).ok().faults(), [""; 0]);
    let (made_up, lock) = (project.tree("out"), world.lock());
    world.expect_round_trip();

    // One state's values change that state's files, and no other's.
    let (giver, given, taker) = world.border(&[]);
    let mut free = world.ordinary();
    free.retain(|state| ![giver, taker].contains(state));
    let [rich, sold, wild, closed, ..] = free[..] else { panic!("too few states") };
    let (town, buyer) =
        (world.seat(rich), TAGS.into_iter().find(|&tag| tag != world.owner(sold)).unwrap());
    let mut rows = vec![
        format!(
            "kind=state|at={}|name=Łęg Vale|manpower=\"1,234,567\"|resource:Steel=41|building:arms_factory=4|category=city|cores=aur BOR|claims=CAL|religion=Sunni|#why=mine",
            world.pixel(town)
        ),
        format!(
            "kind=province|id={town}|name=1-2|terrain=marsh|people=900000|victory_points=7|building:bunker=2|trade_goods=gold|development=20|base_tax=9|fort=yes|center_of_trade=2|culture=swedish"
        ),
    ];
    assert_eq!(world.build(&table(&rows), &[]).ok().faults(), [""; 0]);
    for path in changed(&made_up, &project.tree("out")) {
        let id = path.rsplit('/').next().unwrap().split(['-', ' ']).next().unwrap().parse();
        match id {
            Ok(id) if path.starts_with("hoi4/history/states") => assert_eq!(rich, id),
            Ok(id) if path.starts_with("eu4/history/provinces") => {
                assert!(world.members(rich).contains(&id), "{path}")
            }
            _ => {}
        }
    }
    expect_all(
        &world.state_file(rich),
        &[
            "manpower = 1234567",
            "steel = 41",
            "arms_factory = 4",
            "state_category = city",
            "add_core_of = AUR",
            "add_core_of = BOR",
            "add_claim_by = CAL",
            &format!("victory_points = {{ {town} 7 }}"),
            "bunker = 2",
        ],
    );
    expect_all(
        &world.history(town),
        &[
            "religion = sunni",
            "culture = swedish",
            "trade_goods = gold",
            "base_tax = 9",
            "base_production = 7",
            "base_manpower = 6",
            "fort_15th = yes",
            "center_of_trade = 2",
            "add_core = BOR",
            "add_claim = CAL",
        ],
    );
    let definitions = project.read("out/hoi4/map/definition.csv");
    expect_all(definitions.lines().nth(town).unwrap(), &[";marsh;"]);
    let terrain = project.read("out/eu4/map/terrain.txt");
    let marshes =
        terrain.split("marsh = {").nth(1).unwrap().split("terrain_override").nth(1).unwrap();
    assert!(marshes.split('}').next().unwrap().split_whitespace().any(|id| id == town.to_string()));
    let names = project.read("out/hoi4/localisation/english/replace/world_l_english.yml");
    expect_all(
        &names,
        &[&format!("STATE_{rich}:0 \"Łęg Vale\""), &format!("VICTORY_POINTS_{town}:0 \"1-2\"")],
    );
    let names = project.read("out/eu4/localisation/replace/map_names_l_english.yml");
    expect_all(
        &names,
        &[&format!("state_{rich}_area:0 \"Łęg Vale\""), &format!("PROV{town}:0 \"1-2\"")],
    );

    let is_spare = |&id: &usize| id != town && world.can_spare(rich, id);
    let walled = world.members(rich).into_iter().find(is_spare).unwrap();
    rows.extend([
        format!("kind=state|id={sold}|owner={buyer}|capital=yes"),
        format!("kind=state|id={wild}|owner=none|name=The Wilds"),
        format!("kind=state|id={closed}|impassable=yes"),
        format!("kind=province|id={walled}|impassable=yes"),
        format!("kind=province|at={}|owner={}", world.pixel(given), world.owner(taker)),
        "kind=strait|at=60,60|to_x=200|to_y=60|impassable=yes".to_owned(),
        "kind=sea|at=5,128|name==Deep".to_owned(),
    ]);
    assert_eq!(world.build(&table(&rows), &[]).ok().faults(), [""; 0]);
    expect_all(
        &world.state_file(sold),
        &[&format!("owner = {buyer}"), &format!("add_core_of = {buyer}")],
    );
    let country =
        |game: &str| project.read(&format!("out/{game}/history/countries/{buyer} - {buyer}.txt"));
    expect_all(&country("hoi4"), &[&format!("capital = {sold}\n")]);
    expect_all(&country("eu4"), &[&format!("capital = {}\n", world.seat(sold))]);
    assert!(
        world.state_file(wild).contains("owner = Z00")
            && !world.history(world.seat(wild)).contains("owner")
    );
    expect_all(
        &world.history(world.seat(wild)),
        &["trade_goods = unknown", "culture = world_culture_"],
    );
    expect_all(&world.state_file(closed), &["impassable = yes"]);
    let areas = project.read("out/eu4/map/area.txt");
    assert!(
        !areas.contains(&format!("state_{closed}_area"))
            && !world.history(walled).contains("owner")
    );
    let links = project.read("out/hoi4/map/adjacencies.csv");
    assert!(
        links.contains(&format!("\n{walled};"))
            && links.contains(";impassable;")
            && !links.contains(";sea;")
    );
    let railways = project.read("out/hoi4/map/railways.txt");
    assert!(
        railways.lines().all(|line| line.split(' ').skip(2).all(|id| id != walled.to_string()))
    );
    let lists = |state: usize| {
        let file = world.state_file(state);
        file.split("provinces = {")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .any(|id| id == given.to_string())
    };
    assert!(lists(taker) && !lists(giver));
    expect_all(&world.history(given), &[&format!("owner = {}", world.owner(taker))]);
    let icbm = project.tree("out/icbm");
    let file = |name: &str| {
        String::from_utf8_lossy(icbm.iter().find(|file| file.0.ends_with(name)).unwrap().1)
            .into_owned()
    };
    expect_all(&file("segment_names.txt"), &["The Wilds"]);

    world.expect_round_trip();
    expect_all(
        &project.read("SRC/places.csv"),
        &["\u{feff}kind,#id,x,y,", ",'1-2,", ",'=Deep,", ",mine\n"],
    );
    assert_eq!(project.read("SRC/places.old1.csv"), table(&rows));
    let refusal = project.run(&["places", "build.lua"]);
    assert_eq!((refusal.code, &refusal.finding("PLACES_EXIST")["severity"]), (1, &"error".into()));

    // The lock notes which place each row is about, but none of the values.
    let [before, after] = [lock, world.lock()].map(|text| {
        let sections = text.split("\nchecksum").next().unwrap().split("\n[");
        Vec::from_iter(
            sections.filter(|text| !text.starts_with("world-lock.rows]")).map(str::to_owned),
        )
    });
    assert!(before == after, "the rows changed the lock");
    world.build("kind\n", &[]).ok();
    assert_eq!(changed(&made_up, &project.tree("out")), [""; 0]);
}

#[test]
fn straits_nodes_and_rows_by_pixel_hold_after_the_coast_is_repainted() {
    let world = World::new(WORLD);
    let (project, steps) =
        (&world.project, ["hoi4.provinces", "eu4.straits", "eu4.trade", "eu4.history"]);
    let straits = |game: &str| {
        project.read(&format!("out/{game}/map/adjacencies.csv")).matches(";sea;").count()
    };
    let nodes = || project.read("out/eu4/common/tradenodes/00_tradenodes.txt");
    let node_of = |id: usize| {
        let text = nodes();
        let is_member = |node: &&str| {
            node.split("members").nth(1).is_some_and(|list| {
                list.split('}')
                    .next()
                    .unwrap()
                    .split_whitespace()
                    .any(|word| word == id.to_string())
            })
        };
        text.split("\n}\n").find(is_member).unwrap().split(' ').next().unwrap().trim().to_owned()
    };
    world.build("", &steps).ok();
    assert_eq!([straits("hoi4"), straits("eu4")], [1, 1]);
    let seats: Vec<_> = world.states().map(|state| world.seat(state)).collect();
    let mover = *seats.iter().find(|&&id| node_of(id) != format!("p{id}_trade")).unwrap();
    let node = seats.iter().map(|&id| node_of(id)).find(|node| *node != node_of(mover)).unwrap();
    let mut rows = vec![
        "kind=strait|at=60,168|to_x=60|to_y=197".to_owned(),
        "kind=province|lon=90|lat=45|trade_goods=cloves".to_owned(),
        "kind=province|at=70,70|trade_goods=gems".to_owned(),
        format!("kind=province|id={mover}|trade_node={node}"),
    ];
    world.build(&table(&rows), &steps).ok();
    assert_eq!(([straits("hoi4"), straits("eu4")], node_of(mover)), ([2, 2], node));

    rows.pop();
    project.edit("build.lua", "box(20, 30,", "box(10, 5, 40, 22), box(20, 30,");
    let probe = r#"step("probe", { world.provinces }, function(all)
      out.write("probe.txt", all.ids:get(192, 73) .. " " .. all.ids:get(70, 70))
    end)"#;
    project.write("build.lua", project.read("build.lua") + probe);
    world.build(&table(&rows), &["probe", "eu4.history"]).ok();
    for (id, goods) in project.read("out/probe.txt").split(' ').zip(["cloves", "gems"]) {
        expect_all(&world.history(id.parse().unwrap()), &[&format!("trade_goods = {goods}")]);
    }
}

#[test]
fn countries_choose_their_names_and_a_recipe_defines_peoples() {
    let plain = World::new(WORLD);
    let chosen = r#"
  cultures = { { name = "High Elven", group = "Elves", language = "japanese", men = { "Aélar" } } },
  religions = { { name = "Sun Cult", color = "E0B848", modifiers = { land_morale = 0.05 } } },
  countries = { { tag = "AUR", name = "Aurelia", names = { "Camelot", "Tintagel" }, language = "finnic" },
    { tag = "BOR", name = "Borea", culture = "High Elven" }, { tag = "CAL" } },
  places"#;
    let (start, end) = (WORLD.find("\n  countries").unwrap(), WORLD.find(" = \"SRC/").unwrap());
    let recipe = [&WORLD[..start], chosen, &WORLD[end..]].concat();
    let world = World::new(&recipe.replace(
        r#"folder = "eu4""#,
        r#"folder = "eu4", countries = { BOR = { religion = "Sun Cult" } }"#,
    ));
    let name = |world: &World, id: usize| {
        world.facts["names"]["provinces"][id - 1].as_str().unwrap().to_owned()
    };
    assert_eq!(name(&world, world.seat(world.capital("AUR"))), "Camelot");
    expect_all(&world.facts["names"].to_string(), &["Tintagel"]);
    for state in world.states() {
        for id in world.members(state) {
            assert_eq!(name(&world, id) == name(&plain, id), world.owner(state) == "CAL");
            assert!(world.owner(state) != "BOR" || name(&world, id).ends_with(['a', 'i', 'o']));
        }
    }

    let id = world.seat(world.capital("CAL"));
    let run = world.build(
        &format!("kind,id,culture,religion\nprovince,{id},High Elven,sun_cult\n"),
        &["eu4.check"],
    );
    assert_eq!(run.ok().faults(), [""; 0]);
    let project = &world.project;
    expect_all(&world.history(id), &["culture = high_elven", "religion = sun_cult"]);
    expect_all(
        &String::from_utf8_lossy(&project.tree("out/eu4/history/countries")["BOR - BOR.txt"]),
        &["primary_culture = high_elven", "religion = sun_cult"],
    );
    expect_all(
        &project.read("out/eu4/common/religions/world_religions.txt"),
        &["sun_cult = {", "224 184 72", "land_morale = 0.05"],
    );
    expect_all(
        &project.read("out/eu4/localisation/replace/map_names_l_english.yml"),
        &["sun_cult:0 \"Sun Cult\"", "world_elves_cultures:0 \"Elves\"", "aur_culture:0"],
    );
    let cultures = &project.tree("out/eu4")["common/cultures/world_cultures.txt"];
    assert!(cultures.windows(7).any(|bytes| bytes == b"\"A\xE9lar\""));

    project.edit("build.lua", "finnic", "finnish");
    assert_eq!(
        world.build("", &["facts"]).finding("WORLD_SETTING_INVALID")["remedy"],
        "did you mean `finnic`?"
    );
}

#[test]
fn a_named_sea_region_names_the_sea_around_it_in_eu4() {
    let world = World::new(WORLD);
    let rows = "kind,x,y,name\nregion,5,5,Mare Primum\nregion,200,240,Mare Secundum\n";
    assert_eq!(world.build(rows, &["eu4.localisation"]).ok().faults(), [""; 0]);
    let texts = world.project.read("out/eu4/localisation/replace/map_names_l_english.yml");
    for name in ["Mare Primum", "Mare Secundum"] {
        let ending = format!("_name:0 \"{name}\"");
        let key = texts.lines().find_map(|line| line.trim().strip_suffix(&ending)).expect(name);
        assert!(
            key.starts_with('p') && (key.ends_with("_region") || key.ends_with("_area")),
            "{key}"
        );
    }
}

#[test]
fn a_sea_regions_name_reaches_eu4_or_gives_a_warning() {
    let world =
        World::new(&WORLD.replace("  places =", "  regions = { sea_provinces = 1 },\n  places ="));
    let (mut rows, mut names) = (String::from("kind,x,y,name\n"), Vec::new());
    for province in world.facts["provinces"].as_array().unwrap() {
        if province["cover"] == "sea" {
            let (x, y) = (&province["x"], &province["y"]);
            let name = format!("Mare {x} {y} Magnum");
            rows += &format!("region,{x},{y},{name}\n");
            names.push(name);
        }
    }
    let run = world.build(&rows, &["eu4.localisation"]).ok();
    let texts = world.project.read("out/eu4/localisation/replace/map_names_l_english.yml");
    let mut lost = 0;
    for name in &names {
        let is_reported = run.every_finding().iter().any(|found| {
            found["code"] == "PLACE_NOT_APPLIED" && found["message"].to_string().contains(name)
        });
        assert_ne!(texts.contains(name), is_reported, "{name}");
        lost += usize::from(is_reported);
    }
    assert!(0 < lost && lost < names.len(), "{lost}");
}
