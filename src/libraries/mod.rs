//! Recipe libraries: the manifest that names them, the lock that pins them, and their roots.
//!
//! Each library is the read-only root `@lib.NAME`, and a library that it uses is `@lib.NAME.INNER`.
//! So no cache key depends on where a library is stored. A build only reads; only [`maintain`]
//! writes and runs git.

#[cfg(feature = "cli")]
mod completion;
mod content;
#[cfg(feature = "cli")]
mod git;
mod lock;
#[cfg(feature = "cli")]
pub(crate) mod maintain;
mod manifest;
#[cfg(feature = "cli")]
pub(crate) mod status;
#[cfg(feature = "cli")]
mod versions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::engine::{Inputs, Job, Query, Stamps};
use crate::files::{Folder, Memory, Source, path};
use crate::order::Order;
use lock::Lock;
use manifest::{About, Dependency, Manifest};
pub(crate) use manifest::{Git, MANIFEST, Origin, Revision, name_from};

/// The prefix of the path of every file in a library.
pub(crate) const PREFIX: &str = "@lib.";
/// The file in which a mod, a recipe's folder or a library declares house rules.
pub(crate) const RULES_FILE: &str = "icbm-run.rules.lua";
/// The root whose file `folders` lists the folders that may hold a [`RULES_FILE`], one on each line.
/// No root of a user can have this name.
const RULES_ROOT: &str = "house.rules";
/// The limits on the nesting depth of libraries, and on their total number in one recipe.
const MOST_DEPTH: usize = 8;
const MOST_LIBRARIES: usize = 200;

/// The folder whose manifest and lock are used.
#[derive(Clone)]
pub(crate) struct Project {
    pub folder: PathBuf,
    /// Set if the folder is itself a library. Its tests require it by this name.
    pub name: Option<String>,
}

/// A mounted library.
struct Library {
    /// Its name, prefixed by the names of the libraries that depend on it: `terrain.noise`.
    name: String,
    /// The prefix of the paths in it.
    root: String,
    /// The name that its manifest declares, or else the name that its user gave it.
    declared_name: String,
    about: About,
    origin: Origin,
    folder: PathBuf,
    /// Whether the lock holds its hash. A library's hash also covers the libraries inside its
    /// folder.
    is_pinned: bool,
    /// Whether the build writes into its folder. `update` hashes those files, but a build does not.
    holds_output: bool,
}

impl Library {
    /// The finding for a library whose files do not match its pin.
    fn changed(&self, severity: Severity) -> Diagnostic {
        let Self { name, origin, .. } = self;
        let remedy = match origin {
            Origin::Git(_) => "run `icbm-run fetch` to get the locked files back".to_owned(),
            Origin::Folder { .. } if self.holds_output => format!(
                "the build's output or cache lies in that library: move it out, build from another folder, and run `icbm-run update {name}`"
            ),
            Origin::Folder { .. } => format!(
                "run `icbm-run update {name}` to accept the change; while you work on the library, give it `pin = false` in {MANIFEST}"
            ),
        };
        let message =
            format!("the files of the library `{name}` ({origin}) are not those that were locked");
        Diagnostic::new(severity, "LIBRARY_CHANGED", message).in_file(lock::LOCK).remedy(remedy)
    }
}

/// The project or library whose manifest names another library.
#[derive(Clone, Copy)]
struct Parent<'a> {
    name: &'a str,
    root: &'a str,
    folder: &'a Path,
    above: Option<&'a Parent<'a>>,
}

/// Mounts each library as a root, depth first.
struct Mounting<'a> {
    inputs: &'a mut Inputs,
    /// Folders that builds write, and so cannot read.
    hidden: &'a [PathBuf],
    /// Finds the folder of a library from git.
    locate: &'a mut dyn FnMut(&str, &Git) -> Result<PathBuf>,
    libraries: Vec<Library>,
}

fn read_manifest(inputs: &Inputs, root: &str) -> Result<Option<Manifest>> {
    let file = path::join(root, MANIFEST);
    inputs.read(&file)?.0.map(|bytes| Manifest::parse(bytes, &file)).transpose()
}

fn grant(inputs: &mut Inputs, root: &str, folder: &Path, hidden: &[PathBuf]) -> Result<()> {
    inputs.grant(&root[1..], content::open(folder, root)?.hiding(hidden));
    Ok(())
}

impl Parent<'_> {
    fn line(&self) -> impl Iterator<Item = &Parent<'_>> {
        std::iter::successors(Some(self), |parent| parent.above)
    }

    fn is_library(&self) -> bool {
        self.above.is_some()
    }

    fn outside(&self, origin: &Origin) -> Diagnostic {
        let message = format!("the library `{}` names `{origin}`, outside itself", self.name);
        Diagnostic::error("PATH_OUTSIDE", message)
            .remedy("a library's own libraries lie in its folder, or have a URL on a server")
    }

    /// Resolves a folder path in this parent's manifest. A library may name only folders that its
    /// hash covers.
    fn folder_at(&self, path: &str, origin: &Origin) -> Result<Option<PathBuf>> {
        if !self.is_library() {
            return Ok(Some(self.folder.join(path.replace('\\', "/"))));
        }
        let files = content::open(self.folder, self.root)?;
        Ok(files
            .find(path)
            .map_err(|_| self.outside(origin))?
            .map(|entry| files.place(&entry.path)))
    }
}

impl Mounting<'_> {
    fn mount_all(&mut self, parent: Parent<'_>, manifest: &Manifest) -> Result<()> {
        manifest.libraries.iter().try_for_each(|wanted| self.mount(parent, wanted))
    }

    /// Mounts a library and those that it uses. An error without a file points at its entry.
    fn mount(&mut self, parent: Parent<'_>, wanted: &Dependency) -> Result<()> {
        self.open(parent, wanted).map_err(|error| match error.file {
            Some(_) => error,
            None => error.in_file(path::join(parent.root, MANIFEST)).at_line(wanted.line),
        })
    }

    fn open(&mut self, parent: Parent<'_>, wanted: &Dependency) -> Result<()> {
        let under = |outer: &str, start: &str| match outer {
            "" => format!("{start}{}", wanted.name),
            outer => format!("{outer}.{}", wanted.name),
        };
        let (name, root) = (under(parent.name, ""), under(parent.root, PREFIX));
        if parent.line().count() > MOST_DEPTH || self.libraries.len() >= MOST_LIBRARIES {
            let message = format!(
                "with `{name}` the libraries are more than {MOST_DEPTH} deep or {MOST_LIBRARIES} in all"
            );
            return Err(Diagnostic::error("LIBRARY_DEPTH", message).remedy("merge some of them"));
        }
        let (place, is_pinned) = match &wanted.origin {
            Origin::Folder { path, is_pinned } => {
                (parent.folder_at(path, &wanted.origin)?, *is_pinned && !parent.is_library())
            }
            Origin::Git(git) if parent.is_library() && !git.is_remote() => {
                return Err(parent.outside(&wanted.origin));
            }
            Origin::Git(git) => (Some((self.locate)(&name, git)?), true),
        };
        let folder = place.and_then(|place| place.canonicalize().ok());
        let Some(folder) = folder.filter(|folder| folder.is_dir()) else {
            self.inputs.note_failure(&Query::List(root));
            return Err(missing(&name, &wanted.origin));
        };
        if parent.line().any(|above| above.folder == folder) {
            let message = format!("the library `{name}` is also one of those that name it");
            return Err(Diagnostic::error("LIBRARY_CYCLE", message)
                .remedy("move what they share into a library that names neither"));
        }
        grant(self.inputs, &root, &folder, self.hidden)?;
        // A manifest may come from a stranger, so it can reach only folders that are marked as
        // libraries.
        let manifest = read_manifest(self.inputs, &root)?
            .filter(|manifest| manifest.is_library)
            .ok_or_else(|| manifest::not_a_library(&wanted.origin))?;
        self.libraries.push(Library {
            name: name.clone(),
            root: root.clone(),
            declared_name: manifest.about.name.clone().unwrap_or_else(|| wanted.name.clone()),
            about: manifest.about.clone(),
            origin: wanted.origin.clone(),
            folder: folder.clone(),
            is_pinned,
            holds_output: self
                .hidden
                .iter()
                .any(|output| output.starts_with(&folder) && output.exists()),
        });
        let this = Parent { name: &name, root: &root, folder: &folder, above: Some(&parent) };
        self.mount_all(this, &manifest)
    }
}

/// Whether Windows may take a path for one on another computer, such as `//server/share`.
pub(crate) fn is_network_path(path: &str) -> bool {
    let path = path.replace('\\', "/");
    path.starts_with("//") || path.starts_with("/??/")
}

fn missing(name: &str, origin: &Origin) -> Diagnostic {
    let (message, remedy) = match origin {
        Origin::Folder { path, .. } => {
            (format!("the library `{name}` is `{path}`, which is not a folder"), "correct its path")
        }
        Origin::Git(_) => (
            format!("the library `{name}` has not been fetched yet"),
            "run `icbm-run fetch` in the folder that holds icbm-run.toml",
        ),
    };
    Diagnostic::error("LIBRARY_MISSING", message).remedy(remedy)
}

/// The libraries of one build, each at the version that the lock names.
#[derive(Default)]
pub(crate) struct Libraries {
    all: Vec<Library>,
    lock: Lock,
    /// The name that each library gives itself, by its root.
    pub declared_names: BTreeMap<String, String>,
    /// The roots of the libraries and of the project, each after those that it uses.
    pub roots: Vec<String>,
}

impl Libraries {
    /// Adds the roots of a project's libraries. Nothing may read them before [`Self::verify`].
    pub fn mount(inputs: &mut Inputs, project: &Project, hidden: &[PathBuf]) -> Result<Self> {
        let mut libraries = Self::grant_all(inputs, project, hidden)?;
        let mut roots: Vec<_> = libraries.all.iter().map(|library| library.root.clone()).collect();
        roots.order_by_key(|root| std::cmp::Reverse(root.matches('.').count()));
        roots.push(project.root());
        let list = Memory::from_iter([("folders", roots.join("\n") + "\n")]);
        inputs.embed(RULES_ROOT, Arc::new(list));
        libraries.roots = roots;
        Ok(libraries)
    }

    fn grant_all(inputs: &mut Inputs, project: &Project, hidden: &[PathBuf]) -> Result<Self> {
        let root = project.root();
        let mut declared_names = BTreeMap::new();
        if let Some(name) = &project.name {
            grant(inputs, &root, &project.folder, hidden)?;
            declared_names.insert(root.clone(), name.clone());
        }
        let Some(manifest) = read_manifest(inputs, &root)? else {
            return Ok(Self { declared_names, ..Self::default() });
        };
        let lock = Lock::read(inputs, &root)?;
        let mut locate = |name: &str, git: &Git| lock.locate(&project.folder, name, git);
        let mut mounting = Mounting { inputs, hidden, locate: &mut locate, libraries: Vec::new() };
        let top = Parent { name: "", root: &root, folder: &project.folder, above: None };
        mounting.mount_all(top, &manifest)?;
        let all = mounting.libraries;
        declared_names.extend(
            all.iter().map(|library| (library.root.clone(), library.declared_name.clone())),
        );
        Ok(Self { all, lock, declared_names, roots: Vec::new() })
    }

    /// A warning for each direct dependency that hides a built-in module from `require`.
    pub fn hiding(&self, is_built_in: fn(&str) -> bool) -> Vec<Diagnostic> {
        let warning = |name: &String| {
            let message = format!("the library `{name}` hides the built-in module of that name");
            Diagnostic::warning("LIBRARY_HIDES", message)
                .in_file(MANIFEST)
                .remedy("unless you mean that, rename it there and run `icbm-run update`")
        };
        let names = self.all.iter().map(|library| &library.name);
        names.filter(|name| !name.contains('.') && is_built_in(name)).map(warning).collect()
    }

    /// Fails unless every pinned library matches the lock. If a file changes after this, the step
    /// that reads it fails, because a path has one digest throughout a build.
    pub fn verify(&self, inputs: &Arc<Inputs>) -> Result<()> {
        for library in self.all.iter().filter(|library| library.is_pinned) {
            let Library { name, origin, root, folder, .. } = library;
            if self.lock.require(name, origin)?.hash != content::hash(inputs, root, folder)? {
                return Err(library.changed(Severity::Error));
            }
        }
        Ok(())
    }
}

impl Project {
    /// The project in a folder that exists.
    pub fn at(folder: &Path) -> Result<Self> {
        Ok(Self { folder: Folder::open(folder, "")?.place(""), name: None })
    }

    /// The library in a folder, named by its manifest or else after the folder.
    pub fn of_library(folder: &Path) -> Result<Self> {
        let project = Self::at(folder)?;
        let manifest = read_manifest(&project.inputs()?, "")?;
        let declared = manifest.and_then(|manifest| manifest.about.name);
        let name =
            declared.unwrap_or_else(|| manifest::name_from(&project.folder.to_string_lossy()));
        Ok(Self { name: Some(name), ..project })
    }

    /// The project or the library in a folder that may come from a stranger. Its manifest may name
    /// no network path, since Windows logs in to a server as soon as it looks at one.
    pub fn untrusted(folder: &Path) -> Result<Self> {
        let project = Self::at(folder)?;
        let Some(manifest) = read_manifest(&project.inputs()?, "")? else { return Ok(project) };
        for wanted in &manifest.libraries {
            if matches!(&wanted.origin, Origin::Folder { path, .. } if is_network_path(path)) {
                let message = format!("the library `{}` is on another computer", wanted.name);
                return Err(Diagnostic::error("PATH_OUTSIDE", message)
                    .in_file(MANIFEST)
                    .at_line(wanted.line)
                    .remedy("name it by a relative path or a drive letter"));
            }
        }
        if manifest.is_library { Self::of_library(folder) } else { Ok(project) }
    }

    /// Whether the libraries have house rules, as far as the lock tells without them. It is `None`
    /// if the manifest is faulty or names a library that is not pinned.
    pub fn locks_house_rules(&self) -> Result<Option<bool>> {
        let inputs = self.inputs()?;
        let lock = Lock::read(&inputs, "")?;
        let Ok(manifest) = read_manifest(&inputs, "") else {
            return Ok(lock.0.iter().any(|pin| pin.house_rules).then_some(true));
        };
        let mut is_known = true;
        for wanted in manifest.iter().flat_map(|manifest| &manifest.libraries) {
            if lock.0.iter().any(|pin| pin.name == wanted.name && pin.house_rules) {
                return Ok(Some(true));
            }
            is_known &= lock.get(&wanted.name, &wanted.origin).is_some();
        }
        Ok(is_known.then_some(false))
    }

    /// The prefix of the paths of the project's files.
    pub fn root(&self) -> String {
        self.name.as_ref().map(|name| format!("{PREFIX}{name}")).unwrap_or_default()
    }

    fn inputs(&self) -> Result<Inputs> {
        Ok(Inputs::new(Folder::open(&self.folder, "")?, Stamps::default()))
    }

    /// The files of the project and its libraries, unverified, for quoting in messages.
    pub fn files(&self) -> Result<impl Source + use<>> {
        let mut inputs = self.inputs()?;
        // The libraries that were mounted before a faulty one can still be quoted.
        drop(Libraries::mount(&mut inputs, self, &[]));
        Ok(Job::top_level(Arc::new(inputs)))
    }
}
