//! The files of Hearts of Iron IV and Europa Universalis IV.

use std::sync::Arc;

use crate::files::{Source, Text};
use crate::games::paradox::edit::Splices;
use crate::games::paradox::{Document, Layers, Script, localisation};
use crate::games::{eu4, hoi4};
use crate::raster::Size;
use crate::raster::bmp::Bmp;

/// Script and localisation. Entries nest, lie in order, and can be put back as they were.
pub fn paradox_script(bytes: &[u8]) {
    let Ok(text) = Text::decode(bytes.to_vec()) else { return };
    let script = Script::parse(text.clone());
    assert_eq!(script.content(), text.content);
    let mut splices = Splices::new(&text);
    for item in script.root().descendants() {
        let (own, outer) = (item.span().range(), item.parent().unwrap().span().range());
        assert!(outer.start <= own.start && own.start <= own.end && own.end <= outer.end);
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

/// A mod's text files, read and checked as either game's. Its provinces are four stripes, with the
/// greys 1 to 4.
pub fn paradox_mod(bytes: &[u8]) {
    let mut files = crate::unbundle(bytes);
    let mut bitmap = Bmp::new(Size::new(16, 8).unwrap(), None);
    for y in 0..8 {
        (1..).zip(bitmap.row_mut(y).chunks_mut(12)).for_each(|(grey, stripe)| stripe.fill(grey));
    }
    files.insert("map/provinces.bmp", bitmap.bytes().to_vec());
    let Ok(layers) = Layers::new(&files, &[]) else { return };
    if hoi4::is_mod(&files) == Ok(true) {
        _ = hoi4::Map::load(&layers).and_then(|map| hoi4::check::check(&map, &layers, true));
    } else {
        _ = eu4::Map::load(&layers).and_then(|map| eu4::check::check(&map, &layers, true));
    }
}
