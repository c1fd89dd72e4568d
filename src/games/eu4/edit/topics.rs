//! The groups of files that operations must see, and the files that belong to each.

use crate::games::eu4::{Map, Part, stock};
use crate::games::paradox::edit::{Inheriting, Need};

/// The game has one file in each of these folders.
const TRADE_NODES: &str = "common/tradenodes/00_tradenodes.txt";
const COLONIAL_REGIONS: &str = "common/colonial_regions/00_colonial_regions.txt";
const TRADE_COMPANIES: &str = "common/trade_companies/00_trade_companies.txt";
pub(super) const ELEVATED_LAKES: &str = "map/lakes/00_lakes.txt";

#[derive(Clone, Copy)]
pub(crate) enum Topic {
    File(Part),
    /// A file that the operation writes afresh if there is none.
    Remade(Part),
    /// `default.map`, which lists the seas and the lakes.
    Settings,
    /// The province bitmap, and the files that tell land, wasteland, sea and lake apart.
    Shapes,
    Trade,
    /// The elevated lakes.
    Lakes,
    /// Every file that has an entry for a province, so that a new one can follow its source.
    Entries,
    /// Everything that can name a province by its ID.
    Ids,
}

impl Inheriting for Map {
    const PLACE_FOLDERS: &'static [&'static str] = &[stock::HISTORY_FOLDER];

    type Topic = Topic;

    fn needs(&self, topic: Topic) -> Vec<Need> {
        use Part::*;
        let file = |part| Need::File(self.path(part));
        let settings = Need::File(Part::DEFAULT_MAP.to_owned());
        match topic {
            Topic::File(part) => vec![file(part)],
            Topic::Remade(part) => vec![Need::FileOfOldWorld(self.path(part))],
            Topic::Settings => vec![settings],
            Topic::Shapes => vec![settings, file(Definitions), file(Provinces), file(Climate)],
            Topic::Trade => vec![Need::FolderOf(TRADE_NODES)],
            Topic::Lakes => vec![Need::FolderOf(ELEVATED_LAKES)],
            Topic::Entries => {
                let parts = [
                    Definitions,
                    Areas,
                    Continents,
                    Climate,
                    Terrain,
                    ProvinceGroups,
                    Positions,
                    Adjacencies,
                ];
                let trade = [TRADE_NODES, COLONIAL_REGIONS, TRADE_COMPANIES].map(Need::FolderOf);
                let history = Need::Folder { path: stock::HISTORY_FOLDER, is_accounted_for: false };
                [settings]
                    .into_iter()
                    .chain(parts.map(file))
                    .chain(trade)
                    .chain([history])
                    .collect()
            }
            Topic::Ids => {
                self.needs(Topic::Entries).into_iter().chain([file(Winds), Need::Scripts]).collect()
            }
        }
    }
}
