//! Makes or breaks a border by moving pixels from one province to another.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::diagnostic::{Result, Rule};
use crate::games::hoi4::rewrite::draft::{geometry, province};
use crate::games::hoi4::rewrite::{Draft, Operation, codes};
use crate::games::paradox::edit::Point;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Border {
    /// The ID of one province.
    from: u32,
    /// The ID of the other province.
    to: u32,
    /// The pixels that change their province, each with its old and its new province.
    #[schemars(length(max = 1_000_000))]
    pixel_transfers: Vec<Transfer>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Transfer {
    x: u32,
    y: u32,
    source_province_id: u32,
    target_province_id: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "AddNormalAdjacency")]
pub(in super::super) struct Join(Border);

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RemoveNormalAdjacency")]
pub(in super::super) struct Part(Border);

impl Operation for Join {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        self.0.make(draft, true)
    }
}

impl Operation for Part {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        self.0.make(draft, false)
    }
}

impl Border {
    fn make(self, draft: &mut Draft, should_touch: bool) -> Result<()> {
        let (Self { from, to, pixel_transfers }, map) =
            (self, draft.buildings().and_then(|_| draft.map())?);
        let size = geometry(&*map)?.size();
        let [touches, apart] =
            ["touch", "do not touch"].map(|how| format!("provinces {from} and {to} {how}"));
        [from, to].into_iter().try_for_each(|id| {
            province(&map, id, codes::NORMAL_ADJACENCY_PROVINCE_INVALID).map(drop)
        })?;
        match map.touch(from, to) == Some(true) {
            _ if from == to => {
                return Err(codes::NORMAL_ADJACENCY_PROVINCE_INVALID
                    .say(format!("both ends are province {from}")));
            }
            true if should_touch => return Err(codes::NORMAL_ADJACENCY_ALREADY_EXISTS.say(touches)),
            false if !should_touch => return Err(codes::NORMAL_ADJACENCY_NOT_FOUND.say(apart)),
            _ if pixel_transfers.is_empty() => {
                return Err(
                    codes::NORMAL_ADJACENCY_GEOMETRY_REQUIRED.say("no pixel is transferred")
                );
            }
            _ => {}
        }
        let (mut painted, mut changed) = (BTreeMap::new(), BTreeSet::new());
        for Transfer { x, y, source_province_id: source, target_province_id: target } in
            pixel_transfers
        {
            let pixel = Point { x, y }.within(size)?;
            let refuse = |rule: Rule, cause: String| {
                Err(rule.say(cause).in_file(&map.paths.provinces).at_pixel(x, y))
            };
            let Some(taker) =
                map.province(source).and(map.province(target)).filter(|_| source != target)
            else {
                return refuse(
                    codes::NORMAL_ADJACENCY_TRANSFER_PROVINCE_INVALID,
                    format!("the pixel cannot go from {source} to {target}"),
                );
            };
            if painted.insert(pixel, taker.color).is_some() {
                return refuse(
                    codes::NORMAL_ADJACENCY_TRANSFER_DUPLICATE,
                    "the pixel is listed twice".to_owned(),
                );
            } else if ![source, target].iter().any(|id| [from, to].contains(id)) {
                return refuse(
                    codes::NORMAL_ADJACENCY_TRANSFER_UNRELATED,
                    format!("the pixel goes from {source} to {target}"),
                );
            } else if map.province_at(pixel).is_none_or(|owner| owner.id != source) {
                return refuse(
                    codes::NORMAL_ADJACENCY_TRANSFER_SOURCE_MISMATCH,
                    format!("the pixel is not in province {source}"),
                );
            }
            changed.extend([source, target]);
        }
        draft.paint(painted)?;
        if draft.map()?.touch(from, to) != Some(should_touch) {
            return Err(codes::NORMAL_ADJACENCY_RESULT_MISMATCH
                .say(format!("afterwards {}", if should_touch { apart } else { touches })));
        }
        draft.tell(format!("Now {}.", if should_touch { touches } else { apart }));
        draft.settle(&map, &changed)
    }
}
