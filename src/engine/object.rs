//! Userdata: a Rust value with a canonical encoding, shared until someone edits it.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Digest;

/// A type that recipes can hold and the cache can store.
///
/// Equal values must encode to equal bytes, and a decoded value must behave like the original.
pub trait UserData: Any + Clone + Send + Sync {
    /// The type's name in recipes and in the cache.
    const NAME: &'static str;

    /// The bytes that stand for this value in the cache and in the keys of the steps that need it.
    fn encode(&self) -> Vec<u8>;

    /// Reads back what [`Self::encode`] wrote. If it returns `None`, the step that made the value
    /// runs again.
    fn decode(bytes: &[u8]) -> Option<Self>;

    /// About how many bytes it holds.
    fn weight(&self) -> usize {
        self.encode().len()
    }
}

trait Erased: Any + Send + Sync {
    fn type_name(&self) -> &'static str;
    fn bytes(&self) -> Vec<u8>;
    fn size(&self) -> usize;
    fn duplicate(&self) -> Box<dyn Erased>;
}

impl<T: UserData> Erased for T {
    fn type_name(&self) -> &'static str {
        T::NAME
    }

    fn bytes(&self) -> Vec<u8> {
        self.encode()
    }

    fn size(&self) -> usize {
        self.weight()
    }

    fn duplicate(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }
}

struct Shared {
    data: Box<dyn Erased>,
    digest: OnceLock<Digest>,
    weight: OnceLock<usize>,
}

impl Clone for Shared {
    fn clone(&self) -> Self {
        Self { data: self.data.duplicate(), digest: OnceLock::new(), weight: OnceLock::new() }
    }
}

/// Any [`UserData`]. Cloning is cheap, and an edit first copies the value if it is shared.
#[derive(Clone)]
pub(crate) struct Object(Arc<Shared>);

impl Object {
    pub fn new<T: UserData>(data: T) -> Self {
        Self(Arc::new(Shared {
            data: Box::new(data),
            digest: OnceLock::new(),
            weight: OnceLock::new(),
        }))
    }

    pub fn type_name(&self) -> &'static str {
        self.0.data.type_name()
    }

    pub fn get<T: UserData>(&self) -> Option<&T> {
        (&*self.0.data as &dyn Any).downcast_ref()
    }

    pub fn get_mut<T: UserData>(&mut self) -> Option<&mut T> {
        let shared = Arc::make_mut(&mut self.0);
        shared.digest.take();
        shared.weight.take();
        (&mut *shared.data as &mut dyn Any).downcast_mut()
    }

    /// About how many bytes it holds.
    pub fn weight(&self) -> usize {
        *self.0.weight.get_or_init(|| self.0.data.size())
    }

    /// The address of the data, which is equal for clones that share it.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The digest of the encoding.
    pub fn digest(&self) -> Digest {
        self.known_digest().unwrap_or_else(|| self.encode().1)
    }

    pub(super) fn known_digest(&self) -> Option<Digest> {
        self.0.digest.get().copied()
    }

    pub(super) fn encode(&self) -> (Vec<u8>, Digest) {
        let bytes = self.0.data.bytes();
        let digest = *self.0.digest.get_or_init(|| Digest::of(&bytes));
        (bytes, digest)
    }

    /// Sets the digest of a value that was just decoded from a blob, to avoid encoding it again.
    pub(super) fn with_digest(self, digest: Digest) -> Self {
        self.0.digest.get_or_init(|| digest);
        self
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.type_name())
    }
}
