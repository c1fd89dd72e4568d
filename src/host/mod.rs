//! Runs recipes: joins the Lua host to the engine.

#[cfg(feature = "cli")]
mod held;
pub(crate) mod house_rules;
#[cfg(feature = "cli")]
mod looking;
mod maps;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::engine::cache::{Cache, Index, LastBuild, Store};
use crate::engine::{
    Build, Cancel, Digest, Event, Hasher, Inputs, Job, Message, Mode, Origin, OutputFolder, Report,
    Stamps,
};
use crate::extension::Module;
use crate::files::Memory;
use crate::libraries::{Libraries, Project};
use crate::lua::{self, Api, Limits, Program, RecipeOption, Setup};
use crate::order::IntoMap;
#[cfg(feature = "cli")]
pub(crate) use looking::library_modules;
pub use maps::{Map, Mod, Record, Rewrite};
pub use sources::Watch;
use sources::resolve;

/// A digest of all the Rust code, which is part of every cache key.
const BUILD_ID: Digest = Digest(*include_bytes!(concat!(env!("OUT_DIR"), "/build-id")));

/// How messages name a recipe that is in no file.
const TEXT_RECIPE: &str = "(recipe)";

/// A recipe and how to build it.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let (recipe, out) = (folder.path().join("hello.lua"), folder.path().join("mod"));
/// std::fs::write(&recipe, r#"
///     local name = option("name", "world")
///     step("greet", function() out.write("hello.txt", "Hello, " .. name) end)
/// "#)?;
/// let report = icbm_run::Host::new(&recipe, &out).set("name", "Earth").build();
/// assert!(report.ok);
/// assert_eq!(std::fs::read_to_string(out.join("hello.txt"))?, "Hello, Earth");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Host {
    recipe: PathBuf,
    text: Option<Arc<str>>,
    modules: Vec<Module>,
    /// The library that the recipe tests. Its manifest is used instead of the recipe's.
    tested: Option<Project>,
    out: PathBuf,
    cache: Option<Cache>,
    set: BTreeMap<String, String>,
    roots: BTreeMap<String, PathBuf>,
    /// The roots that were found on this machine, not named by the user.
    found: BTreeSet<String>,
    steps: Vec<String>,
    /// The steps whose values go into the report.
    wanted: Vec<String>,
    mode: Mode,
    /// The files of a request of the command `lock`, and the build whose locks it starts from.
    request: Option<(Arc<Memory>, Option<Arc<Inputs>>)>,
    /// For a trial: the unsaved edits of the recipe's folder, and the real output folder.
    trial: Option<(Arc<crate::files::Edits>, PathBuf)>,
    limits: Limits,
    cancel: Cancel,
    observer: Arc<dyn Fn(Event<'_>) + Send + Sync>,
}

/// What a recipe declares.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// Its steps, in order.
    pub steps: Vec<StepOutline>,
    /// Its options, in order.
    pub options: Vec<RecipeOption>,
}

/// A declared step.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StepOutline {
    /// The name that selects it.
    pub name: String,
    /// The names of the steps that it needs.
    pub needs: Vec<String>,
    /// Whether it runs only when it is named.
    pub manual: bool,
    /// The recipe's description of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl Host {
    /// Builds the recipe at `recipe` into the folder `out`, on all cores and without a cache.
    pub fn new(recipe: impl Into<PathBuf>, out: impl Into<PathBuf>) -> Self {
        Self {
            recipe: recipe.into(),
            text: None,
            modules: Vec::new(),
            tested: None,
            out: out.into(),
            cache: None,
            set: BTreeMap::new(),
            roots: BTreeMap::new(),
            found: BTreeSet::new(),
            steps: Vec::new(),
            wanted: Vec::new(),
            mode: Mode {
                jobs: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
                force: false,
                dry_run: false,
                locked: false,
                holds_locks: false,
                only_looks: false,
            },
            request: None,
            trial: None,
            limits: Limits::default(),
            cancel: Cancel::new(),
            observer: Arc::new(|_| {}),
        }
    }

    /// The same for a recipe that is in no file. Its sources, modules and libraries are in `folder`.
    pub fn from_text(
        text: impl Into<String>,
        folder: impl Into<PathBuf>,
        out: impl Into<PathBuf>,
    ) -> Self {
        Self { text: Some(text.into().into()), ..Self::new(folder.into().join(TEXT_RECIPE), out) }
    }

    /// Adds a module that the recipe can `require`.
    pub fn module(mut self, module: Module) -> Self {
        self.modules.push(module);
        self
    }

    /// Makes the recipe a test of this library.
    #[cfg(feature = "cli")]
    pub(crate) fn testing(self, library: Project) -> Self {
        Self { tested: Some(library), ..self }
    }

    /// Grants a root that was found automatically. The report says whether it was read.
    #[cfg(feature = "cli")]
    pub(crate) fn found_root(self, name: String, folder: &Path) -> Self {
        let mut host = self.root(&name, folder);
        host.found.insert(name);
        host
    }

    /// Uses a cache.
    pub fn cache(mut self, cache: Cache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Sets one of the recipe's options.
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.set.insert(name.into(), value.into());
        self
    }

    /// Lets the recipe read `folder` as `@name/…`.
    pub fn root(mut self, name: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        let name = name.into().to_lowercase();
        self.found.remove(&name);
        self.roots.insert(name, folder.into());
        self
    }

    /// Builds this step and its needs. With none named, every step that is not manual is built.
    pub fn step(mut self, name: impl Into<String>) -> Self {
        self.steps.push(name.into());
        self
    }

    /// Also builds this step, and keeps its value for [`Report::value`].
    pub fn keep_value(mut self, step: impl Into<String>) -> Self {
        self.wanted.push(step.into());
        self
    }

    /// Sets how many steps may run at once. Work within a step uses rayon's global pool.
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Self {
        self.mode.jobs = jobs.get();
        self
    }

    /// Runs every selected step, and replaces foreign files in the output folder after saving them aside.
    pub fn force(mut self, force: bool) -> Self {
        self.mode.force = force;
        self
    }

    /// Only reports what would run.
    pub fn dry_run(mut self, dry_run: bool) -> Self {
        self.mode.dry_run = dry_run;
        self
    }

    /// Fails if the build would change a lock.
    pub fn locked(mut self, locked: bool) -> Self {
        self.mode.locked = locked;
        self
    }

    /// Sets the limits on Lua code.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Lets another thread stop the build.
    pub fn cancel_with(mut self, cancel: Cancel) -> Self {
        self.cancel = cancel;
        self
    }

    /// Receives progress, from several threads.
    pub fn on_event(mut self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Arc::new(observer);
        self
    }

    /// Builds. Any error is in the report.
    pub fn build(&self) -> Report {
        self.build_watched().0
    }

    /// Builds, and also returns a [`Watch`] that tells when the result is out of date.
    pub fn build_watched(&self) -> (Report, Watch) {
        let started = Instant::now();
        let mut watch = Watch::new(self);
        let mut said = Vec::new();
        let mut report = self.try_build(&mut watch, &mut said).unwrap_or_else(Report::failure);
        said.extend(watch.seen.iter().flat_map(|inputs| self.found_roots_used(inputs)));
        said.extend(watch.seen.as_ref().and_then(|inputs| self.sources_in_out(inputs)));
        report.diagnostics.splice(..0, said);
        if let Some(inputs) = &watch.seen {
            silence(inputs, &mut report.diagnostics);
        }
        report.seconds = started.elapsed().as_secs_f64();
        (report, watch)
    }

    /// Runs only the recipe's top level, and returns what it declares.
    pub fn outline(&self) -> Result<Outline> {
        let (inputs, libraries) = self.inputs(Stamps::default())?;
        let libraries = libraries?;
        libraries.verify(&inputs)?;
        let (program, _) = self.evaluate(&inputs, libraries, &mut Vec::new())?;
        let steps = &program.graph.steps;
        let selected = if self.steps.is_empty() {
            vec![true; steps.len()]
        } else {
            program.graph.select(&self.steps, !self.mode.holds_locks)?
        };
        let outlined =
            steps.iter().zip(selected).filter(|(_, selected)| *selected).map(|(step, _)| {
                StepOutline {
                    name: step.name.to_string(),
                    needs: step.needs.iter().map(|&need| steps[need].name.to_string()).collect(),
                    manual: step.manual,
                    description: step.description.clone(),
                }
            });
        Ok(Outline { steps: outlined.collect(), options: program.options })
    }

    /// A digest of the core and the embedder's modules, which is part of every cache key.
    fn build_id(&self) -> Digest {
        let versions =
            self.modules.iter().map(|module| (module.declared.name, &module.version)).into_map();
        let mut hasher = Hasher::default();
        versions
            .iter()
            .fold(hasher.digest(&BUILD_ID), |id, (name, version)| id.bytes(name).bytes(version))
            .finish()
    }

    fn setup(&self, inputs: &Arc<Inputs>, libraries: Libraries) -> Result<Setup> {
        Ok(Setup {
            inputs: inputs.clone(),
            recipe: self.recipe_place()?.1,
            text: self.text.clone(),
            api: Api::extended(self.modules.iter().map(|module| &module.declared))?,
            library_names: libraries.declared_names,
            set: self.set.clone(),
            limits: self.limits,
            cancel: self.cancel.clone(),
        })
    }

    /// Passes on the top level's messages. The findings go to `said`.
    fn tell(&self, messages: &[Message], said: &mut Vec<Diagnostic>) {
        for message in messages {
            match message {
                Message::Line(line) => (self.observer)(Event::Printed(line)),
                Message::Finding(finding) => said.push(finding.clone()),
            }
        }
    }

    /// Runs the top level, and also returns its messages. Its findings go to `said`, except for the
    /// last error, which is returned. The libraries must have been verified.
    fn evaluate(
        &self,
        inputs: &Arc<Inputs>,
        libraries: Libraries,
        said: &mut Vec<Diagnostic>,
    ) -> Result<(Program, Vec<Message>)> {
        let setup = self.setup(inputs, libraries)?;
        let job = Arc::new(Job::top_level(inputs.clone()));
        let program = Program::evaluate(setup, &job);
        let messages = job.take_messages();
        self.tell(&messages, said);
        let program = program?;
        said.iter()
            .rposition(Diagnostic::is_error)
            .map_or(Ok((program, messages)), |error| Err(said.remove(error)))
    }

    /// A digest of all that decides this build, apart from the files that it reads. It is `None`
    /// for a build that must neither leave a summary nor repeat one.
    fn request_digest(
        &self,
        inputs: &Inputs,
        libraries: &Libraries,
        out: &Path,
        origin: Option<&Origin>,
    ) -> Option<Digest> {
        // Every field is named, so that a new one has to be considered here.
        let Self {
            text: None,
            tested: None,
            request: None,
            trial: None,
            cache: Some(_),
            mode:
                Mode {
                    dry_run: false,
                    holds_locks: false,
                    only_looks: false,
                    // A build that leaves a summary changes no lock.
                    locked: _,
                    force: _,
                    jobs: _,
                },
            modules,
            wanted,
            steps,
            set,
            limits,
            // The origin and the inputs have these.
            recipe: _,
            out: _,
            roots: _,
            found: _,
            cancel: _,
            observer: _,
        } = self
        else {
            return None;
        };
        // Nothing records what an embedder's module reads for the top level.
        if !modules.is_empty() || !wanted.is_empty() {
            return None;
        }
        let (roots, names) = (inputs.root_names(), &libraries.declared_names);
        let request = format!("{:?}", (out, origin, steps, set, limits, roots, names));
        Some(Hasher::default().digest(&self.build_id()).bytes(request).finish())
    }

    fn try_build(&self, watch: &mut Watch, said: &mut Vec<Diagnostic>) -> Result<Report> {
        let (folder, name) = self.recipe_place()?;
        let store = self.cache.as_ref().map_or(Ok(Store::in_memory()), |cache| {
            Store::open(cache, &folder.join(name), !self.mode.dry_run)
        })?;
        let LastBuild { stamps, summary } = store.last_build();
        let (inputs, libraries) = self.inputs(Stamps::new(stamps))?;
        watch.seen = Some(inputs.clone());
        let libraries = libraries?;
        libraries.verify(&inputs)?;
        said.extend(libraries.hiding(lua::is_built_in));
        let (out, origin) = (resolve(&self.out)?, self.origin()?);
        let request = self.request_digest(&inputs, &libraries, &out, origin.as_ref());

        let may_repeat = !self.mode.force && !self.cancel.is_cancelled();
        let summary = summary.filter(|summary| may_repeat && Some(summary.request) == request);
        // The folder stays held if the summary fails, or another build could change a lock that
        // this one has already looked at.
        let held = summary.as_ref().and_then(|_| OutputFolder::try_lock(&out));
        if let (Some(summary), Some(held)) = (summary, &held)
            && summary.holds(&inputs, held)
        {
            self.tell(&summary.opening, said);
            return Ok(summary.replay(&inputs, &store, &*self.observer));
        }

        let mut index = Index::default();
        let (program, opening) = rayon::in_place_scope(|scope| {
            scope.spawn(|_| index = store.index());
            self.evaluate(&inputs, libraries, said)
        })?;
        let (graph, with_locking) = (&program.graph, !self.mode.holds_locks);
        let mut selected = graph.select(&self.steps, with_locking)?;
        if !self.wanted.is_empty() {
            let more = graph.select(&self.wanted, with_locking)?;
            selected.iter_mut().zip(more).for_each(|(selected, more)| *selected |= more);
        }
        let wanted: Vec<_> = self.wanted.iter().filter_map(|name| graph.index_of(name)).collect();
        let build = Build {
            graph: graph.clone(),
            selected,
            wanted: &wanted,
            runner: &program,
            decoders: program.decoders(),
            id: self.build_id(),
            inputs,
            store: Arc::new(store),
            out: &out,
            origin: origin.as_ref(),
            request,
            opening: &opening,
            mode: self.mode,
            cancel: &self.cancel,
            observer: &*self.observer,
        };
        let report = build.run(index, held);
        drop(build);
        rayon::spawn(|| drop(program));
        Ok(report)
    }
}

/// Leaves out the warnings and notes that the ignore list in the recipe's folder names.
fn silence(inputs: &Arc<Inputs>, findings: &mut Vec<Diagnostic>) {
    match crate::files::Policy::of_recipe(&Job::top_level(inputs.clone()), &crate::games::rules()) {
        Ok(policy) => _ = policy.apply_to_remarks(findings),
        // The outputs stand without the list.
        Err(error) => findings.push(Diagnostic { severity: Severity::Warning, ..error }),
    }
}
