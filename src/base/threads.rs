//! Work shared among threads that end before the call returns.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use super::memory;

/// The stack that a helper thread has for its own frames.
const STACK_BYTES: usize = 2 << 20;

/// In a program with more thread-local data than this, copying it for a new thread costs more than
/// the thread saves.
const MAX_THREAD_LOCAL_BYTES: usize = 16 << 20;

/// The most threads that a call may use. Results never depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads {
    /// `None` stands for one for each processor, which is looked up only when there is work to share.
    limit: Option<NonZero<u32>>,
    /// The size of the program's thread-local data, which is added to each stack.
    thread_local_bytes: u32,
}

impl Default for Threads {
    fn default() -> Self {
        Self::ONE
    }
}

impl Threads {
    /// Only the calling thread.
    pub const ONE: Self = Self { limit: Some(NonZero::<u32>::MIN), thread_local_bytes: 0 };

    /// At most `count` threads, the calling one included; 0 counts as 1.
    pub fn at_most(count: usize) -> Self {
        Self { limit: NonZero::new(count.clamp(1, u32::MAX as usize) as u32), ..Self::ONE }
    }

    /// One thread for each processor that the calling thread may run on when the work starts.
    pub fn available() -> Self {
        Self { limit: None, ..Self::ONE }
    }

    /// The same threads, in a program that has `bytes` of thread-local data.
    ///
    /// glibc takes that data out of each new thread's stack, so the stacks are made larger by as
    /// much. Above 16 MB, all work stays on the calling thread.
    pub fn with_thread_local_data(self, bytes: usize) -> Self {
        if self == Self::ONE || bytes > MAX_THREAD_LOCAL_BYTES {
            return Self::ONE;
        }
        Self { thread_local_bytes: bytes as u32, ..self }
    }

    /// How many threads this is. For [`available`](Self::available), it asks the system each time.
    pub fn count(self) -> usize {
        match self.limit {
            Some(limit) => limit.get() as usize,
            // Asking allocates, and would abort if it could not.
            None if !memory::has_room(1 << 16) => 1,
            None => thread::available_parallelism().map_or(1, NonZero::get),
        }
    }

    /// As many of these threads as `work` can keep busy, if each needs `least` to be worth starting.
    #[inline]
    pub fn for_work(self, work: usize, least: usize) -> Self {
        match work / least {
            0 | 1 => Self::ONE,
            useful => Self::at_most(self.count().min(useful))
                .with_thread_local_data(self.thread_local_bytes as usize),
        }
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
        let workers = self.for_work(jobs.size_hint().1.unwrap_or(usize::MAX), 1).count();
        let stack_bytes = STACK_BYTES + self.thread_local_bytes as usize;
        if workers == 1 || !has_room_for_threads(workers, stack_bytes) {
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
            let start = || thread::Builder::new().stack_size(stack_bytes).spawn_scoped(scope, work);
            // If the system will not start a thread, the others do its share.
            let helpers: Vec<_> = (1..workers).map_while(|_| start().ok()).collect();
            work();
            // A scope alone would not wait for the threads to end, only for their work.
            for helper in helpers {
                helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
            }
        });
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Each rank occurs once, so each swap puts one result in its place.
        for place in 0..results.len() {
            while let rank = results[place].0
                && rank != place
            {
                results.swap(place, rank);
            }
        }
        ordered.extend(results.into_iter().map(|(_, result)| result));
        ordered
    }
}

/// Whether there is memory for `count` stacks and as much again. The standard library aborts if it
/// runs out while it starts a thread.
fn has_room_for_threads(count: usize, stack_bytes: usize) -> bool {
    // Freeing a block of up to 32 MB would raise glibc's mmap threshold for the whole program.
    const SMALLEST_PROBE: usize = 33 << 20;
    memory::has_room(count.saturating_mul(2 * stack_bytes).max(SMALLEST_PROBE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_the_jobs() {
        let squares: Vec<u64> = (0..1000).map(|n| n * n).collect();
        for threads in [Threads::ONE, Threads::at_most(7), Threads::available()] {
            assert_eq!(threads.map(0..1000u64, |n| n * n), squares);
        }
    }

    #[test]
    fn work_that_is_not_worth_sharing_stays_on_the_calling_thread() {
        let threads = Threads::at_most(4).with_thread_local_data(MAX_THREAD_LOCAL_BYTES);
        assert_eq!(threads.for_work(199, 100), Threads::ONE);
        assert_eq!(threads.for_work(300, 100).count(), 3);
        assert_eq!(threads.for_work(900, 100), threads);
        assert_eq!(threads.with_thread_local_data(MAX_THREAD_LOCAL_BYTES + 1), Threads::ONE);
    }
}
