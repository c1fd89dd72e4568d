//! Reads new province borders from a repainted copy of the province bitmap.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::diagnostic::Result;
use crate::games::hoi4::model::Province;
use crate::games::hoi4::rewrite::policies::ReadOnly;
use crate::games::hoi4::rewrite::{Draft, Operation};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(in super::super) struct RepaintProvinces {
    /// A picture of the map's size. A new colour makes a new province. Transparent pixels change
    /// nothing.
    file: String,
    /// The ID of the first new province, counting from the top left. It must be the highest ID plus
    /// one.
    first_id: Option<u32>,
    /// The provinces that the picture is meant to paint over. Without this, a picture that lacks one
    /// of the newest provinces is refused, since it may be older than they are.
    remove_province_ids: Option<Vec<u32>>,
    /// With `override`, game scripts that name a province that is painted over are copied into the
    /// mod.
    read_only_sources: Option<ReadOnly>,
}

impl Operation for RepaintProvinces {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let map = draft.buildings().and_then(|_| draft.map())?;
        let intended = self.remove_province_ids.as_deref();
        let plan = draft.read_repainting(&self.file, intended, &|draft| {
            draft.next_province(&map, self.first_id)
        })?;
        if plan.changed.is_empty() {
            return Ok(());
        }
        let mut provinces = Vec::new();
        for new in &plan.new {
            if let Some(source) = map.province(new.source) {
                let province = Province { id: new.id, color: new.color, ..source.clone() };
                provinces.push((province, source.id));
            }
        }
        draft.paint(plan.pixels())?;
        draft.define(&map, &provinces, true, self.first_id.is_some())?;
        draft.tell(plan.summary());
        let mut changed = plan.changed;
        changed.extend(draft.part_new_corners(&map)?);
        let read_only = self.read_only_sources.unwrap_or(ReadOnly::Refuse);
        draft.absorb(&map, &plan.heirs, &changed, read_only)
    }
}
