//! Shares polygons among threads in runs, and joins the results in the polygons' order.
//!
//! Each run numbers its new points from the same index, and they are renumbered as they are joined, so
//! the result is the same for any number of threads. Benchmark rows: "second thread".

use std::sync::{Mutex, PoisonError};

use super::job::Job;
use super::worker::Worker;
use super::{Error, Polygons, Triangulation};
use crate::base::memory::{self, OutOfMemory};

/// The work, in corners of plain polygons, that makes a thread worth starting.
pub const WORK_FOR_A_THREAD: usize = 20_000;

/// Short runs even out the threads' shares, and their results are still in the cache when joined.
const RUNS_A_THREAD: usize = 16;

/// Joins the results of runs in order, while later runs are still being worked on.
struct RunJoiner<'a> {
    output: &'a mut Triangulation,
    /// The first run that is not in the output.
    next: usize,
    /// The results of runs that have ended before it.
    early: Vec<Option<Triangulation>>,
    /// Results that have been joined, and workers that are between runs, for their memory.
    spare: Vec<Triangulation>,
    workers: Vec<Worker>,
}

impl RunJoiner<'_> {
    fn take(&mut self, rank: usize, part: Triangulation) -> Result<(), OutOfMemory> {
        self.early[rank] = Some(part);
        while let Some(part) = self.early.get_mut(self.next).and_then(Option::take) {
            self.output.append(&part)?;
            self.spare.push(part);
            self.next += 1;
        }
        Ok(())
    }
}

/// Appends the triangles of `polygons` to `output`, on as many threads as `work` can keep busy.
pub fn run_in_parallel(
    job: &Job,
    polygons: &Polygons,
    work: usize,
    output: &mut Triangulation,
) -> Result<(), Error> {
    let threads = job.options.threads.for_work(work, WORK_FOR_A_THREAD);
    let runs = polygons.runs(
        threads.count() * (work / threads.count() / WORK_FOR_A_THREAD).clamp(1, RUNS_A_THREAD),
    );
    let (first_point, keeps_parents) = (output.next_point(), output.keeps_parents);
    output.reserve_for(&polygons.iter())?;
    let early = memory::filled(None, runs.len())?;
    let spare = memory::with_capacity(runs.len())?;
    let workers = memory::with_capacity(threads.count())?;
    let joiner = Mutex::new(RunJoiner { output, next: 0, early, spare, workers });
    let lock = || joiner.lock().unwrap_or_else(PoisonError::into_inner);
    let outcomes = threads.map(runs.enumerate(), |(rank, run)| {
        let mut part = lock().spare.pop().unwrap_or_default();
        let mut worker = lock().workers.pop().unwrap_or_default();
        part.reset(first_point, keeps_parents);
        worker.run(job, run, &mut part)?;
        lock().workers.push(worker);
        Ok::<_, Error>(lock().take(rank, part)?)
    });
    outcomes.into_iter().collect::<Result<(), _>>()?;
    job.options.admit(lock().output.triangles.len())
}
