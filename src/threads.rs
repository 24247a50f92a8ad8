//! Work shared among threads that end before the call returns.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::{panic, thread};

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
        if workers <= 1 {
            return jobs.map(task).collect();
        }
        let queue = Mutex::new(jobs.enumerate());
        let work = || -> Vec<(usize, R)> {
            std::iter::from_fn(|| queue.lock().ok()?.next())
                .map(|(rank, job)| (rank, task(job)))
                .collect()
        };
        let mut results = thread::scope(|scope| {
            // If the system will not start a thread, the others do its share.
            let helpers: Vec<_> = (1..workers)
                .map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            let mut results = work();
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            }
            results
        });
        results.sort_unstable_by_key(|&(rank, _)| rank);
        results.into_iter().map(|(_, result)| result).collect()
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
