//! The step graph, the scheduler, the cache and the outputs. It knows neither Lua nor any game.
//!
//! The invariant: an incremental build gives the same bytes as a clean build.

mod build;
pub(crate) mod cache;
mod cancel;
pub(crate) mod codec;
mod digest;
mod explain;
mod finished;
mod glob;
mod graph;
mod inputs;
mod job;
mod locks;
mod object;
mod outputs;
mod pass;
mod record;
mod replay;
mod report;
mod run;
mod schedule;
mod stamps;
mod summary;
mod value;

pub(crate) use build::{Build, Mode};
pub use cancel::Cancel;
pub(crate) use codec::{Decoders, digest_of};
pub(crate) use digest::{Digest, Hasher};
pub(crate) use glob::glob;
pub(crate) use graph::{Fingerprint, Graph, Part, Step};
pub(crate) use inputs::{Inputs, NEEDS_ROOT, Query};
pub(crate) use job::{Job, Runner};
pub(crate) use locks::LockFile;
pub(crate) use object::Object;
pub use object::UserData;
pub(crate) use outputs::{Built, BuiltSteps, Origin, OutputFolder};
pub(crate) use record::Message;
pub(crate) use report::StepResult;
pub use report::{Event, Report, Status, StepReport};
pub(crate) use stamps::Stamps;
pub(crate) use value::{Key, Table, Value};

/// The folder in a mod that holds icbm-run's records.
const RECORDS_FOLDER: &str = ".icbm-run";

/// A map with a faster hash than the standard one, which matters in a build of many steps.
pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// Locks a mutex whose contents stay valid when a holder panics.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
