//! Checks a draft against the map that it came from, and reports what differs.

use std::collections::BTreeSet;

use serde_json::{Map, json};

use super::picture::compare;
use super::{Area, ChangedIds, Comparison, Editable, MapDraft, Need, RewritePlan, codes, sight};
use crate::diagnostic::{Diagnostic, Key, Result, Severity, regressions};
use crate::files::{FileStatus, Policy, Source};
use crate::games::paradox::check::Depth;
use crate::games::paradox::{Entity, Layers};
use crate::parallel;
use crate::versions::{Differences, Matching, Snapshot};

type Blame<'a> = &'a dyn Fn(&[Diagnostic]) -> Result<Vec<Diagnostic>>;

impl<G: Editable> Comparison<'_, G> {
    fn changed_ids(&self, entity: Entity, modified: &BTreeSet<u32>) -> ChangedIds {
        ChangedIds::between(
            self.before.ids(entity),
            self.after.ids(entity),
            &|id| self.origin(entity, id),
            modified,
        )
    }

    /// Counts the pixels whose colour changed, and finds their bounding box.
    fn repainted(&self) -> Option<(u64, Option<Area>)> {
        let color = |map: &G, label: u32| Some(map.painted((label as usize).checked_sub(1)?).color);
        let differs = |old, new| (color(self.before, old) != color(self.after, new)).into();
        let (old, new) = (self.before.geometry()?, self.after.geometry()?);
        let differences = old.labels.combine(&new.labels, differs).ok()?;
        let spans = differences.all_spans().filter(|span| span.3 != 0);
        Some((
            spans.clone().map(|span| u64::from(span.2 - span.1)).sum(),
            Area::around(spans.flat_map(|(y, start, end, _)| [(start, y), (end - 1, y)])),
        ))
    }

    /// Adds the changed IDs and area to a plan, and with a scale the picture.
    fn describe(
        &self,
        snapshots: [&Snapshot; 2],
        plan: &mut RewritePlan,
        scale: Option<u32>,
    ) -> Result<()> {
        let origin = |kind: usize, key: &Key| {
            Some(self.origin(G::ENTITIES.get(kind)?.0, key.id()?).map(Key::Id))
        };
        let matching = Matching::new(snapshots, &origin);
        let differences = Differences::new(&matching);
        plan.differences = differences.sentences();
        let (mut provinces, mut all_ids) = (BTreeSet::new(), Map::new());
        for (kind, &(entity, key)) in G::ENTITIES.iter().enumerate() {
            let ids = self.changed_ids(entity, &differences.modified_ids(kind));
            provinces.extend(self.after.changed_provinces(entity, &ids));
            if !ids.moved.is_empty() {
                let message = format!("{} IDs that moved: {}", entity.name(), ids.moved.len());
                plan.findings.push(codes::IDS_MOVED.say(message).about("kind", entity.name()));
            }
            all_ids.insert(key.to_owned(), json!(ids));
        }
        let area = Area::of_provinces(self.after, provinces.iter().copied());
        let (pixels, repainted) = self.repainted().unwrap_or_default();
        plan.fields.insert(
            "changedArea".into(),
            json!({ "bounds": area, "repaintedPixels": pixels, "repaintedBounds": repainted }),
        );
        plan.fields.insert("changedIds".into(), all_ids.into());
        plan.fields.insert("counts".into(), self.after.totals());
        if let Some(scale) = scale.filter(|_| !plan.changes.is_empty()) {
            let [old, new] = G::halves(self, &provinces);
            plan.picture = new.map(|new| compare(old, new, area, scale)).transpose()?;
        }
        Ok(())
    }
}

impl<G: Editable> MapDraft<'_, G> {
    /// Like [`Self::finish`], for a rewrite that is repeated whenever the base mod changes. It
    /// warns about each ID that was allocated automatically, since the next run could allocate a
    /// different one.
    pub fn finish_submod(mut self, before: &G, scale: Option<u32>) -> Result<RewritePlan> {
        for &(entity, id, _) in self.log.created.iter().filter(|created| !created.2) {
            let name = entity.name();
            let message =
                format!("the new {name} has the ID {id} only until the base mod takes that");
            let remedy =
                format!("add `{name}_id = {id}` to its operation, or `first_id` to a repainting");
            self.log.notes.push(codes::ID_NOT_PINNED.say(message).about(name, id).remedy(remedy));
        }
        self.finish(before, scale)
    }

    /// Returns the plan that turns `before`, the map as it was loaded, into this draft. The plan
    /// has an error if the map would gain one. `scale` asks for a picture.
    pub fn finish(mut self, before: &G, scale: Option<u32>) -> Result<RewritePlan> {
        G::conclude(&mut self, before)?;
        let original = self.files.original()?;
        self.review(before, &original, scale, None)
    }

    /// Checks a concluded draft against `before`, which was read from `original`. `blame` chooses
    /// those of the map's new findings that this draft is the cause of. The other errors become
    /// warnings.
    pub fn review(
        self,
        before: &G,
        original: &Layers,
        scale: Option<u32>,
        blame: Option<Blame>,
    ) -> Result<RewritePlan> {
        let files = &self.files;
        let check_both = |layers: &Layers| {
            let after = G::read(layers)?;
            let (old, new) = parallel::join(
                || before.check(original, Depth::Map),
                || after.check(layers, Depth::Map),
            );
            let (was, is) = parallel::join(|| before.snapshot(original), || after.snapshot(layers));
            Ok((old?.findings, new?.findings, after, [was?, is?]))
        };
        let (changes, checked) =
            parallel::join(|| files.changes(), || files.with_layers(check_both));
        let (changes, (old, new, after, snapshots)) = (changes?, checked?);

        // A copy of a base's file must not hide a dependency's version of it.
        let copies = changes.iter().filter(|change| change.1.status == FileStatus::Overridden);
        let copies: Vec<_> = copies.map(|change| Need::File(change.0.path.clone())).collect();
        sight::prove(&files.original()?, G::PLACE_FOLDERS, &copies)?;

        let mut plan = RewritePlan {
            changes,
            findings: self.log.notes.clone(),
            meaning: self.log.meaning.clone(),
            ..RewritePlan::default()
        };
        Comparison::new(before, &after, &self.log).describe(
            snapshots.each_ref(),
            &mut plan,
            scale,
        )?;
        let origin = |kind: &str, id| self.log.origin_of_subject(kind, id);
        // If the bitmap was unreadable before, its faults were hidden. This rewrite did not cause
        // them.
        let were_hidden = before.geometry().is_none()
            && after.geometry().is_some()
            && original.find(&before.bitmap_path())?.is_some();
        let gained = regressions(&old, &new, &origin);
        let blame = blame.filter(|_| gained.iter().any(Diagnostic::is_error));
        let caused = blame.map(|blame| blame(&gained)).transpose()?;
        for finding in gained {
            let is_excused =
                were_hidden || caused.as_ref().is_some_and(|caused| !caused.contains(&finding));
            plan.findings.push(match is_excused && finding.is_error() {
                true => Diagnostic { severity: Severity::Warning, ..finding },
                false => finding,
            });
        }
        Policy::of_mod(original.source(0), &[], false)?.apply_to_remarks(&mut plan.findings);
        plan.judge(&old, &new);
        Ok(plan)
    }
}
