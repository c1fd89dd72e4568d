//! The rows that are refused, each at its line.

use super::{WORLD, World, expect_all, table};
use crate::support::number;

#[test]
fn a_wrong_row_is_an_error_at_its_line() {
    let world = World::new(WORLD);
    let state = world.ordinary()[0];
    let (capital, id) = (world.capital("AUR"), world.seat(state));
    let (from, spare, _) = world.border(&[]);
    let touches =
        |other: usize| world.neighbors(spare).iter().any(|id| world.members(other).contains(id));
    let x = |id: usize| number(&world.facts["provinces"][id - 1]["x"]);
    let y = |id: usize| number(&world.facts["provinces"][id - 1]["y"]);
    let is_beside = |other: usize| {
        (x(world.seat(other)) < 134) == (x(spare) < 134) && y(world.seat(other)) < 170
    };
    let far =
        world.states().find(|&other| other != from && is_beside(other) && !touches(other)).unwrap();
    let is_inland = |id: &usize| world.facts["provinces"][id - 1]["coastal"] == false;
    let inland = (1..).find(is_inland).unwrap();
    let other_name = world.facts["names"]["states"][capital - 1].as_str().unwrap();
    let of_state = |cells: &str| format!("kind=state|id={state}|{cells}");
    let of_province = |cells: &str| format!("kind=province|id={id}|{cells}");
    let (world_step, hoi4, eu4) =
        ("world.places.applied", "hoi4.places.values", "eu4.world.history");
    for (row, step, code, words) in [
        (format!("kind=provnce|id={id}"), world_step, "TABLE_VALUE", "did you mean `province`?"),
        (of_state("ownr=BOR"), world_step, "TABLE_COLUMN", "did you mean `owner`?"),
        (of_state("owner=BOT"), world_step, "TABLE_VALUE", "did you mean `BOR`?"),
        (of_state("terrain=forrest"), world_step, "TABLE_VALUE", "did you mean `forest`?"),
        (of_state("people=many"), world_step, "TABLE_VALUE", "is not a number"),
        (of_state(&format!("name={other_name}")), world_step, "PLACE_REFUSED", "is called"),
        (of_province("manpower=5"), world_step, "TABLE_VALUE", "whose `kind` is state"),
        (of_province("at=5,128"), world_step, "PLACE_NOT_FOUND", "but `x` says"),
        (
            format!("kind=state|id={capital}|name=Other"),
            world_step,
            "TABLE_VALUE",
            "line 2 is about",
        ),
        (
            "kind=state|at=16,100|name=A".into(),
            world_step,
            "PLACE_NOT_FOUND",
            "the nearest pixel that fits is",
        ),
        ("kind=state|at=256,100".into(), world_step, "PLACE_NOT_FOUND", "off the map"),
        ("kind=state|lon=0|lat=70".into(), world_step, "PLACE_NOT_FOUND", "off the map"),
        ("kind=province|id=9999".into(), world_step, "PLACE_NOT_FOUND", "no province 9999"),
        (
            format!("kind=state|id={capital}|owner=BOR"),
            world_step,
            "PLACE_REFUSED",
            "the capital of AUR, would belong to BOR",
        ),
        (
            format!("kind=state|id={capital}|impassable=yes"),
            world_step,
            "PLACE_REFUSED",
            "would be impassable",
        ),
        (
            format!("kind=province|id={spare}|state={far}"),
            world_step,
            "PLACE_REFUSED",
            "does not touch the rest of",
        ),
        (
            format!("kind=strait|id={inland}|to_x=60|to_y=210"),
            world_step,
            "PLACE_REFUSED",
            "is not on the sea",
        ),
        (
            "kind=strait|at=228,32|to_x=42|to_y=228".into(),
            world_step,
            "PLACE_REFUSED",
            "pixels apart",
        ),
        (of_state("resource:stel=5"), hoi4, "NAME_UNDEFINED", "did you mean `steel`?"),
        (of_state("building:infrastructure=6"), hoi4, "TABLE_VALUE", "from 0 to 5"),
        (of_state("cores=AUX"), hoi4, "NAME_UNDEFINED", "did you mean `AUR`?"),
        (of_state("name=[Root.GetName]"), hoi4, "MAP_FIELD_TEXT_INVALID", "markup"),
        ("kind=region|at=60,100|name=A$x$".into(), hoi4, "MAP_FIELD_TEXT_INVALID", "markup"),
        ("kind=country|owner=AUR|name=A$x$".into(), eu4, "MAP_FIELD_TEXT_INVALID", "markup"),
        ("kind=country|owner=AUR|adjective=§A".into(), hoi4, "MAP_FIELD_TEXT_INVALID", "markup"),
        (
            format!("kind=province|id={inland}|building:naval_base=1"),
            hoi4,
            "PLACE_REFUSED",
            "needs a coast",
        ),
        (of_state("owner=none|controller=BOR"), hoi4, "PLACE_REFUSED", "nobody owns"),
        (of_state("religion=suni"), eu4, "NAME_UNDEFINED", "did you mean `sunni`?"),
        (of_province("trade_goods=goold"), eu4, "NAME_UNDEFINED", "did you mean `gold`?"),
        (of_province("base_tax=0"), eu4, "TABLE_VALUE", "from 1 to"),
    ] {
        let run = world.build(
            &table(&[format!("kind=state|id={capital}|name={other_name}"), row.clone()]),
            &[step],
        );
        let found = run.finding(code);
        assert_eq!((run.code, run.faults().len()), (1, 1), "{row}: {}", run.stderr);
        assert_eq!(
            (&found["file"], &found["line"]),
            (&"SRC/places.csv".into(), &3.into()),
            "{row}"
        );
        expect_all(&format!("{} {}", found["message"], found["remedy"]), &[words]);
    }

    let refusal = |rows: Vec<String>| {
        world.build(&table(&rows), &[world_step]).finding("PLACE_REFUSED")["message"].to_string()
    };
    let lands = world.states().filter(|&state| world.owner(state) == "CAL");
    expect_all(
        &refusal(lands.map(|state| format!("kind=state|id={state}|owner=BOR")).collect()),
        &["CAL would be left with no land"],
    );
    let members = world.members(state).into_iter();
    let emptying = world.build(
        &table(
            &members.map(|id| format!("kind=province|id={id}|state={capital}")).collect::<Vec<_>>(),
        ),
        &[world_step],
    );
    expect_all(&emptying.stderr, &["would be left with no province"]);
    let mut links = world
        .ordinary()
        .into_iter()
        .flat_map(|state| world.members(state).into_iter().map(move |id| (state, id)));
    let (_, link) = links.find(|&(state, id)| !world.can_spare(state, id)).unwrap();
    let cutting =
        world.build(&table(&[format!("kind=province|id={link}|state={capital}")]), &[world_step]);
    expect_all(&cutting.stderr, &["would be cut in two"]);

    world.project.edit(
        "build.lua",
        r#"folder = "eu4""#,
        r#"folder = "eu4", countries = { BOR = { religion = "suni" } }"#,
    );
    assert_eq!(
        world.build("", &["eu4.owners"]).finding("NAME_UNDEFINED")["remedy"],
        "did you mean `sunni`?"
    );
}

#[test]
fn markup_in_another_table_is_an_error_at_its_row() {
    let recipe = WORLD.replace("  places =", "  cities = \"cities.csv\",\n  places =");
    let project = crate::support::Project::new();
    project.write("build.lua", recipe).write("SRC/places.csv", "");
    project.write("cities.csv", "name,x,y,population\nAsh,60,60,9000\nT$x$,180,100,50000\n");
    for step in ["hoi4.countries", "eu4.localisation"] {
        let run = project.run(&["build.lua", step]);
        let found = run.finding("MAP_FIELD_TEXT_INVALID");
        assert_eq!((&found["file"], &found["line"]), (&"cities.csv".into(), &3.into()), "{step}");
    }
}

#[test]
fn a_line_break_in_a_name_is_an_error_at_its_row() {
    let project = crate::support::Project::new();
    project.write("SRC/places.csv", "");
    project.write("t.csv", "name,x,y,population\nAsh,60,60,9000\n\"Two\nlines\",180,100,5000\n");
    for list in ["cities", "towns", "waters", "districts"] {
        let setting = format!("  {list} = \"t.csv\",\n  places =");
        project.write("build.lua", WORLD.replace("  places =", &setting));
        let run = project.run(&["build.lua", &format!("world.{list}")]);
        let found = run.finding("RECIPE_SETTING");
        assert_eq!((&found["file"], &found["line"]), (&"t.csv".into(), &3.into()), "{list}");
    }
}

#[test]
fn markup_is_an_error_at_its_row_when_only_other_names_are_made_from_it() {
    let recipe = WORLD.replace("  places =", "  towns = \"towns.csv\",\n  places =");
    let project = crate::support::Project::new();
    project.write("build.lua", recipe).write("towns.csv", "name,x,y\nAsh,60,60\nT$x$,180,100\n");
    project.write("SRC/places.csv", "kind,x,y,name\nprovince,180,100,Elm\nstate,180,100,Oak\n");
    let run = project.run(&["build.lua", "hoi4.countries"]);
    let found = run.finding("MAP_FIELD_TEXT_INVALID");
    assert_eq!((&found["file"], &found["line"]), (&"towns.csv".into(), &3.into()));
}
