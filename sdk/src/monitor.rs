//! A lock and its wait set, around the data that they guard.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::panic::Location;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock};

use crate::executor::{self, Op};

/// Data that one bot at a time may use, with a place to wait until it changes.
///
/// It is `std`'s `Mutex` and `Condvar` in one, or any Java object:
///
/// | Java | here |
/// |---|---|
/// | `synchronized (m) {` | `let mut data = m.lock().await;` |
/// | `}` | `drop(data);`, or the end of its scope |
/// | `m.wait();` | `data = m.wait(data).await;` |
/// | `m.notify();` | `m.notify_one();` |
/// | `m.notifyAll();` | `m.notify_all();` |
///
/// Unlike Java's, the lock is **not re-entrant**: a bot that locks a monitor twice waits for itself
/// for ever. Pass `&mut data` to your helper functions instead.
///
/// ```
/// use botmark_sdk::Monitor;
///
/// struct Semaphore {
///     permits: Monitor<u32>,
/// }
///
/// impl Semaphore {
///     async fn acquire(&self) {
///         let mut permits = self.permits.lock().await;
///         while *permits == 0 {
///             permits = self.permits.wait(permits).await;
///         }
///         *permits -= 1;
///     }
///
///     async fn release(&self) {
///         *self.permits.lock().await += 1;
///         self.permits.notify_one();
///     }
/// }
/// ```
#[derive(Default)]
pub struct Monitor<T> {
    id: OnceLock<u32>,
    /// Never contended: the real lock is the scheduler's.
    data: Mutex<T>,
}

/// A locked [`Monitor`]. Use it as the data itself; dropping it unlocks.
#[must_use = "the monitor is unlocked as soon as its guard is dropped"]
pub struct MonitorGuard<'a, T> {
    data: MutexGuard<'a, T>,
    hold: Hold,
}

/// Tells the scheduler when a guard is dropped.
struct Hold(u32);

impl<T> Monitor<T> {
    /// An unlocked monitor around `data`.
    pub const fn new(data: T) -> Self {
        Self { id: OnceLock::new(), data: Mutex::new(data) }
    }

    /// Waits until nobody holds the lock, and takes it. Bots get it in no particular order.
    #[track_caller]
    pub fn lock(&self) -> impl Future<Output = MonitorGuard<'_, T>> {
        self.acquire(Op::Lock(self.id()), Location::caller())
    }

    /// Unlocks, sleeps until notified, and locks again.
    ///
    /// Always wait in a `while` loop. Other bots may change the data between the notify and your
    /// turn, and a wait may also end for no reason at all: a *spurious wake-up*.
    ///
    /// # Panics
    /// If `guard` is another monitor's.
    #[track_caller]
    pub fn wait<'a>(
        &'a self,
        guard: MonitorGuard<'a, T>,
    ) -> impl Future<Output = MonitorGuard<'a, T>> {
        self.expect_own(&guard);
        self.sleep(guard, Location::caller())
    }

    /// [`wait`](Self::wait)s for as long as `condition` is true, which may be not at all.
    ///
    /// # Panics
    /// If `guard` is another monitor's.
    #[track_caller]
    pub fn wait_while<'a>(
        &'a self,
        mut guard: MonitorGuard<'a, T>,
        mut condition: impl FnMut(&mut T) -> bool,
    ) -> impl Future<Output = MonitorGuard<'a, T>> {
        self.expect_own(&guard);
        let place = Location::caller();
        async move {
            while condition(&mut guard) {
                guard = self.sleep(guard, place).await;
            }
            guard
        }
    }

    /// Wakes one waiting bot, and you do not choose which. If none is waiting, nothing happens:
    /// a notify is not remembered.
    #[track_caller]
    pub fn notify_one(&self) {
        executor::record(Op::NotifyOne(self.id()), Some(Location::caller()));
    }

    /// Wakes every waiting bot. Each must get the lock before it goes on.
    #[track_caller]
    pub fn notify_all(&self) {
        executor::record(Op::NotifyAll(self.id()), Some(Location::caller()));
    }

    fn id(&self) -> u32 {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        *self.id.get_or_init(|| NEXT.fetch_add(1, Ordering::Relaxed))
    }

    #[track_caller]
    fn expect_own(&self, guard: &MonitorGuard<'_, T>) {
        assert!(guard.hold.0 == self.id(), "`wait` was given the guard of another monitor");
    }

    async fn sleep(
        &self,
        guard: MonitorGuard<'_, T>,
        place: executor::Place,
    ) -> MonitorGuard<'_, T> {
        // Unlocking and joining the wait set are one operation, so no unlock is recorded.
        let MonitorGuard { data, hold } = guard;
        std::mem::forget(hold);
        drop(data);
        self.acquire(Op::Wait(self.id()), place).await
    }

    async fn acquire(&self, op: Op, place: executor::Place) -> MonitorGuard<'_, T> {
        executor::suspend(op, place).await;
        let data = self.data.try_lock().expect("the scheduler grants a lock to one bot at a time");
        MonitorGuard { data, hold: Hold(self.id()) }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        executor::record(Op::Unlock(self.0), None);
    }
}

impl<T> Deref for MonitorGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<T> DerefMut for MonitorGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.data
    }
}

/// Shows no data, which may be read only under the lock. Print the guard instead.
impl<T> fmt::Debug for Monitor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}

impl<T: fmt::Debug> fmt::Debug for MonitorGuard<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}
