//! What a staff program has answered in this job, so that it is asked each question once.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use exec::{Ending, Execution};

use super::{Isolation, Response, Session, Warmth};
use crate::settings::digest;
use crate::suite::Request;

/// Later answers are not kept, or a fuzzer would fill the memory.
const MOST_BYTES: usize = 32 << 20;
const BYTES_OF_AN_ENTRY: usize = 256;

type Answer = Arc<Mutex<Option<Execution>>>;

#[derive(Default)]
pub struct Answers {
    known: Mutex<HashMap<blake3::Hash, Answer>>,
    bytes: AtomicUsize,
}

impl Answers {
    /// `question` is all that the program is given. An earlier answer is taken if it `stands`, and a
    /// thread with the same question waits for the first.
    pub fn get(
        &self,
        question: &[&[u8]],
        stands: impl Fn(&Execution) -> bool,
        ask: impl FnOnce() -> Execution,
    ) -> Execution {
        let mut hasher = blake3::Hasher::new();
        for part in question {
            hasher.update(&part.len().to_le_bytes()).update(part);
        }
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = if self.bytes.load(Relaxed) < MOST_BYTES {
            known.entry(hasher.finalize()).or_default().clone()
        } else {
            known.get(&hasher.finalize()).cloned().unwrap_or_default()
        };
        drop(known);
        let mut answer = answer.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = answer.as_ref().filter(|earlier| stands(earlier)) {
            return earlier.clone();
        }
        // Whatever stopped it may stop the waiting threads too, and they need not take turns at that.
        if answer.is_some() {
            drop(answer);
            return ask();
        }
        let execution = ask();
        let bytes = execution.stdout.len() + execution.stderr.len();
        self.bytes.fetch_add(BYTES_OF_AN_ENTRY + bytes, Relaxed);
        answer.insert(execution).clone()
    }
}

/// Whether it is no warm execution of a program that has since gone cold.
pub fn is_believed(execution: &Execution, warmth: Option<&Arc<Warmth>>) -> bool {
    !(execution.is_warm && warmth.is_some_and(|warmth| warmth.is_cold()))
}

/// A session with an oracle that is started for each case.
pub struct AskedOnce<'a> {
    pub inner: Box<dyn Session + 'a>,
    pub answers: &'a Answers,
    pub warmth: Option<&'a Arc<Warmth>>,
    /// It may then read the files beside it.
    pub takes_path: bool,
}

impl Session for AskedOnce<'_> {
    fn run(&mut self, request: Request, isolation: Isolation) -> Response {
        let path = request.case.input_file().filter(|_| self.takes_path);
        let path = path.map_or(&[][..], |path| path.as_os_str().as_encoded_bytes());
        let setup =
            (request.case.wants_fresh_folder, request.case.extras().map(|_| request.digest()));
        let setup: [u8; 32] = digest(&setup).into();
        let stands = |earlier: &Execution| {
            let is_isolated_enough = match isolation {
                Isolation::Shared => true,
                Isolation::Fresh => !earlier.is_warm,
                Isolation::Alone => false,
            };
            matches!(earlier.ending, Ending::Exited(_))
                && is_isolated_enough
                && is_believed(earlier, self.warmth)
        };
        let ask = || match self.inner.run(request, isolation) {
            Response::Ran(execution) => execution,
            _ => unreachable!("a program that is started for each case gives executions"),
        };
        Response::Ran(self.answers.get(&[path, request.input.bytes(), &setup], stands, ask))
    }
}
