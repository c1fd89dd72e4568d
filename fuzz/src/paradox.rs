//! The files of Hearts of Iron IV and Europa Universalis IV.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::diagnostic::Result;
use crate::files::{Memory, Source, Text, parse_json, path};
use crate::games::paradox::check::Depth;
use crate::games::paradox::edit::catalogue::plan_request;
use crate::games::paradox::edit::request::Request;
use crate::games::paradox::edit::{Splices, Workspace};
use crate::games::paradox::{Document, Layers, MapModel, Script, inspect, localisation};
use crate::games::{self, eu4, hoi4};
use crate::raster::Size;
use crate::raster::bmp::Bmp;
use crate::view::navigator::Inspection;

/// Script and localisation. Entries nest, lie in order, and can be put back as they were.
pub fn paradox_script(bytes: &[u8]) {
    let Ok(text) = Text::decode(bytes.to_vec()) else { return };
    let script = Script::parse(text.clone());
    assert_eq!(script.content(), text.content);
    let mut splices = Splices::new(&text);
    for item in script.root().descendants() {
        let (inner, outer) = (item.span().range(), item.parent().unwrap().span().range());
        assert!(outer.start <= inner.start && inner.start <= inner.end && inner.end <= outer.end);
        assert!(item.items().map(|inner| inner.span()).is_sorted());
        _ = (item.key(), item.operator(), item.tag(), item.number(), item.listed_ids().count());
        if item.text().is_some() {
            splices.replace(item.value_span(), &text.content[item.value_span().range()]);
        }
    }
    assert_eq!(splices.finish(), text);
    let same = script.root().items().map(|item| item.span());
    let same = same.map(|span| (span, text.content[span.range()].to_owned()));
    assert_eq!(script.edited(same).unwrap().content(), text.content);

    let (path, label, text) = (String::new(), String::new(), Arc::new(text));
    let file = Document { id: Default::default(), path, label, layer: 0, text };
    for (key, phrase) in localisation::phrases(&file, |_| true) {
        assert!(file.text.content[phrase.place.span.range()].contains(&key));
    }
}

/// The text files of a mod, with a bitmap of four stripes in the greys 1 to 4.
pub fn striped_mod(bytes: &[u8]) -> Memory {
    let mut files = crate::unbundle(bytes);
    let mut bitmap = Bmp::new(Size::new(16, 8).unwrap(), None);
    for y in 0..8 {
        (1..).zip(bitmap.row_mut(y).chunks_mut(12)).for_each(|(grey, stripe)| stripe.fill(grey));
    }
    files.insert("map/provinces.bmp", bitmap.bytes().to_vec());
    files
}

fn is_hoi4(files: &Memory) -> bool {
    matches!(games::detect(files), Ok(Some(game)) if game.title().key == "hoi4")
}

/// A mod, read and checked as either game's.
pub fn paradox_mod(bytes: &[u8]) {
    let files = striped_mod(bytes);
    let Ok(layers) = Layers::new(&files, &[]) else { return };
    if is_hoi4(&files) {
        _ = hoi4::Map::load(&layers)
            .and_then(|map| hoi4::check::check(&map, &layers, Depth::References));
    } else {
        _ = eu4::Map::load(&layers)
            .and_then(|map| eu4::check::check(&map, &layers, Depth::References));
    }
}

/// A mod with `request.json`, which is answered as an inspection or else planned as a rewrite.
pub fn requests(bytes: &[u8]) {
    let files = striped_mod(bytes);
    let Ok(json) = files.require("request.json").and_then(|bytes| parse_json::<Json>(&bytes))
    else {
        return;
    };
    let is_hoi4 = is_hoi4(&files);
    let Ok(request) = Request::parse(json.clone()) else {
        let inspect = if is_hoi4 { inspect::<hoi4::Map> } else { inspect::<eu4::Map> };
        return drop(inspect(&files, json));
    };
    // A new world takes seconds.
    if json.to_string().contains("create_world") {
        return;
    }
    let plan = if is_hoi4 { plan_request::<hoi4::Map> } else { plan_request::<eu4::Map> };
    let Ok(plan) = plan(Workspace::new(&files, &[], &files), &request) else { return };
    for (change, _) in plan.changes {
        assert_eq!(path::normalize(&change.path).unwrap(), change.path);
        let is_script = change.path.ends_with(".txt");
        let before = files.read(&change.path).unwrap().unwrap_or_default();
        if is_script && is_sound(before) {
            assert!(is_sound(change.after.unwrap_or_default()), "{} is broken", change.path);
        }
    }
}

fn inspect<G: MapModel>(files: &Memory, json: Json) -> Result<Inspection> {
    let (layers, request) = (Layers::new(files, &[])?, inspect::parse(json)?);
    G::read_for(&layers, &request)?.inspect(&layers, &request, &mut |_| {})
}

/// Whether a script is read without a guess.
fn is_sound(bytes: Vec<u8>) -> bool {
    Text::decode(bytes).is_ok_and(|text| Script::parse(text).warnings().is_empty())
}
