//! A recipe's operations on provinces and states.

use serde_json::{Value, json};

use super::{World, build, numbers, paint, project, run};
use crate::support::Project;

fn operate(project: &Project, operations: &[&Value], more: &[&str]) -> World {
    project.write("operations.json", json!(operations).to_string());
    let world = build(project, more);
    assert_eq!(run(project, more).ok().steps("built"), [""; 0]);
    world
}

/// The place of a province's middle.
fn middle(world: &World, id: usize) -> Value {
    let pixels = world.ids.enumerate_pixels().map(|(x, y, _)| (x, y));
    let pixels: Vec<_> = pixels.filter(|&(x, y)| world.id_at(x, y) == id).collect();
    let (x, y) = pixels[pixels.len() / 2];
    json!({ "x": x, "y": y })
}

fn pixels(world: &World, id: usize) -> u64 {
    world.list("provinces")[id - 1]["pixels"].as_u64().unwrap()
}

/// Each pair of touching provinces of land, the smallest first.
fn pairs(world: &World) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for (id, province) in (1..).zip(world.list("provinces")) {
        pairs.extend(numbers(&province["neighbors"]).into_iter().map(|other| (id, other)));
    }
    pairs.retain(|&(id, other)| world.state_of(id).is_some() && world.state_of(other).is_some());
    pairs.sort_by_key(|&(id, other)| pixels(world, id) + pixels(world, other));
    pairs
}

/// The IDs whose province has another serial, size, name, state or owner.
fn changed(before: &World, after: &World) -> Vec<usize> {
    let count = before.list("provinces").len().min(after.list("provinces").len());
    (1..=count).filter(|&id| before.identity(id) != after.identity(id)).collect()
}

#[test]
fn provinces_are_split_and_merged_and_removing_that_takes_it_back() {
    let project = project();
    let (first, files) = (build(&project, &[]), project.tree("out"));
    let (count, whole) = (first.list("provinces").len(), first.id_at(195, 160));
    let split = json!({ "split": "province", "at": { "x": 195, "y": 160 }, "parts": 3 });
    let parted = operate(&project, &[&split], &[]);
    assert_eq!(changed(&first, &parted), [whole]);
    let parts = [whole, count + 1, count + 2];
    assert_eq!(parts.map(|id| pixels(&parted, id)).iter().sum::<u64>(), pixels(&first, whole));
    assert_eq!(parts.map(|id| parted.state_of(id)), [first.state_of(whole); 3]);
    assert!(operate(&project, &[&split], &["--set", "lock=false"]).ids == parted.ids);

    let is_fit = |&(id, other): &(usize, usize)| {
        first.state_of(id) == first.state_of(other) && ![id, other].contains(&whole)
    };
    let (lesser, greater) = pairs(&first).into_iter().find(is_fit).unwrap();
    let merge = json!({ "merge": "province", "at": { "id": lesser }, "into": { "id": greater } });
    let merged = operate(&project, &[&split, &merge], &[]);
    // The gap is filled from the highest ID, and the operation still means the first province.
    assert_eq!(changed(&parted, &merged), [lesser.min(greater), lesser.max(greater)]);
    assert_eq!(pixels(&merged, lesser), pixels(&parted, count + 2));
    assert_eq!(pixels(&merged, greater), pixels(&first, lesser) + pixels(&first, greater));

    paint(&project, &[((150, 30, 6), true)]);
    let edited = operate(&project, &[&split, &merge], &[]);
    assert_eq!(edited.id_at(150, 30), count + 2);
    for id in [whole, lesser, greater, count + 1] {
        assert_eq!(edited.identity(id), merged.identity(id));
    }
    let freed = operate(&project, &[], &[]);
    for id in [whole, lesser, greater] {
        assert_eq!(freed.identity(id), first.identity(id));
    }
    paint(&project, &[]);
    build(&project, &[]);
    assert!(project.tree("out") == files);
}

#[test]
fn states_are_split_merged_and_moved_in_every_game() {
    let project = project();
    let first = build(&project, &[]);
    let (count, states) = (first.list("states").len(), first.list("states"));
    let large = (0..count).max_by_key(|&state| numbers(&states[state]["provinces"]).len()).unwrap();
    let split = json!({ "split": "state", "at": { "id": large + 1 } });
    let parted = operate(&project, &[&split], &[]);
    let part = numbers(&parted.list("states")[count]["provinces"]);
    assert_eq!(changed(&first, &parted), part);

    let is_fit = |&(id, other): &(usize, usize)| {
        let [from, to] = [id, other].map(|id| first.state_of(id).unwrap());
        let is_kin = ["country", "region"].iter().all(|key| states[from][key] == states[to][key]);
        from != to && is_kin && ![from, to].contains(&large)
    };
    let (id, other) = pairs(&first).into_iter().find(is_fit).unwrap();
    let [at, into] = [id, other].map(|id| middle(&first, id));
    let merge = json!({ "merge": "state", "at": at, "into": into });
    let cut = json!({ "split": "province", "at": { "x": 195, "y": 160 } });
    let sea = json!({ "split": "sea", "at": { "x": 20, "y": 230 } });
    let games = ["--set", "games=hoi4,eu4"];
    let merged = operate(&project, &[&split, &merge, &cut, &sea], &games);
    assert_eq!((merged.list("states").len(), merged.state_of(id)), (count, first.state_of(other)));
    assert_eq!(project.tree("out/hoi4/history/states").len(), count);
    assert!(project.read("out/eu4/map/area.txt").contains("state_900001_area"));

    // Some of these would cut a state or a region in two, and are refused.
    for (kind, group) in [("province", "serial"), ("state", "region")] {
        let group_of =
            |world: &World, id| world.list("states")[world.state_of(id).unwrap()][group].clone();
        let mut tried = pairs(&first);
        tried.retain(|&(id, other)| group_of(&first, id) != group_of(&first, other));
        let works = |&(id, other): &(usize, usize)| {
            let moved =
                json!([{ "move": kind, "at": middle(&first, id), "into": middle(&first, other) }]);
            run(project.write("operations.json", moved.to_string()), &[]).code == 0
        };
        let (id, other) = tried.into_iter().find(works).unwrap();
        assert_eq!(group_of(&build(&project, &[]), id), group_of(&first, other));
    }
}

#[test]
fn an_operation_that_would_break_a_guarantee_is_refused_at_its_line() {
    let project = project();
    build(&project, &[]);
    let (recipe, stored) = (project.read("build.lua"), project.tree("world-lock"));
    let line = recipe.lines().position(|line| line.contains("operations =")).unwrap() + 3;
    for (operation, words) in [
        (r#"split = "province", at = { x = 195, y = 160 }, parts = 16"#, "16 parts"),
        (r#"split = "province", at = { x = 5, y = 5 }"#, "is sea"),
        (r#"split = "state", at = { id = 999 }"#, "no state 999"),
        (r#"split = "state", at = { x = 70, y = 80 }, parts = 16"#, "16 parts"),
        (r#"split = "province", at = { x = 500, y = 5 }"#, "off the map"),
        (r#"merge = "province", at = { x = 70, y = 80 }"#, "one operation"),
        (r#"merge = "province", at = { x = 70, y = 80 }, into = { x = 70, y = 80 }"#, "the same"),
        (
            r#"merge = "province", at = { x = 70, y = 80 }, into = { x = 195, y = 160 }"#,
            "not touch",
        ),
        (r#"merge = "state", at = { x = 70, y = 80 }, into = { x = 195, y = 160 }"#, "not touch"),
    ] {
        let list =
            format!("{{\n{{ split = 'sea', at = {{ x = 20, y = 230 }} }},\n{{ {operation} }},\n}}");
        project.write("build.lua", recipe.replace(r#"given "operations""#, &list));
        let run = run(&project, &[]);
        let error = &run.json["diagnostics"][0];
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
        assert_eq!(
            (run.code, &error["file"], &error["line"]),
            (1, &json!("build.lua"), &json!(line))
        );
    }
    assert!(project.tree("world-lock") == stored);
}

#[test]
fn the_modders_ids_follow_a_merge() {
    let project = project();
    let split = json!({ "split": "province", "at": { "x": 195, "y": 160 } });
    let parted = operate(&project, &[&split], &[]);
    let part = parted.list("provinces").len();
    let is_fit = |&(id, other): &(usize, usize)| {
        parted.state_of(id) == parted.state_of(other)
            && parted.state_of(id) != parted.state_of(part)
    };
    let (lesser, greater) = pairs(&parted).into_iter().find(is_fit).unwrap();
    let merge = json!({ "merge": "province", "at": { "id": lesser }, "into": { "id": greater } });
    project.write("places.csv", format!("kind,id,name\nprovince,{part},Newmark\n"));
    project.write("operations.json", json!([split, merge]).to_string());
    run(&project, &[]).finding("LOCK_ID_MOVED");
    project.run(&["renumber", "build.lua"]).ok();
    assert_eq!(project.read("places.csv"), format!("kind,id,name\nprovince,{lesser},Newmark\n"));
    assert_eq!(build(&project, &[]).facts["names"]["provinces"][lesser - 1], "Newmark");
}
