//! The files of ICBM: Escalation.

use crate::files::Text;
use crate::games::icbm::binary::{CellMap, LandingPairs, Territories};
use crate::games::icbm::borders::Borders;
use crate::games::icbm::check;
use crate::games::icbm::layers::Layers;
use crate::games::icbm::mask::{Navigation, Passable};
use crate::games::icbm::syntax::{BY_STRING, Document, Format, Page};
use crate::games::icbm::text::cities::{CityList, write_city_list};
use crate::games::icbm::text::regions::{Assignment, Region, write_region_list};
use crate::geo::Point;

const FORMATS: [Format; 10] = [
    Format::Map,
    Format::Regions,
    Format::Defaults,
    Format::Relocation,
    Format::AiConfig,
    Format::Points,
    Format::Centres,
    Format::Info,
    Format::DefaultMap,
    Format::Pack,
];

fn page(content: &str) -> Page {
    Page::new("", Text::decode(content.into()).unwrap())
}

/// One text file, whose first byte says which kind. What is written from it reads back alike.
pub fn icbm_text(bytes: &[u8]) {
    let Some((&kind, bytes)) = bytes.split_first() else { return };
    let Ok(text) = Text::decode(bytes.to_vec()) else { return };
    let Some(&format) = FORMATS.get(usize::from(kind) % (FORMATS.len() + 1)) else {
        return cities(&Page::new("", text));
    };
    let mut file = Document::new(format, Page::new("", text));
    file.faults().for_each(drop);
    let regions =
        |file: &Document| file.root().all(BY_STRING).map(Region::read).collect::<Vec<_>>();
    match format {
        Format::Regions => {
            if let Ok(written) = write_region_list(&regions(&file)) {
                let again = Document::new(format, page(&written));
                assert_eq!(write_region_list(&regions(&again)).unwrap(), written);
            }
        }
        Format::Defaults => {
            if let Ok(written) = Assignment::read(file.root()).write() {
                let again = Document::new(format, page(&written));
                assert_eq!(Assignment::read(again.root()).write().unwrap(), written);
            }
        }
        Format::Points => drop(Borders::read(&file, None).map(|borders| borders.split().faults())),
        Format::Centres => drop(Borders::numbered(Default::default(), Some(&file))),
        _ => {}
    }
    let content = file.page().content();
    let arguments = file.root().descendants().into_iter().flat_map(|item| item.arguments());
    let same = arguments.map(|argument| (argument.span.clone(), &content[argument.span.clone()]));
    let same = same.filter(|(_, text)| !text.contains('\n'));
    file.splice(same.map(|(span, text)| (span, text.to_owned())).collect());
    assert_eq!(file.page().bytes().unwrap(), bytes);
}

fn cities(file: &Page) {
    let cities: Vec<_> = CityList::read_file(file).rows.into_iter().map(|row| row.city).collect();
    let Ok(written) = write_city_list(&cities) else { return };
    let again = CityList::read_file(&page(&written)).cities().unwrap();
    assert!(again.iter().map(|city| &city.name).eq(cities.iter().map(|city| &city.name)));
}

/// A mod, read and checked: maps with `USE` and `IF`, and their side files.
pub fn icbm_mod(bytes: &[u8]) {
    _ = check::check(&Layers::new(&crate::unbundle(bytes), &[], None), &Default::default());
}

/// The four binary files. Each that reads is written back byte for byte.
pub fn icbm_binary(bytes: &[u8]) {
    let places = [(0.0, 0.0), (0.3, 0.6), (1.0, 1.0)].map(|(x, y)| Point::new(x, y));
    if let Ok(cells) = CellMap::read(bytes) {
        assert_eq!(cells.write(), bytes);
        _ = places.map(|place| cells.at(place));
    }
    if let Ok(regions) = Territories::read(bytes) {
        assert_eq!(regions.write(), bytes);
        _ = places.map(|at| (regions.region_at(at), regions.border_at(at), regions.near(at)));
    }
    if let Ok(mask) = Navigation::read(bytes, Passable::Water) {
        assert_eq!(mask.write(), bytes);
        _ = mask.outlines().to_shapes();
    }
    // A whole file is 64 KiB of mostly empty lists, so the input is only its start.
    if let [count @ 1..=3, 0, 0, 0, rest @ ..] = bytes
        && rest.len() == usize::from(*count) * 24
    {
        let mut file = bytes.to_vec();
        file.resize(file.len() + 4 * (128 * 128 - 1), 0);
        LandingPairs::read(&file).iter().for_each(|pairs| assert_eq!(pairs.write(), file));
    }
    _ = LandingPairs::read(bytes);
}
