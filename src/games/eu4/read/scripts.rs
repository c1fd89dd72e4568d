//! The files of the map that are written in the script language.

use std::collections::BTreeMap;

use crate::diagnostic::Diagnostic;
use crate::games::eu4::data::{
    Ambient, Canal, Category, Climate, Group, Ids, Lake, Object, Paint, Position, Records, Route,
    Season, Settings, Spot, Terrain, TradeNode, Wind,
};
use crate::games::eu4::{Part, codes};
use crate::games::paradox::{Date, Document, Item, Written, table};
use crate::order::IntoMap;

const RESTRICT_CHARTER: &str = "restrict_charter";
const EQUATOR: &str = "equator_y_on_province_image";
/// The properties of terrain categories and ambient objects that must be numbers, and those that
/// must be `yes` or `no`.
const NUMBERS: [&str; 5] =
    ["movement_cost", "defence", "nation_designer_cost_multiplier", "scale", "time_duration"];
const FLAGS: [&str; 6] = [
    "is_water",
    "inland_sea",
    "use_animation",
    "always_visible",
    "visible_in_all_map_modes",
    "hidden_on_start",
];

/// Reads one file, and reports the values that it cannot use.
pub(crate) struct Reader {
    file: Document,
    findings: Vec<Diagnostic>,
}

fn written<T>(item: Item, value: T) -> Written<T> {
    Written { value, place: item.place() }
}

fn text(block: Item, key: &str) -> String {
    block.get(key).and_then(Item::text).unwrap_or_default().to_owned()
}

fn is_yes(block: Item, key: &str) -> bool {
    block.get(key).is_some_and(Item::is_yes)
}

fn blocks(parent: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    parent.items().filter(|item| item.is_block() && !item.key().is_empty())
}

/// The bare values of a list. Commas, which some people put between them, count as spaces.
fn words(list: Item<'_>) -> impl Iterator<Item = (Item<'_>, &str)> {
    list.values().flat_map(|item| {
        item.text()
            .unwrap_or_default()
            .split(',')
            .filter(|word| !word.is_empty())
            .map(move |word| (item, word))
    })
}

fn names(list: Item) -> Records<String> {
    words(list).map(|(item, word)| written(item, word.to_owned())).collect()
}

impl Reader {
    /// Parses a file with `read`. A missing file gives the default value.
    pub fn file<T: Default>(
        file: Option<&Document>,
        findings: &mut Vec<Diagnostic>,
        read: impl FnOnce(&mut Self, Item) -> T,
    ) -> T {
        let Some(file) = file else { return T::default() };
        let script = file.script(findings);
        let mut reader = Self { file: file.clone(), findings: Vec::new() };
        let data = read(&mut reader, script.root());
        findings.extend(reader.findings);
        data
    }

    fn invalid(&mut self, item: Item, message: String) {
        self.findings.push(self.file.at(item.line(), codes::VALUE_INVALID.say(message)));
    }

    fn parsed<T>(
        &mut self,
        item: Item,
        word: &str,
        what: &str,
        parse: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let value = parse(word);
        if value.is_none() {
            self.invalid(item, format!("`{word}` is not {what}"));
        }
        value
    }

    /// Parses the scalar value of an entry.
    fn single<T>(&mut self, item: Item, what: &str, parse: fn(&str) -> Option<T>) -> Option<T> {
        if item.text().is_none() {
            self.invalid(item, format!("the value of `{}` is not {what}", item.key()));
        }
        self.parsed(item, item.text()?, what, parse)
    }

    fn whole(&mut self, block: Item, key: &str) -> Option<Written<u32>> {
        let item = block.get(key)?;
        Some(written(item, self.single(item, "a whole number", table::id)?))
    }

    /// Keeps the entries that are blocks, and reports the others.
    fn braced<'i>(&mut self, entries: impl IntoIterator<Item = Item<'i>>) -> Vec<Item<'i>> {
        let named = entries.into_iter().filter(|item| !item.key().is_empty());
        let (blocks, others): (Vec<_>, Vec<_>) = named.partition(|item| item.is_block());
        for item in others {
            self.invalid(item, format!("`{}` has no `{{ }}`", item.key()));
        }
        blocks
    }

    /// The scalar properties of a block, except those with the keys in `except`.
    fn properties(&mut self, block: Item, except: &[&str]) -> BTreeMap<String, String> {
        let is_any = |item: Item, keys: &[&str]| keys.iter().any(|key| item.is(key));
        let is_flag =
            |word: &str| ["yes", "no"].contains(&&*word.to_ascii_lowercase()).then_some(());
        for item in block.descendants() {
            if is_any(item, &NUMBERS) {
                self.single(item, "a number", table::number);
            } else if is_any(item, &FLAGS) {
                self.single(item, "`yes` or `no`", is_flag);
            }
        }
        let pairs = block.items().filter(|&item| !item.key().is_empty() && !is_any(item, except));
        pairs.filter_map(|item| Some((item.key().to_owned(), item.text()?.to_owned()))).into_map()
    }

    fn ids<'i>(&mut self, lists: impl IntoIterator<Item = Item<'i>>) -> Ids {
        let listed = self.braced(lists).into_iter().flat_map(words);
        listed
            .filter_map(|(item, word)| {
                Some(written(item, self.parsed(item, word, "a whole number", table::id)?))
            })
            .collect()
    }

    fn numbers(&mut self, list: Option<Item>) -> Vec<f64> {
        let listed = list.into_iter().flat_map(words);
        listed
            .filter_map(|(item, word)| self.parsed(item, word, "a number", table::number))
            .collect()
    }

    /// Reads a list of `N` numbers. Missing numbers are 0.
    fn array<const N: usize>(&mut self, block: Item, key: &str) -> [f64; N] {
        let list = block.get(key);
        let numbers = self.numbers(list);
        if let Some(list) = list.filter(|_| numbers.len() != N) {
            self.invalid(list, format!("`{key}` has {} numbers, not {N}", numbers.len()));
        }
        std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(0.0))
    }

    fn spots(&mut self, block: Item, key: &str) -> Vec<Spot> {
        let numbers = self.numbers(block.get(key));
        if numbers.len() % 2 == 1 {
            self.invalid(block, format!("the last point of `{key}` has no second number"));
        }
        numbers.as_chunks().0.to_vec()
    }

    fn color(&mut self, block: Item) -> Option<[u8; 3]> {
        let (item, channels) = (block.get("color")?, self.array::<3>(block, "color"));
        if channels.iter().any(|channel| !(0.0..=255.0).contains(channel) || channel.fract() != 0.0)
        {
            self.invalid(item, "a colour is three whole numbers from 0 to 255".into());
        }
        Some(channels.map(|channel| channel as u8))
    }

    pub fn settings(&mut self, root: Item) -> Settings {
        let named = Part::ALL
            .into_iter()
            .filter_map(|(_, key, _)| Some((key.to_owned(), root.get(key)?.text()?.to_owned())));
        let canals = root.all("canal_definition").map(|block| {
            let [x, y] = ["x", "y"].map(|key| self.whole(block, key).map_or(0, |at| at.value));
            written(block, Canal { name: text(block, "name"), x, y })
        });
        Settings {
            canals: canals.collect(),
            width: self.whole(root, "width"),
            height: self.whole(root, "height"),
            max_provinces: self.whole(root, "max_provinces"),
            sea_starts: self.ids(root.all("sea_starts")),
            only_used_for_random: self.ids(root.all("only_used_for_random")),
            lakes: self.ids(root.all("lakes")),
            force_coastal: self.ids(root.all("force_coastal")),
            tree: root
                .all("tree")
                .flat_map(words)
                .filter_map(|(item, word)| {
                    let index: Option<u8> =
                        self.parsed(item, word, "an index from 0 to 255", |word| word.parse().ok());
                    Some(written(item, u32::from(index?)))
                })
                .collect(),
            files: named.into_map(),
        }
    }

    /// Areas, continents, province groups or climates.
    pub fn province_lists(&mut self, root: Item) -> Records<Group<u32>> {
        let lists = self.braced(root.items().filter(|item| !item.is(EQUATOR)));
        let groups = lists.into_iter().map(|block| {
            let (members, color) = (self.ids([block]), self.color(block));
            written(block, Group { members, color, ..Group::new(block.key(), []) })
        });
        groups.collect()
    }

    pub fn regions(&mut self, root: Item) -> Records<Group<String>> {
        let regions = self.braced(root.items()).into_iter().map(|block| {
            let mut members = names(block);
            if !members.is_empty() {
                let message = format!("`{}` lists its areas without `areas = {{ }}`", block.key());
                self.findings.push(self.file.at(block.line(), codes::REGION_FORM_OLD.say(message)));
            }
            members.extend(self.braced(block.all("areas")).into_iter().flat_map(names));
            let mut monsoons = Vec::new();
            for list in block.all("monsoon") {
                let dates: Vec<_> = words(list).map(|word| word.1.to_owned()).collect();
                if dates.len() % 2 == 1 || dates.iter().any(|date| Date::parse(date).is_none()) {
                    self.invalid(list, "a monsoon is two dates, such as 00.06.01 00.09.30".into());
                }
                monsoons.extend_from_slice(dates.as_chunks::<2>().0);
            }
            written(block, Group { members, monsoons, ..Group::new(block.key(), []) })
        });
        regions.collect()
    }

    pub fn superregions(&mut self, root: Item) -> Records<Group<String>> {
        let groups = self.braced(root.items()).into_iter().map(|block| {
            let (marks, members): (Vec<_>, _) =
                names(block).into_iter().partition(|name| name.value == RESTRICT_CHARTER);
            written(
                block,
                Group {
                    members,
                    restrict_charter: !marks.is_empty(),
                    ..Group::new(block.key(), [])
                },
            )
        });
        groups.collect()
    }

    pub fn climate(&mut self, root: Item) -> Climate {
        let equator =
            root.get(EQUATOR).and_then(|item| self.single(item, "a number", table::number));
        Climate { zones: self.province_lists(root), equator }
    }

    pub fn terrain(&mut self, root: Item) -> Terrain {
        let categories = root.all("categories").flat_map(blocks).map(|block| {
            let (color, overrides) = (self.color(block), self.ids(block.all("terrain_override")));
            written(
                block,
                Category {
                    name: block.key().to_owned(),
                    color,
                    properties: self.properties(block, &[]),
                    overrides,
                },
            )
        });
        Terrain {
            categories: categories.collect(),
            ground: self.paints(root, "terrain", "type"),
            trees: self.paints(root, "tree", "terrain"),
        }
    }

    fn paints(&mut self, root: Item, section: &str, key: &str) -> Records<Paint> {
        let paints = root.all(section).flat_map(blocks).map(|block| {
            let listed = block.all("color").flat_map(words);
            let indices = listed.filter_map(|(item, word)| {
                self.parsed(item, word, "an index from 0 to 255", |word| word.parse::<u8>().ok())
            });
            written(
                block,
                Paint {
                    indices: indices.collect(),
                    name: block.key().to_owned(),
                    terrain: text(block, key),
                },
            )
        });
        paints.collect()
    }

    pub fn positions(&mut self, root: Item) -> Records<Position> {
        let positions = blocks(root).filter_map(|block| {
            let id = self.parsed(block, block.key(), "a province ID", table::id)?;
            let flat: [f64; 14] = self.array(block, "position");
            let points = std::array::from_fn(|slot| [flat[2 * slot], flat[2 * slot + 1]]);
            let (rotations, heights) = (self.array(block, "rotation"), self.array(block, "height"));
            Some(written(block, Position { id, points, rotations, heights }))
        });
        positions.collect()
    }

    pub fn ambient(&mut self, root: Item) -> Records<Ambient> {
        let models = blocks(root).filter(|block| block.is("type")).map(|block| {
            let objects = block.all("object").map(|object| {
                let (position, rotation) =
                    (self.array(object, "position"), self.array(object, "rotation"));
                written(
                    object,
                    Object {
                        name: text(object, "name"),
                        hidden_on_start: is_yes(object, "hidden_on_start"),
                        position,
                        rotation,
                    },
                )
            });
            written(
                block,
                Ambient {
                    objects: objects.collect(),
                    model: text(block, "type"),
                    properties: self.properties(block, &["type"]),
                },
            )
        });
        models.collect()
    }

    pub fn winds(&mut self, root: Item) -> Records<Wind> {
        let winds = root.items().filter_map(|item| {
            let id = self.parsed(item, item.key(), "a province ID", table::id)?;
            let degrees = self.single(item, "an angle", table::number)?;
            Some(written(item, Wind { id, degrees }))
        });
        winds.collect()
    }

    pub fn seasons(&mut self, root: Item) -> Records<Season> {
        let seasons = blocks(root).map(|block| {
            let colors = blocks(block)
                .map(|list| (list.key().to_owned(), self.array(block, list.key())))
                .into_map();
            let [start_date, end_date] = ["start_date", "end_date"].map(|key| text(block, key));
            written(block, Season { name: block.key().to_owned(), start_date, end_date, colors })
        });
        seasons.collect()
    }

    pub fn lakes(&mut self, root: Item) -> Records<Lake> {
        let lakes = root.all("lake").map(|block| {
            if block.get("height").is_none() {
                self.invalid(block, "the lake has no `height`".into());
            }
            let height =
                block.get("height").and_then(|item| self.single(item, "a number", table::number));
            let strip = self.spots(block, "triangle_strip");
            written(block, Lake { strip, height: height.unwrap_or(0.0) })
        });
        lakes.collect()
    }

    pub fn trade_nodes(&mut self, root: Item) -> Records<TradeNode> {
        let nodes = blocks(root).map(|block| {
            let outgoing = block.all("outgoing").map(|route| {
                let (path, control) = (self.ids(route.all("path")), self.spots(route, "control"));
                written(route, Route { name: text(route, "name"), path, control })
            });
            let node = TradeNode {
                outgoing: outgoing.collect(),
                name: block.key().to_owned(),
                location: self.whole(block, "location"),
                members: self.ids(block.all("members")),
                color: self.color(block),
                inland: is_yes(block, "inland"),
                is_end: is_yes(block, "end"),
                properties: self.properties(block, &["location", "inland", "end"]),
            };
            written(block, node)
        });
        nodes.collect()
    }
}
