//! A Paradox mod's map as a Lua value. This is what `hoi4.Map` and `eu4.Map` have in common.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::reports::{Answer, Changes, Lookups};
use super::settings::Settings;
use crate::bind::schema::snake_case;
use crate::bind::{Class, Job, Shaped, UserData, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Edits, Policy, Source, Subfolder, commit, path};
use crate::games::applying::{self, EditedMap};
use crate::games::paradox::check::Depth;
use crate::games::paradox::edit::request::Fields;
use crate::games::paradox::edit::{
    Apply, Catalogue, Editable, MapDraft, RewriteLog, Submod, Workspace,
};
use crate::games::paradox::{Coordinate, Layers};
use crate::raster::Image;

/// A map, and the folders in which its pictures and scripts are found.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Loaded<G: Editable> {
    /// The model, with the edits applied.
    pub map: Arc<G>,
    folder: String,
    bases: Vec<String>,
    edits: Edits,
    log: RewriteLog,
}

record!(input pub(crate) struct LoadOptions as "paradox.LoadOptions" {
    /// The layers beneath the mod, lowest last, such as `{ "@game" }`.
    base: Vec<String> = Vec::new(),
});

record!(input struct WriteOptions as "paradox.WriteOptions" {
    /// The submod's name. With it, a descriptor is written that depends on the loaded mod.
    name: Option<String>,
    /// The submod's version.
    version: String = "1".to_owned(),
    /// Also write the mod's unchanged files, so that the result can replace the mod.
    whole: bool = false,
    /// A folder of the output for the diff and the before-and-after picture.
    evidence: Option<String>,
});

/// Converts a record's field names to snake case for Lua. Keys that are data, such as resource
/// names, are not changed.
pub(crate) fn for_lua<T>(record: Json) -> Shaped<T> {
    fn rename(value: Json) -> Json {
        let field = |(name, value): (String, Json)| {
            let is_data = ["resources", "buildings", "provinceBuildings"].contains(&name.as_str());
            (snake_case(&name), if is_data { value } else { rename(value) })
        };
        match value {
            Json::Object(fields) => Json::Object(fields.into_iter().map(field).collect()),
            Json::Array(items) => items.into_iter().map(rename).collect(),
            other => other,
        }
    }
    rename(record).into()
}

/// Opens a mod's folder and those of its bases, and calls `work` with them.
pub(crate) fn with_folders<R>(
    job: &Job,
    folder: &str,
    bases: &[String],
    work: impl FnOnce(&dyn Source, &[&dyn Source]) -> Result<R>,
) -> Result<R> {
    let open = |folder: &str| {
        if job.list(folder)?.is_empty() {
            let message = format!("there is no folder `{folder}`, or it is empty");
            let error = Diagnostic::error("FILE_MISSING", message).remedy("correct the path");
            return Err(error.blaming_value(&folder));
        }
        Subfolder::new(job, folder)
            .and_then(|opened| commit::require_settled(&opened).map(|()| opened))
    };
    let bases = bases.iter().map(|base| open(base)).collect::<Result<Vec<_>>>()?;
    work(&open(folder)?, &bases.iter().map(|base| base as &dyn Source).collect::<Vec<_>>())
}

/// Builds the policy of findings that the mod and the recipe ask to ignore.
fn policy(job: &Job, layers: &Layers, ignore: &[String]) -> Result<Policy> {
    let rules = crate::games::rules();
    let mut policy = Policy::of_mod(layers.source(0), &rules, true)?.with_recipe(job)?;
    ignore.iter().try_for_each(|entry| policy.silence(entry, &rules))?;
    Ok(policy)
}

/// The findings of a check that are not silenced, gathered by their causes.
pub(crate) fn sifted(
    job: &Job,
    layers: &Layers,
    ignore: &[String],
    mut findings: Vec<Diagnostic>,
) -> Result<Vec<Diagnostic>> {
    policy(job, layers, ignore)?.apply(&mut findings);
    Diagnostic::gather(&mut findings);
    Ok(findings)
}

impl<G: Editable> Loaded<G> {
    pub fn load(job: &Job, folder: String, options: LoadOptions) -> Result<Self> {
        job.in_step("loading a map")?;
        let bases = options.base;
        let map =
            with_folders(job, &folder, &bases, |top, bases| G::read(&Layers::new(top, bases)?))?;
        Ok(Self {
            map: map.into(),
            folder,
            bases,
            edits: Edits::default(),
            log: RewriteLog::default(),
        })
    }

    /// Calls `work` with the mod's layers, with the edits applied.
    pub fn with_layers<R>(&self, job: &Job, work: impl FnOnce(&Layers) -> Result<R>) -> Result<R> {
        with_folders(job, &self.folder, &self.bases, |top, bases| {
            work(&Layers::new(&self.edits.over(top), bases)?)
        })
    }

    /// Returns a model whose findings match the current files. An edited model's findings may be
    /// out of date, so it is read again.
    fn fresh(&self, layers: &Layers) -> Result<Arc<G>> {
        match self.edits.iter().next() {
            Some(_) => G::read(layers).map(Arc::new),
            None => Ok(self.map.clone()),
        }
    }

    /// The check's findings and `more`, without those that are silenced.
    pub fn check(
        &self,
        job: &Job,
        references: bool,
        ignore: &[String],
        more: Vec<Diagnostic>,
    ) -> Result<Vec<Diagnostic>> {
        self.with_layers(job, |layers| {
            let mut findings =
                self.fresh(layers)?.check(layers, Depth::Map.or_references(references))?.findings;
            findings.extend(more);
            sifted(job, layers, ignore, findings)
        })
    }

    fn inspect(
        job: &Job,
        this: &Self,
        request: Settings<G::Request>,
        folder: Option<String>,
    ) -> Result<(Shaped<Answer<G>>, Vec<Diagnostic>)> {
        let inspection = this.with_layers(job, |layers| {
            let policy = policy(job, layers, &[])?;
            let map = this.fresh(layers)?;
            map.inspect(layers, &request.0, &mut |findings| _ = policy.apply(findings))
        })?;
        if let Some(folder) = folder {
            let mut files = inspection.files.iter();
            files.try_for_each(|(name, bytes)| job.write(&path::join(&folder, name), bytes))?;
        }
        Ok((for_lua(json!(inspection.answer)), inspection.findings))
    }

    fn image(job: &Job, this: &Self) -> Result<Option<Image>> {
        // A request with a scale asks for a view, which checks nothing.
        let request: G::Request = crate::games::paradox::inspect::parse(json!({ "scale": 1 }))?;
        let inspection = this.with_layers(job, |layers| {
            this.fresh(layers)?.inspect(layers, &request, &mut |_| {})
        })?;
        let png = inspection.files.iter().find(|file| file.0.ends_with(".png"));
        png.map(|file| Image::decode(&file.1)).transpose()
    }

    fn with_files<R>(&self, job: &Job, work: impl FnOnce(Workspace) -> Result<R>) -> Result<R> {
        with_folders(job, &self.folder, &self.bases, |top, bases| {
            let mut files = Workspace::new(top, bases, job);
            files.edits = self.edits.clone();
            work(files)
        })
    }

    /// Applies an operation, and returns the ID of the first record that it creates. If it fails,
    /// the map is unchanged.
    fn apply<T>(&mut self, job: &Job, apply: Apply<G, T>, operation: T) -> Result<Option<u32>> {
        let earlier = self.log.created.len();
        (self.map, self.edits, self.log) = self.with_files(job, |files| {
            let mut draft = MapDraft::new(files, self.map.clone(), self.log.clone());
            apply(&mut draft, operation)?;
            Ok((draft.map, draft.files.edits, draft.log))
        })?;
        Ok(self.log.created.get(earlier).map(|created| created.1))
    }

    fn write(job: &Job, this: &Self, options: WriteOptions) -> Result<Shaped<Changes>> {
        let WriteOptions { name, version, whole, evidence } = options;
        if whole && name.is_some() {
            let message = "`name` makes a submod, and `whole` a copy with the mod's own descriptor";
            return Err(Diagnostic::error("RECIPE_ARGUMENT", message).remedy("give only one"));
        }
        if job.has_root(applying::ROOT)? {
            return this.write_in_place(job);
        }
        let (plan, descriptor) = this.with_files(job, |files| {
            let original = files.original()?;
            let descriptor =
                name.map(|name| Submod { name, version }.descriptor(&original)).transpose()?;
            let draft = MapDraft::new(files, this.map.clone(), this.log.clone());
            let scale = evidence.as_ref().map(|_| 1);
            Ok((draft.finish_submod(&G::read(&original)?, scale)?, descriptor))
        })?;
        plan.findings.iter().try_for_each(|finding| job.report(finding.clone()))?;
        let (changes, diffs): (Vec<_>, Vec<_>) = plan.changes.into_iter().unzip();
        if !plan.findings.iter().any(Diagnostic::is_error) {
            let mut edits = Edits::default();
            changes.into_iter().for_each(|change| edits.set(&change.path, change.after));
            if whole {
                this.write_whole(job, &edits)?;
            } else {
                // A submod cannot delete a file, so it hides it with a blank one.
                edits
                    .iter()
                    .try_for_each(|(path, bytes)| job.write(path, bytes.unwrap_or_default()))?;
            }
            descriptor.iter().try_for_each(|text| job.write("descriptor.mod", text.as_bytes()))?;
        }
        if let Some(folder) = evidence {
            let diff: String = diffs.iter().map(|diff| diff.text.as_str()).collect();
            job.write(&format!("{folder}/changes.diff"), diff.as_bytes())?;
            plan.picture
                .iter()
                .try_for_each(|png| job.write(&format!("{folder}/comparison.png"), png))?;
        }
        let mut report = plan.fields;
        report.extend([
            ("meaning".to_owned(), json!(plan.meaning)),
            ("files".to_owned(), json!(diffs)),
        ]);
        Ok(for_lua(json!(report)))
    }

    /// What `write` does under the command `apply`, which puts the outputs into the mod itself. No
    /// descriptor is written, and a file can be removed.
    fn write_in_place(&self, job: &Job) -> Result<Shaped<Changes>> {
        let plan = self.with_files(job, |files| {
            let before = G::read(&files.original()?)?;
            MapDraft::new(files, self.map.clone(), self.log.clone()).finish(&before, Some(1))
        })?;
        plan.findings.iter().try_for_each(|finding| job.report(finding.clone()))?;
        let mut edited = EditedMap { folder: self.folder.clone(), ..EditedMap::default() };
        let mut diffs = Vec::new();
        for (change, diff) in plan.changes {
            match change.after {
                Some(bytes) => {
                    job.write(&change.path, &bytes)?;
                    edited.written.push(change.path);
                }
                None => edited.removed.push(change.path),
            }
            diffs.push(diff);
        }
        edited.report = plan.fields;
        edited.report.insert("meaning".to_owned(), json!(plan.meaning));
        edited.report.insert("files".to_owned(), json!(diffs));
        let text = json!(edited).to_string();
        let name = format!("{}{}", applying::FOLDER, blake3::hash(text.as_bytes()));
        job.write(&format!("{name}.json"), text.as_bytes())?;
        plan.picture.iter().try_for_each(|png| job.write(&format!("{name}.png"), png))?;
        Ok(for_lua(json!(edited.report)))
    }

    /// Writes all the mod's files as outputs, except hidden ones such as those of version control.
    fn write_whole(&self, job: &Job, edits: &Edits) -> Result<()> {
        with_folders(job, &self.folder, &[], |top, _| {
            let edited = edits.over(top);
            let files = edited.walk("")?.into_iter();
            files
                .filter(|file| !file.path.split('/').any(|part| part.starts_with('.')))
                .try_for_each(|file| job.write(&file.path, &edited.require(&file.path)?))
        })
    }
}

impl<G: Editable> Catalogue<G> for Class<Loaded<G>>
where
    Loaded<G>: UserData,
{
    fn add<T: Fields>(self, call: &'static str, doc: &'static str, apply: Apply<G, T>) -> Self {
        self.edit(call, doc, move |job: &Job, this: &mut Loaded<G>, operation: Settings<T>| {
            this.apply(job, apply, operation.0)
        })
    }
}

/// Builds the Lua class of a game's maps, with its size, lookups, `inspect`, every operation and
/// `write`.
pub(crate) fn class<G: Editable + Lookups>() -> Class<Loaded<G>>
where
    Loaded<G>: UserData,
{
    let class = Class::<Loaded<G>>::new("A mod's map, as the game would load it.")
        .field("width", "In pixels; nil if no file tells.", |this| this.map.size().map(|size| size.width))
        .field("height", "In pixels; nil if no file tells.", |this| this.map.size().map(|size| size.height))
        .method("search(query)", "The provinces and the groups of them with this name, key or ID, best first.", |_: &Job, this: &Loaded<G>, query: String| Ok(for_lua::<Vec<G::Match>>(json!(this.map.matches(&query)))))
        .method("at_pixel(x, y)", "The province and its groups at a pixel, counted from the top left.", |_: &Job, this: &Loaded<G>, x: i64, y: i64| Ok(for_lua::<G::Hit>(json!(this.map.hit(Coordinate::Pixel { x, y })))))
        .method("at(x, z)", "The province and its groups at map coordinates, counted from the bottom left.", |_: &Job, this: &Loaded<G>, x: f64, z: f64| Ok(for_lua::<G::Hit>(json!(this.map.hit(Coordinate::Map { x, z })))))
        .method("image()", "The picture that `inspect` draws of the whole map.", Loaded::<G>::image)
        .method("inspect(request, folder)", "Answers an inspection request, and also gives its findings.\nWith a folder, the catalog, picture and navigator become outputs there.", Loaded::<G>::inspect);
    let doc = "Checks the edits, and makes the changed files outputs. An error that the map did not have fails the step.";
    G::catalogue(class).method("write(options)", doc, Loaded::<G>::write)
}
