//! Samplers that threads can share, and that a forked child does not repeat.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use isogauss::{Backend, Error};
use once_cell::race::OnceBox;

use crate::{Origin, Result, Source};

/// How many forks lie between this process and the one that made the first sampler.
static FORKS: AtomicU64 = AtomicU64::new(0);

#[cfg(unix)]
#[allow(unsafe_code)]
fn count_forks() -> Result<()> {
    use std::sync::atomic::AtomicBool;

    extern "C" fn in_child() {
        FORKS.fetch_add(1, Ordering::Relaxed);
    }
    // A race registers the handler twice, which is harmless. A `Once` could stay locked in a child.
    static REGISTERED: AtomicBool = AtomicBool::new(false);
    if !REGISTERED.load(Ordering::Acquire) {
        // SAFETY: the handler only adds to an atomic, which is safe in a child of any process.
        if unsafe { libc::pthread_atfork(None, None, Some(in_child)) } != 0 {
            return Err(Error::unsupported(
                "the system is out of memory for a fork handler",
            ));
        }
        REGISTERED.store(true, Ordering::Release);
    }
    Ok(())
}

#[cfg(not(unix))]
fn count_forks() -> Result<()> {
    Ok(())
}

/// One process's sampler. A child adds a slot of its own and never waits for its parent's lock,
/// which a thread that the child lacks may hold.
struct Slot<S> {
    forks: u64,
    sampler: Mutex<Option<S>>,
    child: OnceBox<Slot<S>>,
}

impl<S> Slot<S> {
    fn new(forks: u64, sampler: Option<S>) -> Self {
        Self {
            forks,
            sampler: Mutex::new(sampler),
            child: OnceBox::new(),
        }
    }
}

/// Makes a sampler on a source. After a fork it also gets the parent's, to copy its settings.
type Make<S> = dyn Fn(Source, Option<&S>) -> S + Send + Sync;

/// A sampler behind a lock.
///
/// In a forked child it drops its buffered samples and opens its source afresh, so no two processes
/// share noise. A seeded sampler carries on as it was, since its caller fixed the stream.
#[allow(missing_debug_implementations)]
pub struct Shared<S> {
    first: Slot<S>,
    /// `None` for a seeded sampler.
    origin: Option<Origin>,
    backend: Backend,
    make: Box<Make<S>>,
}

impl<S> Shared<S> {
    /// Opens `origin` on `backend`, and makes the sampler.
    fn new(
        origin: Origin,
        backend: Backend,
        make: impl Fn(Source, Option<&S>) -> S + Send + Sync + 'static,
    ) -> Result<Self> {
        count_forks()?;
        let first = Slot::new(
            FORKS.load(Ordering::Relaxed),
            Some(make(origin.open(backend)?, None)),
        );
        let origin = Some(origin).filter(|origin| !matches!(origin, Origin::Seeded(_)));
        Ok(Self {
            first,
            origin,
            backend,
            make: Box::new(make),
        })
    }

    /// Does `work` with this process's sampler.
    #[inline]
    pub fn with<T>(&self, work: impl FnOnce(&mut S) -> Result<T>) -> Result<T> {
        let (forks, mut parent, mut slot) = (FORKS.load(Ordering::Relaxed), None, &self.first);
        while slot.forks != forks {
            parent = Some(slot);
            slot = slot.child.get_or_init(|| Box::new(Slot::new(forks, None)));
        }
        let lost = "the sampler was in use when this process forked, or has failed; make a new one";
        let mut sampler = slot.sampler.lock().map_err(|_| Error::unsupported(lost))?;
        if let (None, Some(parent)) = (&*sampler, parent) {
            *sampler = self.inherit(parent)?;
        }
        work(sampler.as_mut().ok_or_else(|| Error::unsupported(lost))?)
    }

    #[cold]
    fn inherit(&self, parent: &Slot<S>) -> Result<Option<S>> {
        let origin = self.origin.as_ref();
        let source = origin.map(|origin| origin.open(self.backend)).transpose()?;
        let old = parent.sampler.try_lock().ok();
        let old = old.and_then(|mut sampler| sampler.take());
        Ok(match source {
            Some(source) => Some((self.make)(source, old.as_ref())),
            None => old,
        })
    }
}

impl Shared<isogauss::Sampler<Source>> {
    /// A sampler of a fixed law.
    pub fn fixed(gaussian: &isogauss::DiscreteGaussian, origin: Origin) -> Result<Self> {
        let (backend, gaussian) = (gaussian.backend(), gaussian.clone());
        // The parent's law has any factor that was set since.
        Self::new(origin, backend, move |source, parent| {
            parent
                .map_or(&gaussian, isogauss::Sampler::gaussian)
                .sampler(source)
        })
    }
}

impl Shared<isogauss::PerCallSampler<Source>> {
    /// A sampler of centres and widths given per call.
    pub fn per_call(gaussian: &isogauss::PerCallGaussian, origin: Origin) -> Result<Self> {
        let (backend, gaussian) = (gaussian.backend(), gaussian.clone());
        Self::new(origin, backend, move |source, _| gaussian.sampler(source))
    }
}
