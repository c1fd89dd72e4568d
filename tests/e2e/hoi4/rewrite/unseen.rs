//! A mod that leans on the game's files loses nothing when those are not given.

use serde_json::json;

use super::super::world::{BUILDINGS, DEFINITIONS, PROVINCES, World, bmp, cell_at, color, state};
use super::*;

/// The small mod with as many provinces as the game's map, no bitmap, and only its first two states.
fn overlay() -> World {
    let mut world = World::new();
    world.put("descriptor.mod", "name = \"Overlay\"\n");
    (3..=8).for_each(|number| _ = world.remove(&state(number)));
    let rows =
        (265..10_000).map(|id| format!("{id};{};{};7;sea;false;ocean;0", id / 256, id % 256));
    world.append(DEFINITIONS, &rows.collect::<Vec<_>>().join("\n"));
    world.remove(PROVINCES);
    world
}

#[test]
fn ids_move_only_where_their_lists_are_seen() {
    let mut world = overlay();
    world.remove("map/railways.txt");
    let project = world.project();
    let swap = |to: u32| json!({ "kind": "renumber_map_entity", "entity": "province", "fromId": 72, "toId": to });
    rewrite(&project, swap(106), &[]).finding("MAP_PROVINCE_ID_RENUMBER_AMBIGUOUS");
    let run = rewrite(&project, swap(88), &[]).ok();
    assert!(
        run.finding("MAP_POSITIONS_UNSEEN")["message"]
            .as_str()
            .unwrap()
            .ends_with("'s railways.txt")
    );
}

#[test]
fn nothing_is_replaced_that_could_not_be_made_again() {
    let mut world = overlay();
    // Only a map of the game's size can lean on the game's states.
    let mut bitmap = bmp(5632, 1, |_, _| color((0, 0)));
    let small = bmp(256, 256, |x, y| color(cell_at(x, y)));
    let row = bitmap.split_off(54);
    bitmap[22..26].copy_from_slice(&2048u32.to_le_bytes());
    for y in 0..2048 {
        let own = small[54..].chunks(768).nth(y).unwrap_or_default();
        bitmap.extend_from_slice(own);
        bitmap.extend_from_slice(&row[own.len()..]);
    }
    world.put(PROVINCES, bitmap);
    let project = world.project();
    rewrite(&project, json!({ "kind": "rebuild_supply", "mode": "replace" }), &[])
        .finding("MAP_STATES_UNSEEN");
    let replace = json!({ "kind": "regenerate_map_positions", "mode": "replace", "positions": ["buildings"] });
    rewrite(&project, replace.clone(), &[]).ok();
    let rows = world.text(BUILDINGS);
    let theirs: Vec<_> = rows.lines().filter(|row| row.starts_with("3;")).collect();
    assert_has(&project, BUILDINGS, &theirs);
    std::fs::remove_file(project.path(&format!("mod/{BUILDINGS}"))).unwrap();
    rewrite(&project, replace, &[]).finding("MAP_FILE_MISSING");
}
