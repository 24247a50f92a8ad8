//! Work shared among threads that end before the call returns.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use super::memory;

/// The standard library aborts if it runs out of memory while it starts a thread, so threads are
/// used only if there is this much for each: its stack, and as much again.
const ROOM_FOR_A_THREAD: usize = 4 << 20;

/// The most threads that a call may use. Results never depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads(NonZeroUsize);

impl Default for Threads {
    fn default() -> Self {
        Self::ONE
    }
}

impl Threads {
    /// Only the calling thread.
    pub const ONE: Self = Self(NonZeroUsize::MIN);

    /// At most `count` threads, the calling one included; 0 counts as 1.
    pub fn at_most(count: usize) -> Self {
        NonZeroUsize::new(count).map_or(Self::ONE, Self)
    }

    /// One thread for each processor that the process may use.
    pub fn available() -> Self {
        thread::available_parallelism().map_or(Self::ONE, Self)
    }

    /// How many threads this is.
    pub fn count(self) -> usize {
        self.0.get()
    }

    /// As many of these threads as `work` can keep busy, if each needs `least` to be worth starting.
    pub fn for_work(self, work: usize, least: usize) -> Self {
        Self::at_most(self.count().min(work / least))
    }

    /// Runs `task` on each of `jobs` and returns the results in the same order.
    ///
    /// Threads take the next job when they are free, so jobs may differ in size.
    pub fn map<J: Send, R: Send>(
        self,
        jobs: impl IntoIterator<Item = J, IntoIter: Send>,
        task: impl Fn(J) -> R + Sync,
    ) -> Vec<R> {
        let jobs = jobs.into_iter();
        let workers = self.count().min(jobs.size_hint().1.unwrap_or(usize::MAX));
        if workers <= 1 || !memory::has_room(workers.saturating_mul(ROOM_FOR_A_THREAD)) {
            return jobs.map(task).collect();
        }
        // Reserved now, since the tasks may leave no memory.
        let results = Mutex::new(Vec::with_capacity(jobs.size_hint().0));
        let mut ordered = Vec::with_capacity(jobs.size_hint().0);
        let queue = Mutex::new(jobs.enumerate());
        let work = || {
            for (rank, job) in std::iter::from_fn(|| queue.lock().ok()?.next()) {
                let result = task(job);
                results.lock().unwrap_or_else(PoisonError::into_inner).push((rank, result));
            }
        };
        thread::scope(|scope| {
            // If the system will not start a thread, the others do its share.
            let helpers: Vec<_> = (1..workers)
                .map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            work();
            // A scope alone would not wait for the threads to end, only for their work.
            for helper in helpers {
                helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            }
        });
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_unstable_by_key(|&(rank, _)| rank);
        ordered.extend(results.into_iter().map(|(_, result)| result));
        ordered
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_the_jobs() {
        let squares: Vec<u64> = (0..1000).map(|n| n * n).collect();
        for count in [1, 2, 7] {
            assert_eq!(Threads::at_most(count).map(0..1000u64, |n| n * n), squares);
        }
    }
}
